import type * as rapier from '../rapier/rapier.ts';
import { impulseBetween } from './contacts.ts';
import { slots } from './mirror.ts';
import type { BodyProxy } from './proxy.ts';
import type { Region } from './region.ts';
import { setFirm, settlingTime, stillDistanceOf } from './rubble.ts';

const { position, restPose, stillTime } = slots;

/** Rapier lets a body sleep after half a second at a slow speed. It may only if it has also moved less than this, in metres. */
const stillDistance = 5e-4;

/** A long pendulum is nearly still for a while at the end of its swing, so a jointed body must be for this many seconds. */
const jointedStillTime = 2;

/** Only a body this many times as heavy can squeeze another. */
const squeezingRatio = 8;

/** 1/s. A load is forgotten at this rate while the bodies touch, or it would be lost each time that they rebound. */
const easingRate = 2;

/** Loads are multiples of a body's weight under this many m/s², since it is the acceleration that makes it sink. */
export const standardGravity = 9.81;

export function touchCount(proxy: BodyProxy, region: Region): number {
  return region.colliders.ownedBy(proxy.id).reduce((count, record) => count + region.touching(record).size, 0);
}

/** Keeps a body awake for as long as it is really moving, and sets a fragment firm once it is not. */
export function vetoSleep(
  proxy: BodyProxy,
  native: rapier.RigidBody,
  region: Region,
  isJointed: boolean,
  dt: number,
): void {
  const { mirror } = proxy;
  const isLying = proxy.isRubble && !isJointed && touchCount(proxy, region) > 0;
  if (isLying) mirror[slots.looseTime] += dt;
  let moved = 0;
  for (let cell = 0; cell < 7; cell++) {
    const change = (mirror[position + cell] - mirror[restPose + cell]) * (cell < 3 ? 1 : 2 * proxy.extent.radius);
    moved += change * change;
  }
  const allowed = proxy.isRubble ? stillDistanceOf(proxy) : stillDistance;
  const hasMoved = moved > allowed * allowed;
  if (hasMoved) mirror.copyWithin(restPose, position, position + 7);
  mirror[stillTime] = hasMoved ? 0 : mirror[stillTime] + dt;
  if (isLying && mirror[stillTime] >= settlingTime) setFirm(proxy, native);
  else if (
    hasMoved ||
    (isJointed ? mirror[stillTime] < jointedStillTime : proxy.isMoving && !touchCount(proxy, region))
  )
    native.wakeUp();
}

/**
 * How many times its own weight a much heavier body squeezes a body with, judged from a step of `seconds`. A contact
 * that is too soft has yet to feel its whole load, so what it does feel is taken four times, up to the ratio of masses.
 */
export function contactLoad(proxy: BodyProxy, region: Region, heaviest: number, seconds: number, dt: number): number {
  const { mass } = proxy;
  if (proxy.isRubble || heaviest < squeezingRatio * mass || touchCount(proxy, region) < 2) return 0;
  const lingering = proxy.mirror[slots.load] * (1 - easingRate * dt);
  let load = 0;
  for (const record of region.colliders.ownedBy(proxy.id)) {
    for (const other of region.touching(record)) {
      const ratio = (region.members.get(other.owner)?.mass ?? 0) / mass;
      if (ratio < squeezingRatio) continue;
      const felt = impulseBetween(region, record, other) / (seconds * mass * standardGravity);
      load = Math.max(load, lingering, Math.min(4 * felt, Math.max(ratio, Math.min(felt, squeezingRatio * ratio))));
    }
  }
  return load;
}
