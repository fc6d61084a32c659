import { vec3 } from '../math/index.ts';
import { type HalfSpace, heightOver } from './polygon.ts';

export interface Face extends HalfSpace {
  /** Anticlockwise, seen from outside. */
  readonly corners: readonly [vec3.Vec3, vec3.Vec3, vec3.Vec3];
}

interface Growing extends Face {
  /** The points beyond it that no other face has taken. */
  readonly beyond: vec3.Vec3[];
  farthest: vec3.Vec3;
  reach: number;
}

/** A point is outside a face if it is farther from it than this share of the hull's size. */
const thickness = 1e-7;

function faceOf(a: vec3.Vec3, b: vec3.Vec3, c: vec3.Vec3): Growing {
  const normal = vec3.normalize(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)));
  return { corners: [a, b, c], normal, offset: vec3.dot(normal, a), beyond: [], farthest: a, reach: 0 };
}

function greatest<Item>(items: readonly Item[], measure: (item: Item) => number): Item {
  return items.reduce((best, item) => (measure(item) > measure(best) ? item : best));
}

/**
 * The triangles of the convex hull of points that span a volume, by Quickhull (Barber, Dobkin and Huhdanpaa 1996).
 * The farthest point is always taken next, so a hull that stops at `mostCorners` lacks only the smallest bulges.
 */
export function convexHull(points: readonly vec3.Vec3[], mostCorners: number): Face[] {
  const a = greatest(points, (point) => vec3.distance(point, points[0]));
  const b = greatest(points, (point) => vec3.distance(point, a));
  const c = greatest(points, (point) => vec3.length(vec3.cross(vec3.subtract(point, a), vec3.subtract(b, a))));
  const margin = thickness * vec3.distance(a, b);
  const share = (loose: readonly vec3.Vec3[], among: Growing[]): Growing[] => {
    for (const point of loose) {
      const face = greatest(among, (candidate) => heightOver(candidate, point));
      const height = heightOver(face, point);
      if (height <= margin) continue;
      face.beyond.push(point);
      if (height > face.reach) Object.assign(face, { farthest: point, reach: height });
    }
    return among;
  };
  const base = faceOf(a, b, c);
  const apex = greatest(points, (point) => Math.abs(heightOver(base, point)));
  const [left, right] = heightOver(base, apex) < 0 ? [b, c] : [c, b];
  const sides = [faceOf(left, a, apex), faceOf(right, left, apex), faceOf(a, right, apex)];
  let faces = share(points, [faceOf(a, left, right), ...sides]);
  for (let count = 4; count < mostCorners; count++) {
    const { farthest, reach } = greatest(faces, (face) => face.reach);
    if (reach === 0) break;
    const lit = faces.filter((face) => heightOver(face, farthest) > margin / 2);
    const edges = lit.flatMap(({ corners }) => corners.map((corner, index) => [corner, corners[(index + 1) % 3]]));
    const horizon = edges.filter(([from, to]) => !edges.some((other) => other[0] === to && other[1] === from));
    const cone = horizon.map(([from, to]) => faceOf(from, to, farthest));
    const loose = lit.flatMap((face) => face.beyond);
    faces = [...faces.filter((face) => !lit.includes(face)), ...share(loose, cone)];
  }
  return faces.map(({ corners, normal, offset }) => ({ corners, normal, offset }));
}
