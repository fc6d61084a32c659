import { field } from '../../engine/fields/field.ts';

export const debugSettings = {
  debugBodies: field.boolean({
    default: false,
    description: 'Draws colliders, sensors, joints, wheels and contacts within 60 m over the picture',
  }),
};
