import { type Model, partVertex } from '../../components/shape/model.ts';
import type { Shape } from '../../components/shape/shape.ts';
import { cos, sin, vec3 } from '../../engine/math/index.ts';

/** A hull thinner than this share of its length is thickened to it. */
const thinnest = 2e-3;

const tetrahedron = [
  [1, 1, 1],
  [1, -1, -1],
  [-1, 1, -1],
  [-1, -1, 1],
] as const;

/** Points on a tube along Y with round or flat ends. */
function roundPoints(radius: number, halfHeight: number, ends: 'round' | 'flat', sides: number): vec3.Vec3[] {
  const turn = (2 * Math.PI) / sides;
  const points: vec3.Vec3[] = [];
  for (let ring = 0; ring <= (ends === 'round' ? sides / 4 : 0); ring++) {
    const [width, height] = [radius * cos(ring * turn), halfHeight + radius * sin(ring * turn)];
    for (let side = 0; side < (ring === sides / 4 ? 1 : sides); side++) {
      const [x, z] = [width * cos(side * turn), width * sin(side * turn)];
      points.push([x, height, z]);
      if (height > 0) points.push([x, -height, z]);
    }
  }
  return points;
}

/** Points whose hull is a shape's; none for a plane or a terrain. A circle has `sides`, which is a multiple of 4. */
export function outlinePoints({ kind, halfExtents, radius, halfHeight, src }: Shape, sides = 24): vec3.Vec3[] {
  if (kind === 'plane' || kind === 'terrain') return [];
  if (kind === 'box')
    return [1, -1].flatMap((sign) => tetrahedron.map((corner) => vec3.multiply(vec3.scale(corner, sign), halfExtents)));
  if (kind !== 'mesh')
    return roundPoints(radius, kind === 'sphere' ? 0 : halfHeight, kind === 'cylinder' ? 'flat' : 'round', sides);
  const { parts, geometries } = src as Model;
  return parts.flatMap((part) => {
    const geometry = geometries[part.geometry];
    return Array.from(new Set(geometry.indices), (vertex) => partVertex(part, geometry, vertex));
  });
}

/** The same points if they span a volume; a flat set has no hull and no mass, so it is given a little thickness. */
export function withVolume(points: readonly vec3.Vec3[]): readonly vec3.Vec3[] {
  let offsets = points.map((point) => vec3.subtract(point, points[0]));
  const spans = [0, 1, 2].map(() => {
    const longest = offsets.reduce((best, other) => (vec3.dot(other, other) > vec3.dot(best, best) ? other : best));
    const along = vec3.normalize(longest);
    offsets = offsets.map((offset) => vec3.addScaled(offset, along, -vec3.dot(offset, along)));
    return vec3.length(longest);
  });
  const thickness = Math.max(spans[0] * thinnest, 1e-4);
  if (spans[2] >= thickness) return points;
  return points.flatMap((point) => tetrahedron.map((corner) => vec3.addScaled(point, corner, thickness / 2)));
}
