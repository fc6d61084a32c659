import type { EventInput } from '../../engine/events.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import type { Colliders } from './colliders.ts';
import type { Link } from './link.ts';
import * as rapier from './rapier.ts';

interface Touch {
  readonly position: vec3.Vec3;
  /** From the first collider towards the second. */
  readonly normal: vec3.Vec3;
}

/** Metres. Points that are this much less deep than the deepest still count as touching. */
const touchDepth = 0.005;

/** The middle of the points at which two colliders touch, on the first. Meshes and terrains list no solver contacts. */
function touchOf(world: rapier.World, first: number, second: number): Touch | undefined {
  const points: (Touch & { gap: number })[] = [];
  world.narrowPhase.contactPair(first, second, world.bodies, (manifold, flipped) => {
    const normal = rapier.fromVector(flipped ? manifold.localNormal2() : manifold.localNormal1());
    for (let index = manifold.numContacts() - 1; index >= 0; index--) {
      const point = (
        flipped ? manifold.localContactPoint2(index) : manifold.localContactPoint1(index)
      ) as rapier.Vector;
      points.push({ position: rapier.fromVector(point), normal, gap: manifold.contactDist(index) });
    }
  });
  if (points.length === 0) return undefined;
  const deepest = points.reduce((best, point) => (point.gap < best.gap ? point : best));
  const touching = points.filter(({ gap }) => gap <= deepest.gap + touchDepth);
  let middle: vec3.Vec3 = [0, 0, 0];
  for (const { position } of touching) middle = vec3.addScaled(middle, position, 1 / touching.length);
  const collider = world.getCollider(first);
  const rotation = rapier.fromRotation(collider.rotation());
  return {
    position: vec3.add(rapier.fromVector(collider.translation()), quat.rotate(rotation, middle)),
    normal: quat.rotate(rotation, deepest.normal),
  };
}

/** An event for each pair that began to touch in the step. Links must still hold the velocities from before it. */
export function contactEvents(
  world: rapier.World,
  queue: rapier.EventQueue,
  colliders: Colliders,
  links: ReadonlyMap<number, Link>,
  keyOf: (source: number, target: number) => string,
): EventInput<'contact'>[] {
  const begun: [number, number][] = [];
  queue.drainCollisionEvents((first, second, started) => {
    if (started) begun.push([first, second]);
  });
  const events = new Map<string, EventInput<'contact'> & { source: number; target: number }>();
  for (const handles of begun) {
    const [a, b] = handles.map((handle) => colliders.fittingOf(handle));
    if (!a || !b) continue;
    // The source is a body, and the younger one if both are.
    const [mover, other] = a.body > b.body ? [a, b] : [b, a];
    const [source, target] = [mover.body, other.body || other.entity];
    const touch = events.has(`${source} ${target}`) ? undefined : touchOf(world, other.handle, mover.handle);
    if (!touch) continue;
    const { position, normal } = touch;
    const along = (id: number): number => vec3.dot(links.get(id)?.velocityAt(position) ?? [0, 0, 0], normal);
    const speed = Math.max(along(target) - along(source), 0);
    if (!Number.isFinite(speed + vec3.dot(position, normal))) continue;
    const key = keyOf(source, target);
    events.set(`${source} ${target}`, { type: 'contact', key, position, source, target, normal, speed });
  }
  return [...events.values()].sort((a, b) => a.source - b.source || a.target - b.target);
}
