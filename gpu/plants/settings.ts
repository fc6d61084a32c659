import { field } from '../../engine/fields/field.ts';
import { qualitySetting } from '../core/graph/input.ts';

export const plantSettings = {
  plantSamples: qualitySetting(
    field.integer({
      default: 4,
      min: 0,
      max: 4,
      description: 'Samples in each pixel for blades of grass and distant trees; 0 leaves them out',
    }),
  ),
};
