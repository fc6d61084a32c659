import { type Component, defineComponent, type ViewOf } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { field } from '../../engine/fields/field.ts';
import { cbrt, type vec3 } from '../../engine/math/index.ts';
import { cloudFields, isSettled, settleCloud } from '../effect.ts';
import { type Ground, groundHeightField, groundUnder } from '../shape/ground.ts';
import { worldPose } from '../transform.ts';
import { type Waters, watersOf } from '../water/waters.ts';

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

/** A charge less than this far over water, in m/kg^⅓, bursts as spray. */
const waterBurstHeight = 0.5;

type Charge = Pick<Explosion, 'burst' | 'crater' | 'chargeMass'> & Partial<Explosion>;

/** The water that a charge bursts in. A deck or a jetty between the two keeps `auto` from being a water burst. */
function waterOf(given: Charge, position: vec3.ReadonlyVec3, ground: number, waters: Waters): Partial<Explosion> {
  if (given.burst !== 'auto' && given.burst !== 'water') return {};
  const isAuto = given.burst === 'auto';
  const sheet = waters.around(position, isAuto ? waterBurstHeight * cbrt(given.chargeMass) : Infinity);
  const surface = sheet ? waters.found.height : position[1];
  if (isAuto && (!sheet || Math.min(ground, position[1]) > surface)) return {};
  return { burst: 'water', water: given.water || sheet?.id, waterHeight: given.waterHeight ?? surface };
}

/** What an explosion finds out once about its place: the ground and the water under it and, for `auto`, its kind of burst. */
export function siteOf(
  given: Charge,
  position: vec3.ReadonlyVec3,
  ground: Ground | undefined,
  waters: Waters,
): Pick<Explosion, 'burst'> & Partial<Explosion> {
  const { groundHeight = ground?.point[1] } = given;
  const groundNormal = (given.groundHeight === undefined && ground?.normal) || given.groundNormal;
  const isLow = position[1] - (groundHeight ?? -Infinity) <= groundBurstHeight * cbrt(given.chargeMass);
  const found = isLow || given.crater ? 'ground' : 'air';
  const water = waterOf(given, position, groundHeight ?? -Infinity, waters);
  return { burst: given.burst === 'auto' ? found : given.burst, groundHeight, groundNormal, ...water };
}

function settle(context: Context<Component>, id: number): void {
  const given = context.view(id, explosion) as Explosion;
  const lacksSurface = given.burst === 'water' && given.waterHeight === undefined;
  if (isSettled(given) && given.burst !== 'auto' && !lacksSurface) return;
  const { position } = worldPose(context, id);
  const searches = given.groundHeight === undefined && (given.drift === undefined || given.burst === 'auto');
  const site = siteOf(given, position, searches ? groundUnder(context, position, id) : undefined, watersOf(context));
  context.set(id, { explosion: { ...settleCloud(context, 'explosion', given, position), ...site } });
}

const fields = {
  ...chargeFields,
  owner: field.entity({ description: 'Who set it off' }),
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
  detonated: field.boolean({ default: false, description: 'Its event has been emitted' }),
};

export const explosion: Component<'explosion', typeof fields> = defineComponent({
  name: 'explosion',
  description: 'A charge that goes off at `startTime`. The entity is removed when nothing of it shows any more',
  fields,
  settle,
});

export type Explosion = ViewOf<typeof explosion>;
