import { field } from '../../engine/fields/field.ts';
import { qualitySetting } from '../core/graph/input.ts';

export const shadowSettings = {
  shadows: field.boolean({ default: true, description: 'Solids shade each other from the sun and from lights' }),
  shadowResolution: qualitySetting(
    field.integer({
      default: 2048,
      min: 128,
      max: 4096,
      description: 'Texels along a side of each of the four sun shadow cascades',
    }),
  ),
  sharpLightShadows: field.integer({
    default: 8,
    min: 0,
    max: 16,
    description: 'How many of the strongest lights cast sharp shadows. The rest cast coarse ones',
  }),
  shadowDistance: field.number({
    default: 150,
    min: 0.1,
    max: 1e5,
    unit: 'm',
    description: "How far from the camera the sun's shadows reach; if orthographic, the least depth that they cover",
  }),
  shadowSoftness: field.number({
    default: 1,
    min: 0,
    max: 10,
    unit: '°',
    description: 'The width of the sun, as shadows see it',
  }),
};
