import { type Explosion, explosion } from '../../components/explosion/explosion.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { cbrt, type vec3 } from '../../engine/math/index.ts';
import { type Ground, groundUnder } from '../../queries/solids/ground.ts';
import { type Waters, watersOf } from '../../queries/water/waters.ts';
import { isSettled, settleCloud } from '../effects/settle.ts';

/** A charge this near the ground, in m/kg^⅓, is a ground burst: its fireball is more than half as wide again. */
const groundBurstHeight = 1;

/** A charge less than this far over water, in m/kg^⅓, bursts as spray. */
const waterBurstHeight = 0.5;

type Charge = Pick<Explosion, 'burst' | 'crater' | 'chargeMass'> & Partial<Omit<Explosion, 'effect'>>;

/** The water that a charge bursts in. A deck or a jetty between the two keeps `auto` from being a water burst. */
function waterOf(given: Charge, position: vec3.ReadonlyVec3, ground: number, waters: Waters): Partial<Explosion> {
  if (given.burst !== 'auto' && given.burst !== 'water') return {};
  const isAuto = given.burst === 'auto';
  const body = waters.around(position, isAuto ? waterBurstHeight * cbrt(given.chargeMass) : Infinity);
  const surface = body ? waters.found.height : position[1];
  if (isAuto && (!body || Math.min(ground, position[1]) > surface)) return {};
  return { burst: 'water', water: given.water || body?.id, waterHeight: given.waterHeight ?? surface };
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

/** A charge with a fuse may yet move, so it finds its site when it goes off, with `isGoingOff`. */
export function settleExplosion(context: Context<Component>, id: number, isGoingOff = false): void {
  const given = context.view(id, explosion) as Explosion;
  const lacksSurface = given.burst === 'water' && given.waterHeight === undefined;
  const lacksGround =
    given.groundHeight === undefined && (given.drift === undefined || given.burst === 'auto' || isGoingOff);
  if (isSettled(given) && given.burst !== 'auto' && !lacksSurface && !lacksGround) return;
  const { position } = worldPose(context, id);
  const cloud = settleCloud(context, id, 'explosion', given, position);
  const isWaiting = cloud.startTime > context.time;
  const ground = lacksGround && !isWaiting ? groundUnder(context, position, id) : undefined;
  context.set(id, { explosion: { ...cloud, ...(!isWaiting && siteOf(given, position, ground, watersOf(context))) } });
}
