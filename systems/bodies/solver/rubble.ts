// Rapier lets bodies that touch sleep only all together, which a heap of a thousand pieces never does. So each fragment
// that has come to rest is set firm by itself, as a fixed body, and is loosened when something may move it.

import { vec3 } from '../../../engine/math/index.ts';
import * as rapier from '../rapier/rapier.ts';
import { edit, slots, vectorIn } from './mirror.ts';
import type { BodyProxy } from './proxy.ts';
import type { Region } from './region.ts';

/** A fragment is set firm when it has moved less than `stillRubble` metres in `settlingTime` seconds. */
const stillRubble = 0.03;
export const settlingTime = 0.25;

/** One that is wedged may rattle for ever, so it is allowed that much more for each second that it has been loose, up to this. */
const mostRattle = 0.15;

export const stillDistanceOf = ({ mirror }: BodyProxy): number =>
  Math.min(stillRubble * (1 + mirror[slots.looseTime]), mostRattle);

export function setFirm({ mirror }: BodyProxy, native: rapier.RigidBody): void {
  native.setBodyType(rapier.RigidBodyType.Fixed, false);
  mirror.fill(0, slots.velocity, slots.velocity + 6);
  mirror[slots.asleep] = mirror[slots.firm] = 1;
}

/** Makes a firm fragment a dynamic body again. Rapier then finds its contacts with fixed colliders anew. */
export function loosen(proxy: BodyProxy, region: Region): void {
  if (!proxy.isFirm) return;
  proxy.mirror[slots.firm] = 0;
  region.nativeOf(proxy).setBodyType(rapier.RigidBodyType.Dynamic, true);
  proxy.mirror[slots.stillTime] = proxy.mirror[slots.looseTime] = 0;
  for (const record of region.colliders.ownedBy(proxy.id))
    for (const other of [...region.touching(record)])
      if (region.isFirm(other)) region.setTouching(record, other, false);
}

/** Keeps a fragment loose through the coming tick. */
export function stir(proxy: BodyProxy): void {
  proxy.mirror[slots.stillTime] = proxy.mirror[slots.looseTime] = 0;
  if (!proxy.isAsleep) return;
  proxy.mirror[slots.asleep] = 0;
  proxy.edits |= edit.motion;
}

/** The single pieces that a larger fragment bears on. They would hold up any weight if they were firm. */
export function piecesTouching({ id, region }: BodyProxy): BodyProxy[] {
  const records = region?.colliders.ownedBy(id).flatMap((record) => [...region.touching(record)]) ?? [];
  return records.flatMap(({ owner }) => region?.members.get(owner) ?? []).filter(({ isPiece }) => isPiece);
}

/** A step may give a fragment this many m/s beyond what it could get from the bodies that touch it, and no more than this many rad/s. */
const freeSpeed = 3;
const fastestTumble = 30;

/**
 * A light piece that is wedged between heavy ones can be shot out far faster than any of them moves, since rubble gets no
 * extra steps. This holds a fragment to what could have struck it. `speeds` has those from before the step.
 */
export function restrain(
  proxy: BodyProxy,
  region: Region,
  from: vec3.ReadonlyVec3,
  speeds: ReadonlyMap<BodyProxy, number>,
  dt: number,
): void {
  const { mirror, spin } = proxy;
  if (spin > fastestTumble) {
    mirror.set(vec3.scale(vectorIn(mirror, slots.angularVelocity), fastestTumble / spin), slots.angularVelocity);
    region.nativeOf(proxy).setAngvel(rapier.vectorAt(mirror, slots.angularVelocity), false);
  }
  const travel = vec3.distance(proxy.position, from);
  let most = (speeds.get(proxy) ?? 0) + freeSpeed;
  if (Math.max(proxy.speed, travel / dt) <= most) return;
  for (const record of region.colliders.ownedBy(proxy.id)) {
    for (const { owner } of region.touching(record)) {
      const other = region.members.get(owner) ?? region.replicas.get(-owner);
      if (other) most = Math.max(most, freeSpeed + (other.isRubble ? 1 : 2) * (speeds.get(other) ?? other.speed));
    }
  }
  const native = region.nativeOf(proxy);
  if (proxy.speed > most) {
    mirror.set(vec3.scale(proxy.velocity, most / proxy.speed), slots.velocity);
    native.setLinvel(rapier.vectorAt(mirror, slots.velocity), false);
  }
  if (travel <= most * dt) return;
  mirror.set(vec3.lerp(from, proxy.position, (most * dt) / travel), slots.position);
  native.setTranslation(rapier.vectorAt(vec3.subtract(proxy.position, region.origin)), false);
}
