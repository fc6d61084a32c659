// The distance between convex sets, by Gilbert, Johnson and Keerthi, "A fast procedure for computing the distance
// between complex objects in three-dimensional space" (1988), and casts by conservative advancement along it.
import { vec3 } from '../math/index.ts';
import type { Convex } from './support.ts';

export interface Separation {
  /** Metres between the surfaces. It is 0 or less if they overlap, but says nothing of how deeply. */
  readonly distance: number;
  /** The nearest point of the second set. */
  readonly point: vec3.Vec3;
  /** From the second towards the first. It is zero where their cores overlap. */
  readonly normal: vec3.Vec3;
}

/** A point of the first core less one of the second, which is `source`, and its weight in the nearest point. */
interface Vertex {
  readonly at: vec3.Vec3;
  readonly source: vec3.ReadonlyVec3;
  readonly weight: number;
}

/** Metres. Distances are found to within this. */
const tolerance = 1e-8;

/** Curved cores are only ever approached; flat ones take fewer than ten. */
const mostIterations = 64;

const blend = (simplex: readonly Vertex[], part: 'at' | 'source'): vec3.Vec3 =>
  simplex.reduce<vec3.Vec3>((sum, vertex) => vec3.addScaled(sum, vertex[part], vertex.weight), [0, 0, 0]);

/** The barycentric coordinates of the origin's projection onto a simplex, times a factor that is not negative. */
function originWeights(simplex: readonly Vertex[]): number[] {
  const [a, b, c, d] = simplex.map(({ at }) => at);
  if (!b) return [1];
  const side = vec3.subtract(b, a);
  if (!c) return [vec3.dot(b, side), -vec3.dot(a, side)];
  const other = vec3.subtract(c, a);
  const normal = vec3.cross(side, other);
  if (!d) {
    const second = vec3.dot(vec3.cross(other, a), normal);
    const third = vec3.dot(vec3.cross(a, side), normal);
    return [vec3.dot(normal, normal) - second - third, second, third];
  }
  const last = vec3.subtract(d, a);
  const volume = vec3.dot(normal, last);
  const [second, third, fourth] = [vec3.cross(other, last), vec3.cross(last, side), normal].map(
    (face) => -vec3.dot(face, a) * Math.sign(volume),
  );
  return [Math.abs(volume) - second - third - fourth, second, third, fourth];
}

/** The face of a simplex that holds its nearest point to the origin, with that point's weights. */
function nearestFace(simplex: readonly Vertex[]): readonly Vertex[] {
  const weights = originWeights(simplex);
  const total = weights.reduce((sum, weight) => sum + weight);
  if (weights.every((weight) => weight > 0))
    return simplex.map(({ at, source }, index) => ({ at, source, weight: weights[index] / total }));
  let [best, least] = [simplex, Infinity];
  for (let index = 0; index < simplex.length; index++) {
    if (weights[index] > 0) continue;
    const face = nearestFace(simplex.toSpliced(index, 1));
    const distance = vec3.length(blend(face, 'at'));
    if (distance < least) [best, least] = [face, distance];
  }
  return best;
}

/** How far apart two sets are, when the first has been moved by `offset`. */
export function separation(a: Convex, b: Convex, offset: vec3.ReadonlyVec3 = [0, 0, 0]): Separation {
  const vertexAlong = (direction: vec3.ReadonlyVec3): Vertex => {
    const source = b.support(direction);
    return { at: vec3.add(vec3.subtract(a.support(vec3.scale(direction, -1)), source), offset), source, weight: 1 };
  };
  let simplex: readonly Vertex[] = [vertexAlong([0, 1, 0])];
  let nearest = simplex[0].at;
  let distance = vec3.length(nearest);
  for (let iteration = 0; iteration < mostIterations && distance > tolerance; iteration++) {
    const vertex = vertexAlong(nearest);
    if (distance - vec3.dot(nearest, vertex.at) / distance <= tolerance) break;
    const face = nearestFace([...simplex, vertex]);
    const point: vec3.Vec3 = face.length === 4 ? [0, 0, 0] : blend(face, 'at');
    if (!(vec3.length(point) < distance)) break;
    [simplex, nearest, distance] = [face, point, vec3.length(point)];
  }
  if (distance <= tolerance) distance = 0;
  const normal: vec3.Vec3 = distance ? vec3.scale(nearest, 1 / distance) : [0, 0, 0];
  const point = vec3.addScaled(blend(simplex, 'source'), normal, b.radius);
  return { distance: distance - a.radius - b.radius, point, normal };
}

export interface Impact extends Omit<Separation, 'distance'> {
  /** The share of the motion after which they meet; 0 if they already do. */
  readonly share: number;
}

/** Metres. A cast stops this far short, where the normal can still be told. */
const standoff = 1e-6;

/** When a set that moves in a straight line first comes within `margin` of another. */
export function firstImpact(a: Convex, b: Convex, motion: vec3.ReadonlyVec3, margin = 0): Impact | undefined {
  let share = 0;
  let last: vec3.Vec3 = [0, 0, 0];
  for (let iteration = 0; iteration < mostIterations && share <= 1; iteration++) {
    const { distance, point, normal } = separation(a, b, vec3.scale(motion, share));
    if (distance - margin <= 2 * standoff) return { share, point, normal: vec3.length(normal) ? normal : last };
    const closing = -vec3.dot(normal, motion);
    if (closing <= 0) return undefined;
    share += (distance - margin - standoff) / closing;
    last = normal;
  }
  return undefined;
}
