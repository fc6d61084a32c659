import { type Component, defineComponent, type ViewOf } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { field } from '../../engine/fields/field.ts';
import { cbrt, vec3 } from '../../engine/math/index.ts';
import { airOf } from '../air.ts';
import { effectFields } from '../effect.ts';
import { groundUnder } from '../shape/ground.ts';
import { worldPose } from '../transform.ts';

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
  style: field.choice(['volumetric', 'stylized'], { default: 'volumetric' }),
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
    field.list(gradientStop, { minLength: 1, maxLength: 16, description: "A stylised fireball's colours" }),
  ),
  crater: field.boolean({ default: false, description: 'Digs terrain' }),
  force: field.boolean({ default: true, description: 'False: it is only seen' }),
};

/** A charge this near the ground, in m/kg^⅓, is a ground burst: its fireball is more than half as wide again. */
const groundBurstHeight = 1;

function settle(context: Context<Component>, id: number): void {
  const given: Partial<Explosion> & Pick<Explosion, 'chargeMass'> = context.view(id, explosion) as Explosion;
  const { position } = worldPose(context, id);
  const { startTime = context.time, seed = context.seedFrom('explosion', position) } = given;
  const { drift = vec3.scale(airOf(context).wind, Math.max(context.time - startTime, 0)) } = given;
  let { burst, groundHeight, groundNormal } = given;
  if (given.drift === undefined || burst === 'auto') {
    const ground = groundUnder(context, position);
    groundHeight ??= ground?.point[1];
    if (given.groundHeight === undefined && ground) groundNormal = ground.normal;
  }
  if (burst === 'auto') {
    const isLow = position[1] - (groundHeight ?? -Infinity) <= groundBurstHeight * cbrt(given.chargeMass);
    burst = isLow ? 'ground' : 'air';
  }
  context.set(id, { explosion: { startTime, seed, drift, burst, groundHeight, groundNormal } });
}

const fields = {
  ...chargeFields,
  owner: field.entity({ description: 'Who set it off' }),
  ...effectFields,
  groundHeight: field.optional(
    field.number({ unit: 'm', description: 'World y of the ground under it, found at the spawn unless given' }),
  ),
  groundNormal: field.vec3({ default: [0, 1, 0], nonZero: 'any', description: 'Of that ground' }),
  drift: field.derived(
    field.vec3({ unit: 'm', interpolate: true, description: 'How far the wind has blown since it started' }),
  ),
  detonated: field.boolean({ default: false, description: 'Its event has been emitted' }),
};

export const explosion: Component<'explosion', typeof fields> = defineComponent({
  name: 'explosion',
  description: 'A charge that goes off at `startTime`. The entity is removed when nothing of it shows any more',
  fields,
  settle,
});

export type Explosion = ViewOf<typeof explosion>;
