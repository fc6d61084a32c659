import { fire } from '../../components/fire.ts';
import { engulfment, flammable } from '../../components/flammable.ts';
import { shape } from '../../components/shape/shape.ts';
import { pointToLocal, pointToWorld, worldPose } from '../../components/transform.ts';
import { halfExtentsOf, sweptBounds } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import {
  boundsOfOutline,
  fireSizeOf,
  fuelOfFlames,
  type Outline,
  outlineOf,
  uprightOutline,
} from '../../queries/burning/outline.ts';
import { seededRandom } from '../../queries/clouds/burst.ts';
import type { Emitter } from '../../queries/effects/emitter.ts';
import { knot, knotCount, knotValue, poseOfKnot } from '../../queries/effects/paths.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { spreadOf } from '../char/spread.ts';
import { axesOf } from '../core/axes.ts';
import type { Frame } from '../core/graph/frame.ts';
import { relative } from '../core/view.ts';
import { surroundings } from '../effects/surroundings.ts';
import { clockAt, type FlameBox, leanIn, strideAt } from './boxes.ts';
import type { Blaze } from './lists.ts';
import { planeOf, wallsAround } from './walls.ts';

/** Tongues and hot air reach this many times the height of the flames. */
const reachInHeights = 1.7;
/** Seconds over which a moving fire's velocity is averaged. */
const sway = 0.3;

function velocityOf({ cause: { path, velocity = [0, 0, 0] }, position }: Emitter, time: number): vec3.ReadonlyVec3 {
  if (!path) return velocity;
  let index = knotCount(path) - 1;
  const jumps = knotValue(path, index, knot.jumps);
  const timeOf = (at: number): number => knotValue(path, at, knot.time);
  while (index > 0 && timeOf(index) > time - sway && knotValue(path, index - 1, knot.jumps) === jumps) index--;
  const next = Math.min(index + 1, knotCount(path) - 1);
  const share = next > index ? Math.max(time - sway - timeOf(index), 0) / (timeOf(next) - timeOf(index)) : 0;
  const before = vec3.lerp(poseOfKnot(path, index).position, poseOfKnot(path, next).position, share);
  return vec3.scale(vec3.subtract(position, before), 1 / sway);
}

/** As `rounding` in field.wesl. A model or a group is taken to be round. */
function roundingOf(kind: string | undefined, [x, y, z]: vec3.Vec3): vec3.Vec2 {
  if (kind === 'box') return [0, 0];
  if (kind === 'cylinder') return [Math.min(x, z), 0];
  return kind === 'sphere' || kind === 'capsule'
    ? [0, Math.min(x, y, z)]
    : [0.5 * Math.min(x, z), 0.3 * Math.min(x, y, z)];
}

/** What a fire wraps: the flammable thing that it is the flames of, or its own shape if it is large enough for that. */
function wrappedBy({ reader }: Frame, id: number, radius: number): { id: number; outline: Outline } | undefined {
  if (!reader.has(id, fire)) return undefined;
  const thing = fuelOfFlames(reader, id);
  const outline = (thing || reader.has(id, shape)) && outlineOf(reader, solidsOf(reader), thing || id);
  return outline && (thing || fireSizeOf(outline) < 2 * radius) ? { id: thing || id, outline } : undefined;
}

export function boxOfBlaze(frame: Frame, { emitter, position, radius, strength, heat, hue, seed }: Blaze): FlameBox {
  const { reader, view } = frame;
  const { weather } = frame.get(surroundings);
  const wrapped = wrappedBy(frame, emitter.cause.id, radius);
  const bed: vec3.Vec3 = [0.72 * radius, 0.05 * radius, 0.72 * radius];
  const outline = wrapped?.outline ?? uprightOutline(vec3.add(vec3.add(position, view.position), [0, bed[1], 0]), bed);
  const fuel = wrapped && wrapped.id !== emitter.cause.id ? reader.view(wrapped.id, flammable) : undefined;
  const halfExtents = vec3.max(outline.halfExtents, vec3.scale(bed, 1e-2));
  // A large fire has more eddies, and not only larger ones.
  const eddy = Math.min(radius, radius ** 0.8) * (wrapped ? 0.8 : 1);
  const lean = leanIn(vec3.subtract(weather.wind, velocityOf(emitter, weather.time)), eddy);
  const vigour = strength * (fuel ? 0.55 + 0.45 * engulfment(fuel) : 1);
  const height = (2.7 * radius * (0.25 + 0.75 * vigour)) / Math.hypot(1, 0.7 * lean[0], 0.7 * lean[1]);
  const center = relative(view, outline.position);
  const bounds = boundsOfOutline({ ...outline, position: center });
  const plume = vec3.scale([lean[0], 1, lean[1]], reachInHeights * height);
  const box = sweptBounds(bounds, plume, 0.6 * eddy);
  const ignition = fuel && pointToWorld(worldPose(reader, wrapped?.id as number), fuel.origin);
  const inWorld = box.map((side, at) => side + view.position[at % 3]);
  const walls = wallsAround(frame, {
    id: wrapped?.id ?? emitter.cause.id,
    outline,
    isSolid: !!wrapped,
    radius,
    box: inWorld,
  });
  return {
    low: [box[0], wrapped ? box[1] : bounds[1] - 0.15 * eddy, box[2]],
    high: [box[3], box[4] - 0.6 * eddy, box[5]],
    stride: Math.max(strideAt(view, vec3.length(center), eddy), vec3.length(halfExtentsOf(box)) / 100),
    // Its own smoke starts in its middle, and is mostly behind it.
    depth: vec3.dot(vec3.addScaled(center, plume, 0.2), view.forward) - 0.7 * radius,
    axes: axesOf(outline.rotation).flat(),
    center,
    top: halfExtentsOf(bounds)[1],
    halfExtents,
    eddy,
    rounding: roundingOf(wrapped ? reader.view(wrapped.id, shape)?.kind : 'cylinder', halfExtents),
    lean,
    origin: ignition ? pointToLocal(outline, ignition) : [0, 0, 0],
    spread: fuel ? spreadOf(fuel, () => outline) : 1e30,
    hue,
    heat,
    grain: [0, 1, 2].map((draw) => 8 * seededRandom(seed, draw)),
    clock: clockAt(emitter.age, eddy),
    height,
    strength: vigour,
    ground: 0,
    walls: walls.map((wall) => planeOf(view, wall)),
  };
}
