import { field } from '../../engine/fields/field.ts';
import { qualitySetting } from '../core/graph/input.ts';

export const glassSettings = {
  transparentLayers: qualitySetting(
    field.integer({
      default: 4,
      min: 1,
      max: 8,
      description: 'Transparent surfaces kept at each pixel, nearest first',
    }),
  ),
};
