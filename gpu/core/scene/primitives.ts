import type { Geometry } from '../../../components/shape/model.ts';

/** A point of an outline that is turned about Y: its radius and height, then those of its normal. */
type OutlinePoint = readonly [number, number, number, number];

/** Gives a point of an outline its texture coordinates, when it has been turned to `x` and `z` by a share of a circle. */
type Unwrap = (point: OutlinePoint, turn: number, x: number, z: number) => readonly [number, number];

/** Each outline runs from bottom to top, and is smooth within itself. With `unwrap`, it has a seam at −Z. */
function lathe(outlines: readonly (readonly OutlinePoint[])[], segments: number, unwrap?: Unwrap): Geometry {
  const [positions, normals, uvs, indices]: number[][] = [[], [], [], []];
  const [around, start] = unwrap ? [segments + 1, 0.25] : [segments, 0];
  for (const outline of outlines) {
    for (const [ring, point] of outline.entries()) {
      const [radius, height, outward, upward] = point;
      const first = positions.length / 3;
      for (let segment = 0; segment < around; segment++) {
        const angle = (2 * Math.PI * ((segment % segments) + start * segments)) / segments;
        const [x, z] = [Math.cos(angle), -Math.sin(angle)];
        positions.push(x * radius, height, z * radius);
        normals.push(x * outward, upward, z * outward);
        uvs.push(...(unwrap?.(point, segment / segments, x * radius, z * radius) ?? []));
        if (ring === 0 || segment === segments) continue;
        const [here, next] = [first + segment, first + ((segment + 1) % around)];
        if (outline[ring - 1][0] > 0) indices.push(here - around, next - around, next);
        if (radius > 0) indices.push(here - around, next, here);
      }
    }
  }
  return {
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    uvs: unwrap && Float32Array.from(uvs),
    indices: Uint32Array.from(indices),
  };
}

/** A capsule of radius 1. A `halfHeight` of 0 gives a sphere. Given a `capShare`, it has texture coordinates, of whose height each cap takes that much. */
export function capsuleGeometry(halfHeight: number, segments: number, capShare?: number): Geometry {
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
  const unwrap: Unwrap = ([, height, , upward], turn) => {
    const fromPole = ((capShare ?? 0) * Math.acos(Math.abs(upward))) / (Math.PI / 2);
    return [turn, height > 0 ? fromPole : 1 - fromPole];
  };
  return lathe(
    [[...below, ...cap.slice(halfHeight > 0 ? 0 : 1)]],
    segments,
    capShare === undefined ? undefined : unwrap,
  );
}

/** A cylinder of radius 1 and half height 1. Given an `endSpan`, it has texture coordinates, of which each end takes that much. */
export function cylinderGeometry(segments: number, endSpan?: readonly number[]): Geometry {
  const face = (
    from: readonly [number, number],
    to: readonly [number, number],
    outward: number,
    upward: number,
  ): OutlinePoint[] => [
    [...from, outward, upward],
    [...to, outward, upward],
  ];
  const unwrap: Unwrap = ([, height, , upward], turn, x, z) =>
    upward === 0 || !endSpan
      ? [turn, (1 - height) / 2]
      : [((1 + x) / 2) * endSpan[0], ((1 + z * upward) / 2) * endSpan[1]];
  return lathe(
    [face([0, -1], [1, -1], 0, -1), face([1, -1], [1, 1], 1, 0), face([1, 1], [0, 1], 0, 1)],
    segments,
    endSpan && unwrap,
  );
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

/** The same with normals, and with a whole texture on each face. It is upright on the sides, and its top is −Z on the lid. */
export function texturedBoxGeometry(): Geometry {
  const { positions, indices } = boxGeometry();
  const [normals, uvs]: number[][] = [[], []];
  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    const [axis, side] = [vertex >> 3, vertex & 4 ? -1 : 1];
    const [x, y, z] = positions.subarray(vertex * 3, vertex * 3 + 3);
    const [rightward, downward] = [
      [-z * side, -y],
      [x, z * side],
      [x * side, -y],
    ][axis];
    normals.push(...[0, 1, 2].map((part) => (part === axis ? side : 0)));
    uvs.push((1 + rightward) / 2, (1 + downward) / 2);
  }
  return { positions, indices, normals: Float32Array.from(normals), uvs: Float32Array.from(uvs) };
}
