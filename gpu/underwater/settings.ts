import { field } from '../../engine/fields/field.ts';

export const underwaterSettings = {
  underwaterEnabled: field.boolean({
    default: false,
    description: 'Tints, hazes and ripples the whole picture as if under water, with or without any water',
  }),
  underwaterTint: field.color({ default: [0.2, 0.62, 0.7], description: 'Multiplies the picture' }),
  underwaterVisibility: field.number({
    default: 25,
    min: 0.01,
    max: 1e9,
    unit: 'm',
    description: 'The distance at which its haze leaves 1/e of a thing',
  }),
  underwaterDistortion: field.number({
    default: 0.004,
    min: 0,
    max: 0.1,
    description: "How far its ripples move the picture, as a share of the picture's height",
  }),
};
