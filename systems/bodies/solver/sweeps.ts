// Rapier sweeps a fast body only against fixed colliders. Against moving ones it can look ahead instead, but then it
// also stops at things that the body would have passed. So it is told to look ahead only when a sweep finds a hit.
import { layersMeet } from '../../../components/layers.ts';
import { sweptBounds } from '../../../engine/geometry/bounds.ts';
import { firstImpact } from '../../../engine/geometry/gjk.ts';
import { vec3 } from '../../../engine/math/index.ts';
import { convexAt, convexesWithin } from '../../../queries/solids/convexes.ts';
import type { Solid } from '../../../queries/solids/solid.ts';
import type { BodyProxy } from './proxy.ts';

/** Two bodies may close by this share of their half thicknesses in a step, and still be pushed apart the right way. */
const safeShare = 0.5;

/** The most steps that a tick takes so that a turning body sweeps through nothing. */
const mostSweepSteps = 32;

function partsMeet(part: Solid, other: Solid, motion: vec3.ReadonlyVec3, margin: number): boolean {
  if (part.kind.isLandscape || !layersMeet(part.shape, other.shape)) return false;
  const moving = convexAt(part.shape, part.pose);
  for (const piece of convexesWithin(other, sweptBounds(part.presentBounds, motion, margin)))
    if (firstImpact(moving, piece, motion, margin)) return true;
  return false;
}

/** Whether the balls round two bodies meet as the first moves. */
function mayMeet(a: BodyProxy, b: BodyProxy, motion: vec3.ReadonlyVec3): boolean {
  const between = vec3.subtract(b.position, a.position);
  const share = Math.min(Math.max(vec3.dot(between, motion) / vec3.dot(motion, motion) || 0, 0), 1);
  return vec3.distance(between, vec3.scale(motion, share)) <= a.extent.radius + b.extent.radius;
}

/** Foresees the impacts between moving bodies that one step would miss. */
export class Sweeps {
  /** For each body that will be struck, how many metres the blow may send it in this tick. */
  readonly struck = new Map<BodyProxy, number>();

  /** `margin` is that of fat bounds. */
  constructor(
    private readonly dt: number,
    private readonly margin: number,
  ) {}

  isFast(proxy: BodyProxy): boolean {
    const { swing, thinness } = proxy.extent;
    const travel = (proxy.speed + proxy.spin * swing) * this.dt;
    if (proxy.isRubble) return proxy.speed * this.dt > this.margin / 2;
    return travel > Math.min(safeShare * thinness, this.margin / 4);
  }

  /** At least one of the two is dynamic. */
  test(first: BodyProxy, second: BodyProxy): void {
    if (first.isRubble && second.isRubble) return;
    const { dt } = this;
    const [a, b] = first.isKinematic ? [second, first] : [first, second];
    const motion = vec3.scale(vec3.subtract(a.velocity, b.velocity), dt);
    const turning = (proxy: BodyProxy): number => Math.min(proxy.spin * dt, 2) * proxy.extent.swing;
    const [travel, swept] = [vec3.length(motion), turning(a) + turning(b)];
    const thickness = a.extent.thinness + b.extent.thinness;
    if (travel + swept <= Math.min(safeShare * thickness, this.margin / 2) || !mayMeet(a, b, motion)) return;
    if (!a.extent.parts.some((part) => b.extent.parts.some((other) => partsMeet(part, other, motion, swept)))) return;
    const spun = (a.spin * a.extent.swing + b.spin * b.extent.swing) * dt;
    for (const proxy of [a, b]) {
      proxy.lookAhead = proxy.speed * dt;
      this.struck.set(proxy, Math.max(this.struck.get(proxy) ?? 0, 2 * (travel + spun)));
    }
    a.sweepSteps = Math.max(a.sweepSteps, Math.min(Math.ceil(spun / thickness), mostSweepSteps));
  }
}
