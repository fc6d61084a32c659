import { field } from '../../engine/fields/field.ts';
import { qualitySetting } from '../core/graph/input.ts';

export const smokeSettings = {
  marchSteps: qualitySetting(
    field.integer({
      default: 32,
      min: 8,
      max: 64,
      description: 'Samples across a cloud of fire and smoke; fewer are cheaper and grainier',
    }),
  ),
  volumeDownsample: qualitySetting(
    field.integer({
      default: 2,
      min: 1,
      max: 4,
      description: "Fire and smoke are marched at 1/n of the picture's width and height",
    }),
  ),
  smokeShadows: field.boolean({ default: true, description: 'Smoke shades the scene from the sun' }),
};
