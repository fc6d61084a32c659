import { field } from '../../engine/fields/field.ts';

export const lightingSettings = {
  ambientOcclusion: field.boolean({ default: true, description: 'Dims sky light in creases and where things meet' }),
};
