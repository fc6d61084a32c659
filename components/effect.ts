import { field } from '../engine/fields/field.ts';

/** What every effect has. Its look follows from these, its own fields and the time. */
export const effectFields = {
  startTime: field.derived(field.number({ min: -1e12, max: 1e12, unit: 's', description: 'By default, now' })),
  seed: field.derived(
    field.integer({
      min: 0,
      max: 0xffffffff,
      description: "By default from its cause, or from the world's seed, the tick and its place",
    }),
  ),
};
