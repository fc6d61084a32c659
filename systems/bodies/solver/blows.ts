import { pointToWorld } from '../../../components/transform.ts';
import { quat, vec3 } from '../../../engine/math/index.ts';
import type { Blow } from '../blow.ts';
import { touchOf } from './contacts.ts';
import { slots, vectorIn } from './mirror.ts';
import type { BodyProxy } from './proxy.ts';
import type { Region } from './region.ts';

/** m/s. A slower change, or a slower closing, is no blow. */
const leastSpeed = 1;

interface Motion {
  readonly velocity: vec3.Vec3;
  readonly angularVelocity: vec3.Vec3;
}

const motionOf = ({ velocity, mirror }: BodyProxy): Motion => ({
  velocity,
  angularVelocity: vectorIn(mirror, slots.angularVelocity),
});

/**
 * Finds the blows that breakable solids take. Rapier keeps only the impulses of its last substep, in which a blow is
 * over. So the energy of one is that of the change in a body's motion, shared among the places that were closing.
 */
export class Blows {
  readonly found: Blow[] = [];
  #before = new Map<BodyProxy, Motion>();

  constructor(private readonly isBreakable: (entity: number) => boolean) {}

  /** Notes the motion of bodies that have yet to be read back from a step. */
  remember(moved: readonly BodyProxy[], region: Region): void {
    this.#before = new Map([...moved, ...region.replicas.values()].map((proxy) => [proxy, motionOf(proxy)]));
  }

  /** Once they have been. */
  find(moved: readonly BodyProxy[], region: Region): void {
    const found: Blow[] = [];
    for (const proxy of moved) {
      const [before, after] = [this.#before.get(proxy) as Motion, motionOf(proxy)];
      const change = vec3.distance(before.velocity, after.velocity);
      const turned = vec3.subtract(after.angularVelocity, before.angularVelocity);
      if (!proxy.matter || change + vec3.length(turned) * proxy.extent.swing < leastSpeed) continue;
      const closings = this.#closingsOf(proxy, region);
      if (closings.length === 0) continue;
      const spin = quat.rotate(quat.conjugate(proxy.rotation), turned);
      const turning = proxy.matter.inertia.reduce((sum, row, axis) => sum + spin[axis] * vec3.dot(row, spin), 0);
      const energy = (proxy.mass * change * change + turning) / 2;
      const total = closings.reduce((sum, { speed }) => sum + speed * speed, 0);
      const collisions = closings.map(({ solids, position, speed }) => ({
        solids,
        position,
        // No more can be lost than the body had, relative to what it met.
        energy: Math.min(energy / total, proxy.mass / 2) * speed * speed,
      }));
      found.push({ body: proxy.id, ...before, collisions });
    }
    this.found.push(...found.sort((a, b) => a.body - b.body));
  }

  #velocityAt(proxy: BodyProxy | undefined, point: vec3.ReadonlyVec3): vec3.Vec3 {
    const motion = proxy && this.#before.get(proxy);
    if (!motion) return [0, 0, 0];
    const { position, rotation, matter } = proxy;
    const center = pointToWorld({ position, rotation, scale: [1, 1, 1] }, matter?.center ?? [0, 0, 0]);
    return vec3.add(motion.velocity, vec3.cross(motion.angularVelocity, vec3.subtract(point, center)));
  }

  #closingsOf(proxy: BodyProxy, region: Region): { solids: [number, number]; position: vec3.Vec3; speed: number }[] {
    return region.colliders.ownedBy(proxy.id).flatMap((own) =>
      [...region.touching(own)]
        .filter((other) => this.isBreakable(own.entity) || this.isBreakable(other.entity))
        .sort((a, b) => a.handle - b.handle)
        .flatMap((other) => {
          const touch = touchOf(region, own.handle, other.handle);
          if (!touch) return [];
          const { position, normal } = touch;
          const met = region.members.get(other.owner) ?? region.replicas.get(-other.owner);
          const closing = vec3.subtract(this.#velocityAt(proxy, position), this.#velocityAt(met, position));
          const speed = vec3.dot(closing, normal);
          return speed > leastSpeed
            ? [{ solids: [own.entity, other.entity] as [number, number], position, speed }]
            : [];
        }),
    );
  }
}
