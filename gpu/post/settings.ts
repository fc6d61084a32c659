import { field } from '../../engine/fields/field.ts';
import { qualitySetting } from '../core/graph/input.ts';

export const postSettings = {
  exposure: field.number({ default: 1, min: 0, max: 1e6, description: 'Multiplies radiance before the tone map' }),
  toneMap: field.choice(['aces', 'agx', 'neutral', 'none'], { default: 'aces', description: '`none` clips' }),
  bloom: field.number({ default: 0.05, min: 0, max: 1, description: 'The share of light that spreads as glow' }),
  antialias: field.boolean({ default: true, description: 'Smooths edges, from this picture alone' }),
  resolutionScale: qualitySetting(
    field.number({
      default: 1,
      min: 0.25,
      max: 1,
      description:
        'The picture is drawn at this share of its width and height, and enlarged. `supersampling` overrules it',
    }),
  ),
  supersampling: qualitySetting(
    field.integer({
      default: 1,
      min: 1,
      max: 4,
      description: 'The picture is drawn n times as wide and high and averaged down, for stills and film',
    }),
  ),
};
