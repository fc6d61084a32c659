import { type Component, defineComponent, type ViewOf } from '../engine/component.ts';
import { field } from '../engine/fields/field.ts';
import { cbrt } from '../engine/math/index.ts';
import { cloudFields } from './effects/common.ts';

/** The most holes that one cloud has. Past this, the one that is nearest to closing goes. */
export const mostHoles = 32;

const hole = field.object({
  from: field.vec3({ unit: 'm', description: 'In the world' }),
  to: field.vec3({ unit: 'm' }),
  radius: field.number({ min: 0, unit: 'm', description: 'At its widest' }),
  age: field.number({ unit: 's', description: "The cloud's age when it was made" }),
  duration: field.number({ min: 1e-3, unit: 's', description: 'Until it has closed' }),
});

const fields = {
  volume: field.number({ default: 150, min: 0.01, max: 1e9, unit: 'm³', description: 'It fills this in 3 s' }),
  duration: field.number({
    default: 20,
    min: 0,
    max: 1e9,
    unit: 's',
    description: 'Until it is gone; it thins over the last two fifths',
  }),
  color: field.color({ default: [0.45, 0.46, 0.47], description: 'Albedo' }),
  ...cloudFields,
  origin: field.optional(
    field.vec3({ unit: 'm', description: 'Where in the world it started, kept by the world unless given' }),
  ),
  holes: field.optional(
    field.list(hole, { maxLength: mostHoles, description: 'What rounds and blasts have cleared, kept by the world' }),
  ),
};

export const smoke: Component<'smoke', typeof fields> = defineComponent({
  name: 'smoke',
  description: 'A cloud that fills the space round the place where it starts. Removed when it is gone',
  fields,
});

export type Smoke = ViewOf<typeof smoke>;
export type Hole = NonNullable<Smoke['holes']>[number];

/** The radius of a dome that holds a volume. */
export const domeRadius = (volume: number): number => cbrt((1.5 * volume) / Math.PI);

/** Smoke lies near the ground, where the air moves at this share of the wind's speed. */
export const groundWindShare = 0.5;
