import { boundsOverlap, sweptBounds } from '../../engine/geometry/bounds.ts';
import { clipToAll, type Patch, type Polygon, patchOf } from '../../engine/geometry/polygon.ts';
import type { Facet } from '../../engine/geometry/polyhedron.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Side } from './cell.ts';

/** The damage to either piece that breaks a bond between two chunks, and one within a chunk. */
export const cracked = 1;
export const shattered = 4;

/** Where two pieces meet. */
export interface Bond extends Patch {
  readonly first: number;
  readonly second: number;
  /** From the first to the second. The polygons face that way. */
  readonly normal: vec3.Vec3;
  readonly polygons: readonly Polygon[];
  /** The damage that breaks it. */
  strength: number;
}

/** A piece before it has bonds. */
export interface Loose {
  readonly facets: readonly Facet<Side>[];
  readonly sides: readonly Side[];
  readonly bounds: readonly number[];
  readonly volume: number;
  readonly chunk: number;
}

/** A piece under this share of the mean volume never parts from its chief neighbour, since it would be a speck of a body. */
const speckShare = 0.06;

/** m². Pieces that share less than this only meet at an edge. */
const leastArea = 1e-12;

function wholePatch(polygons: readonly Polygon[]): Patch {
  const patches = polygons.map(patchOf);
  const area = patches.reduce((sum, patch) => sum + patch.area, 0);
  let center: vec3.Vec3 = [0, 0, 0];
  for (const patch of patches) center = vec3.addScaled(center, patch.center, patch.area / area);
  return { area, center };
}

/** The bonds of each piece. Two pieces have one if they have sides on one cut that overlap. */
export function bondsAmong(pieces: readonly Loose[]): Bond[][] {
  const byJoint = new Map<number, number[]>();
  for (const [index, { sides }] of pieces.entries())
    for (const { joint } of sides)
      if (joint < 0) (byJoint.get(-joint) ?? byJoint.set(-joint, []).get(-joint))?.push(index);
  const bonds = pieces.map((): Bond[] => []);
  for (const [first, { facets, sides, bounds, chunk }] of pieces.entries()) {
    const near = sweptBounds(bounds, [0, 0, 0], 1e-6);
    for (const side of sides) {
      for (const second of byJoint.get(side.joint) ?? []) {
        const other = pieces[second];
        if (!boundsOverlap(other.bounds, 0, near)) continue;
        const polygons = facets
          .filter(({ plane }) => plane === side)
          .map(({ corners }) => clipToAll(corners, other.sides))
          .filter(({ length }) => length > 0);
        const { area, center } = wholePatch(polygons);
        if (!(area > leastArea)) continue;
        const strength = other.chunk === chunk ? shattered : cracked;
        const bond = { first, second, area, center, normal: side.normal, polygons, strength };
        bonds[first].push(bond);
        bonds[second].push(bond);
      }
    }
  }
  const speck = (speckShare * pieces.reduce((sum, { volume }) => sum + volume, 0)) / pieces.length;
  for (const [index, own] of bonds.entries())
    if (pieces[index].volume < speck && own.length)
      own.reduce((best, bond) => (bond.area > best.area ? bond : best)).strength = Infinity;
  return bonds;
}
