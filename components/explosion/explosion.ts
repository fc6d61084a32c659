import { type Component, defineComponent, type ViewOf } from '../../engine/component.ts';
import { field } from '../../engine/fields/field.ts';
import { cloudFields, flameColorField, groundHeightField } from '../effects/common.ts';
import { replacementField } from '../effects/effect.ts';

const gradientStop = field.object({
  at: field.number({ min: 0, max: 1, description: "Share of the fireball's life" }),
  color: field.color({ max: 10000, description: 'Radiance' }),
});

/** Fields that say what kind of explosion it is, which a shell can carry too. */
export const chargeFields = {
  chargeMass: field.number({
    default: 1,
    min: 1e-6,
    max: 1e9,
    unit: 'kg',
    description: 'TNT equivalent. Sizes and durations grow with its cube root',
  }),
  burst: field.choice(['auto', 'air', 'ground', 'water'], {
    default: 'auto',
    description: '`auto` is replaced at the spawn by what it finds',
  }),
  style: field.choice(['volumetric', 'stylized', 'sphere'], {
    default: 'volumetric',
    description: '`sphere` is `stylized` as one smooth ball, which swirls more',
  }),
  smokeColor: field.color({ default: [0.12, 0.115, 0.11], description: 'Albedo' }),
  dustColor: field.color({
    default: [0.26, 0.22, 0.17],
    description: 'Albedo of the earth that a ground burst throws',
  }),
  sizeScale: field.number({ default: 1, min: 0.001, max: 1000, description: 'Multiplies how large it looks' }),
  smokeLifetime: field.number({ default: 8, min: 0.01, max: 3600, unit: 's', description: 'For 1 kg' }),
  scorchLifetime: field.number({
    default: 60,
    min: 0,
    max: 1e9,
    unit: 's',
    description: 'Before the mark starts to fade; 0 leaves none',
  }),
  gradient: field.optional(
    field.list(gradientStop, {
      minLength: 1,
      maxLength: 16,
      description: "The fireball's colours, from the hottest to the coolest",
    }),
  ),
  flameColor: flameColorField,
  effect: replacementField,
  crater: field.boolean({ default: false, description: 'Digs terrain' }),
  force: field.boolean({ default: true, description: 'False: it is only seen' }),
};

/** An explosion among more fixed solids than this keeps no list of them. */
export const mostScorched = 1024;

const fields = {
  ...chargeFields,
  owner: field.entity({ cause: true, description: 'Who set it off' }),
  projectile: field.entity({ description: 'The round that carried it, if one did' }),
  ...cloudFields,
  groundHeight: groundHeightField,
  groundNormal: field.vec3({ default: [0, 1, 0], nonZero: 'any', description: 'Of that ground' }),
  waterHeight: field.optional(
    field.number({
      unit: 'm',
      description: 'World y of the surface for a water burst, found at the spawn unless given',
    }),
  ),
  water: field.entity({ description: "The water that a water burst's rings spread on, found likewise" }),
  scorched: field.optional(
    field.list(field.object({ entity: field.entity(), position: field.vec3({ unit: 'm' }) }), {
      maxLength: mostScorched,
      description: 'The fixed solids near it when it went off, which have its mark while they stay. By default, all do',
    }),
  ),
  detonated: field.boolean({ default: false, description: 'Its event has been emitted' }),
};

export const explosion: Component<'explosion', typeof fields> = defineComponent({
  name: 'explosion',
  description: 'A charge that goes off at `startTime`. The entity is removed when nothing of it shows any more',
  fields,
});

export type Explosion = ViewOf<typeof explosion>;
