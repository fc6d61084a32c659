import type { Geometry } from '../../../components/shape/model.ts';

/** A point of an outline that is turned about Y: its radius and height, then those of its normal. */
type OutlinePoint = readonly [number, number, number, number];

/** Each outline runs from bottom to top, and is smooth within itself. */
function lathe(outlines: readonly (readonly OutlinePoint[])[], segments: number): Geometry {
  const [positions, normals, indices]: number[][] = [[], [], []];
  for (const outline of outlines) {
    for (const [ring, [radius, height, outward, upward]] of outline.entries()) {
      const first = positions.length / 3;
      for (let segment = 0; segment < segments; segment++) {
        const [x, z] = [Math.cos((2 * Math.PI * segment) / segments), -Math.sin((2 * Math.PI * segment) / segments)];
        positions.push(x * radius, height, z * radius);
        normals.push(x * outward, upward, z * outward);
        if (ring === 0) continue;
        const [here, next] = [first + segment, first + ((segment + 1) % segments)];
        if (outline[ring - 1][0] > 0) indices.push(here - segments, next - segments, next);
        if (radius > 0) indices.push(here - segments, next, here);
      }
    }
  }
  return {
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    indices: Uint32Array.from(indices),
  };
}

/** A capsule of radius 1. A `halfHeight` of 0 gives a sphere. */
export function capsuleGeometry(halfHeight: number, segments: number): Geometry {
  const rings = segments / 4;
  const cap = Array.from({ length: rings + 1 }, (_, ring): OutlinePoint => {
    const [outward, upward] = [
      ring === rings ? 0 : Math.cos((ring / rings) * (Math.PI / 2)),
      Math.sin((ring / rings) * (Math.PI / 2)),
    ];
    return [outward, upward + halfHeight, outward, upward];
  });
  const below = cap
    .map(([radius, height, outward, upward]): OutlinePoint => [radius, -height, outward, -upward])
    .reverse();
  return lathe([[...below, ...cap.slice(halfHeight > 0 ? 0 : 1)]], segments);
}

/** A cylinder of radius 1 and half height 1. */
export function cylinderGeometry(segments: number): Geometry {
  const face = (
    from: readonly [number, number],
    to: readonly [number, number],
    outward: number,
    upward: number,
  ): OutlinePoint[] => [
    [...from, outward, upward],
    [...to, outward, upward],
  ];
  return lathe([face([0, -1], [1, -1], 0, -1), face([1, -1], [1, 1], 1, 0), face([1, 1], [0, 1], 0, 1)], segments);
}

/** Rings that grow out to 200 km, so that no triangle is much larger than its distance from the centre. */
export function planeGeometry(): Geometry {
  const radii = [...Array.from({ length: 9 }, (_, ring) => 2e5 / 4 ** ring), 0];
  return lathe([radii.map((radius) => [radius, 0, 0, 1])], 8);
}

/** A box from −1 to 1, with each face cut into `cuts` squares a side. It has no normals, and so is shaded flat. */
export function boxGeometry(cuts = 1): Geometry {
  const [positions, indices]: number[][] = [[], []];
  for (let face = 0; face < 6; face++) {
    const [axis, side] = [face >> 1, face & 1 ? -1 : 1];
    for (let row = 0; row <= cuts; row++) {
      for (let column = 0; column <= cuts; column++) {
        const here = positions.length / 3;
        const point = [side, ((2 * column) / cuts - 1) * side, (2 * row) / cuts - 1];
        positions.push(...[0, 1, 2].map((part) => point[(part + 3 - axis) % 3]));
        if (row > 0 && column > 0)
          indices.push(here - cuts - 2, here - cuts - 1, here, here - cuts - 2, here, here - 1);
      }
    }
  }
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}
