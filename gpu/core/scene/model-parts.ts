import { identityMatrix } from '../../../components/rig/matrix.ts';
import { type Geometry, type Model, type ModelPart, modelKey } from '../../../components/shape/model.ts';
import { centerOf, halfExtentsOf } from '../../../engine/geometry/bounds.ts';
import type { MovingPart, Reach } from '../../../queries/animation/reach.ts';
import type { ShapePart } from './shapes.ts';

/** The corners of the quadrilateral that a line is drawn as: two at each end. gpu/animation widens it. */
export const cornersPerLine = 4;

function strokeGeometry({ indices: ends, positions, normals, uvs, moreUvs, colors }: Geometry): Geometry {
  const count = (ends.length / 2) * cornersPerLine;
  const spread = (values: Float32Array): Float32Array => {
    const size = values.length / (positions.length / 3);
    return new Float32Array(count * size).map((_, at) => values[ends[Math.floor(at / size) >> 1] * size + (at % size)]);
  };
  const twoTriangles = [0, 1, 2, 2, 1, 3];
  return {
    indices: new Uint32Array(ends.length * 3).map(
      (_, at) => Math.floor(at / 6) * cornersPerLine + twoTriangles[at % 6],
    ),
    positions: spread(positions),
    normals: normals && spread(normals),
    uvs: uvs && spread(uvs),
    moreUvs: moreUvs?.map(spread),
    colors: colors && spread(colors),
  };
}

/** A model's parts, and then its strokes. Those that move are placed by their entity alone. */
export function modelParts(model: Model, reach: Reach | undefined): ShapePart[] {
  const placed = ({ matrix, material }: Omit<ModelPart, 'geometry'>, moving: MovingPart | undefined) => ({
    source: { model, material },
    matrix: moving ? identityMatrix : matrix,
    movesWithin: moving && { center: centerOf(moving.bounds), halfExtents: halfExtentsOf(moving.bounds) },
  });
  const key = modelKey(model);
  const firstWith = (lines: Geometry): number => model.strokes.findIndex((stroke) => stroke.lines === lines);
  return [
    ...model.parts.map((part, index) => ({
      ...placed(part, reach?.parts[index]),
      meshes: [{ key: `${key} ${part.geometry}`, build: () => model.geometries[part.geometry] }],
    })),
    ...model.strokes.map((stroke, index) => ({
      ...placed(stroke, reach?.strokes[index]),
      meshes: [{ key: `${key} stroke ${firstWith(stroke.lines)}`, build: () => strokeGeometry(stroke.lines) }],
      isStroke: true,
    })),
  ];
}
