import { field, type Views } from '../../engine/fields/field.ts';

/** What every effect has. Its look follows from these, its own fields and the time. */
export const effectFields = {
  startTime: field.derived(field.number({ min: -1e12, max: 1e12, unit: 's', description: 'By default, now' })),
  seed: field.derived(
    field.integer({
      min: 0,
      max: 0xffffffff,
      cause: true,
      description: "By default from the world's seed, the tick, and who caused it",
    }),
  ),
};

/** What every effect that leaves smoke or dust in the wind has. */
export const cloudFields = {
  ...effectFields,
  drift: field.derived(
    field.vec3({ unit: 'm', interpolate: true, description: 'How far the wind has blown since it started' }),
  ),
  startWind: field.derived(
    field.vec3({ unit: 'm/s', description: 'The wind at its start, which is what thrown things fly in' }),
  ),
};

export const groundHeightField = field.optional(
  field.number({ unit: 'm', description: 'World y of the ground under it, found at the spawn unless given' }),
);

export const flameColorField = field.optional(
  field.color({ description: 'The hue of its flames, sparks and light. By default that of natural fire' }),
);

/** The albedo of its smoke or its dust, in place of its preset's. */
export const albedoField = field.optional(field.color({ description: "Albedo, in place of its preset's" }));

export type Effect = Views<typeof effectFields>;
export type Cloud = Views<typeof cloudFields>;
