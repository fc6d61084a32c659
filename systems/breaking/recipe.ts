import { type Breakable, breakable } from '../../components/breakable.ts';
import type { Model } from '../../components/shape/model.ts';
import { mostPieces } from '../../components/shape/pieces.ts';
import { breakableKinds, type Shape, shape } from '../../components/shape/shape.ts';
import { substances } from '../../components/shape/substances.ts';
import { transform } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import { refuseValue } from '../../engine/error.ts';
import { vec3 } from '../../engine/math/index.ts';
import { pieceSides, type Recipe } from '../../queries/breakable/cutting.ts';
import { pieceCounts } from '../../queries/breakable/sites.ts';
import { meshFormOf } from '../../queries/models/mesh-form.ts';

/** With no `pieceSize`, a solid is at least this many pieces long, and is cut into no more than `usualMost`. */
const fewestAlong = 3;
const usualMost = 2000;

/** In metres. */
function sidesOf({ kind, halfExtents, radius, halfHeight, src }: Shape, scale: vec3.ReadonlyVec3): vec3.Vec3 {
  let sides = vec3.scale(kind === 'box' ? halfExtents : [radius, halfHeight, radius], 2);
  if (kind === 'mesh') {
    const { min, max } = meshFormOf(src as Model);
    sides = vec3.subtract(max, min);
  }
  return vec3.multiply(sides, scale).map(Math.abs) as vec3.Vec3;
}

function countOf(material: Recipe['material'], size: number, sides: vec3.Vec3): number {
  const [x, y, z] = pieceCounts({ sides, size: pieceSides({ material, size }, sides) });
  return x * y * z;
}

/** How an unbroken solid is cut, under the scale that it has in the world. */
export function recipeOf(solid: Shape, { material, pieceSize, seed }: Breakable, scale: vec3.ReadonlyVec3): Recipe {
  const sides = sidesOf(solid, scale);
  let size = pieceSize ?? Math.min(substances[material].pieceSize, Math.max(...sides) / fewestAlong);
  // Only the scale of a parent can take a given size past its limit here.
  while (countOf(material, size, sides) > (pieceSize ? mostPieces : usualMost)) size *= 1.125;
  return { material, size, seed, scale: scale.map(Math.abs) as vec3.Vec3 };
}

export const checkBreakable: NonNullable<Component['checkEntity']> = (view) => {
  const [solid, { material, pieceSize }] = [view(shape), view(breakable) as Breakable];
  if (!solid || !breakableKinds.includes(solid.kind))
    throw refuseValue(['shape', 'kind'], solid?.kind, '"box", "cylinder" or "mesh" on an entity that is breakable');
  if (solid.pieces) return;
  if (solid.kind === 'mesh' && !meshFormOf(solid.src as Model).isClosed)
    throw refuseValue(['shape', 'src'], 'a mesh with open edges', 'a closed mesh on an entity that is breakable');
  const count = pieceSize ? countOf(material, pieceSize, sidesOf(solid, view(transform)?.scale ?? [1, 1, 1])) : 0;
  if (count > mostPieces)
    throw refuseValue(
      ['breakable', 'pieceSize'],
      pieceSize,
      `larger, since this would make ${count} pieces and a solid can have ${mostPieces}`,
    );
};
