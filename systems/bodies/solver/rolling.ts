import { quat, vec3 } from '../../../engine/math/index.ts';
import type { ColliderRecord } from '../rapier/colliders.ts';
import * as rapier from '../rapier/rapier.ts';
import type { BodyProxy } from './proxy.ts';
import type { Region } from './region.ts';

/** m/s. A smaller error is left alone. */
const noticeable = 0.005;

/** The normal from another collider towards this one, if the two pushed each other in the last step. */
function pressingNormal({ world }: Region, record: ColliderRecord, other: ColliderRecord): vec3.Vec3 | undefined {
  let [normal, strongest]: [vec3.Vec3 | undefined, number] = [undefined, 0];
  world.narrowPhase.contactPair(other.handle, record.handle, world.bodies, (manifold, flipped) => {
    for (let index = manifold.numContacts() - 1; index >= 0; index--) {
      const impulse = manifold.contactImpulse(index);
      if (impulse > strongest)
        [normal, strongest] = [vec3.scale(rapier.fromVector(manifold.normal()), flipped ? -1 : 1), impulse];
    }
  });
  return normal;
}

/**
 * Rapier carries a contact's point round with a body through a step, so a rolling one seems to lift off, and ends the
 * step falling at r ω² t / 2. This takes that back, so that its velocity is the one that it really moves with.
 */
export function steadyRolling(proxy: BodyProxy, region: Region, seconds: number): void {
  const { roller } = proxy.extent;
  if (!roller || roller.radius * proxy.spin * proxy.spin * seconds < noticeable) return;
  const native = region.nativeOf(proxy);
  const spin = rapier.fromVector(native.angvel());
  const rate = roller.axis
    ? vec3.dot(spin, quat.rotate(rapier.fromRotation(native.rotation()), roller.axis))
    : vec3.length(spin);
  const center = native.worldCom();
  for (const record of region.colliders.ownedBy(proxy.id)) {
    for (const other of [...region.touching(record)].sort((a, b) => a.handle - b.handle)) {
      const normal = pressingNormal(region, record, other);
      if (!normal) continue;
      const under = region.members.get(other.body) ?? region.replicas.get(other.body);
      const floor = under && region.nativeOf(under);
      const floorVelocity: vec3.Vec3 = floor ? rapier.fromVector(floor.velocityAtPoint(center)) : [0, 0, 0];
      const closing = vec3.dot(vec3.subtract(floorVelocity, rapier.fromVector(native.linvel())), normal);
      const speed = Math.min(closing, (roller.radius * rate * rate * seconds) / 2);
      if (!(speed > 0)) continue;
      const impulse = vec3.scale(normal, speed / (1 / proxy.mass + 1 / (under?.mass ?? Infinity)));
      native.applyImpulse(rapier.vectorAt(impulse), false);
      if (under?.matter) floor?.applyImpulse(rapier.vectorAt(vec3.scale(impulse, -1)), false);
    }
  }
}
