import { field } from '../../engine/fields/field.ts';

export const bounceSettings = {
  indirectLight: field.choice(['exact', 'amortized', 'baked', 'off'], {
    default: 'exact',
    description: 'How a `probeGrid` is solved: all at once, a few probes a frame, or ahead of time',
  }),
  probesPerFrame: field.integer({ default: 5, min: 1, max: 8192, description: 'How many `amortized` refreshes' }),
  probeBlend: field.number({
    default: 0.8,
    min: 0,
    max: 0.99,
    description: 'The share of its light that a probe keeps when `amortized` refreshes it',
  }),
  probeVisibility: field.boolean({ default: true, description: 'A probe lights only what it can see' }),
  indirectView: field.choice(['picture', 'indirect', 'probes', 'field'], {
    default: 'picture',
    description: 'Shows indirect light alone, the probes, or what their rays meet',
  }),
};
