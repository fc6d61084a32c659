import { cos, sin, vec3 } from '../math/index.ts';

/** A hull thinner than this share of its length is thickened to it. */
const thinnest = 2e-3;

export const tetrahedron = [
  [1, 1, 1],
  [1, -1, -1],
  [-1, 1, -1],
  [-1, -1, 1],
] as const;

/** Points on a tube along Y with round or flat ends. */
export function roundPoints(radius: number, halfHeight: number, ends: 'round' | 'flat', sides: number): vec3.Vec3[] {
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
