import type { LayerPlan } from '../../components/effects/plan.ts';
import { greatestOf, leastAtBirth, type Varying } from '../../components/effects/values.ts';
import { vec3 } from '../../engine/math/index.ts';

/** A bound on how far a layer's particles get from their emitter's path, in metres: the sum of these four terms. */
export interface Reach {
  /** Times the emitter's scale. */
  own: number;
  /** Times the strength of gravity. */
  falling: number;
  /** Times the wind's speed. */
  blown: number;
  /** Times the emitter's speed. */
  carried: number;
}

/** The eddies of kernel/forces.wesl push with at most this many times their strength. */
const strongestEddy = 4.1;

function longestOf(value: Varying<vec3.Vec3>): number {
  const parts = value.min.map((part, axis) => Math.max(Math.abs(part), Math.abs(value.max[axis]))) as vec3.Vec3;
  const isUniform = value.curve.length + value.envelope.length === 0;
  return isUniform ? vec3.length(parts) : Math.sqrt(3) * greatestOf(value);
}

/** `surfaceRadii` has, for each layer of the effect that starts on a mesh, that mesh's radius. */
export function reachOf({ chain }: LayerPlan, surfaceRadii: readonly number[]): Reach {
  const reach: Reach = { own: 0, falling: 0, blown: 0, carried: 0 };
  // The same terms for the speed of each ancestor, which its child may inherit.
  let speed: Reach = { own: 0, falling: 0, blown: 0, carried: 1 };
  let size = 0;
  for (const { layer, index, scale, timeScale, longestLife: life } of chain) {
    const { shape, attractor, drag, inherit } = layer;
    const leastDrag = drag.curve.length ? 0 : leastAtBirth(drag) / timeScale;
    // A velocity takes it no further than it would in this time, and a force no further than in this time squared.
    const coasting = Math.min(life, 1 / leastDrag);
    const pushed = Math.min((life * life) / 2, life * coasting);
    const isSteered = layer.velocity.curve.length + layer.speed.curve.length > 0;
    const given = ((longestOf(layer.velocity) + greatestOf(layer.speed)) * scale) / timeScale;
    const extent =
      shape.kind === 'box' ? vec3.length(shape.size) / 2 : shape.kind === 'line' ? shape.length : surfaceRadii[index];
    const start = shape.radius + shape.tubeRadius + extent + longestOf(layer.position) + greatestOf(layer.distance);
    const pull = attractor
      ? greatestOf(attractor.strength) *
        (attractor.falloff < 0 ? 2 + (start + vec3.length(attractor.position)) / attractor.radius : 1)
      : 0;
    const push =
      ((longestOf(layer.acceleration) + pull + (layer.curl ? strongestEddy * greatestOf(layer.curl.strength) : 0)) *
        scale) /
      (timeScale * timeScale);
    const wandering = layer.noise ? 2 * greatestOf(layer.noise.amount) : 0;
    const gravity = greatestOf(layer.gravity);
    const wind = greatestOf(drag) > 0 ? Math.abs(layer.wind) : 0;
    const share = Math.abs(inherit.velocity);
    speed = {
      own: share * speed.own + given,
      falling: share * speed.falling,
      blown: share * speed.blown,
      carried: share * speed.carried,
    };
    reach.own +=
      (start + wandering + layer.reach) * scale + speed.own * (isSteered ? 2 * life : coasting) + push * pushed;
    reach.falling += gravity * pushed + speed.falling * coasting;
    reach.blown += wind * life + speed.blown * coasting;
    reach.carried += speed.carried * coasting + greatestOf(layer.stretch) * timeScale;
    speed = {
      ...speed,
      own: speed.own + push * coasting,
      falling: speed.falling + gravity * coasting,
      blown: speed.blown + wind,
    };
    size = greatestOf(layer.size) * (inherit.size ? size : scale);
  }
  const { layer, scale } = chain[chain.length - 1];
  reach.own +=
    size * Math.max(greatestOf(layer.proportions), 1) + greatestOf(layer.length) * scale * (Math.abs(layer.pivot) + 1);
  return reach;
}
