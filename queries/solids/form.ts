import type { Model } from '../../components/shape/model.ts';
import { type Shape, terrainGrid } from '../../components/shape/shape.ts';
import type { Terrain } from '../../components/shape/terrain.ts';
import { BoxForm, PlaneForm, RoundForm } from '../../engine/geometry/convex.ts';
import type { Form } from '../../engine/geometry/ray.ts';
import { MeshForm } from './mesh-form.ts';
import { TerrainForm } from './terrain-form.ts';

/** Equal for two shapes exactly when they have the same geometry, craters aside. */
export function formKey(solid: Shape): string {
  const { kind } = solid;
  if (kind === 'plane') return kind;
  if (kind === 'box') return `${kind} ${solid.halfExtents}`;
  if (kind === 'mesh') return `${kind} ${solid.src?.hash}`;
  if (kind === 'terrain') return `${kind} ${terrainGrid(solid)?.hash} ${solid.size} ${solid.heightScale}`;
  return `${kind} ${solid.radius} ${kind === 'sphere' ? 0 : solid.halfHeight}`;
}

export function makeForm(solid: Shape): Form {
  const { radius, halfHeight, size, heightScale } = solid;
  switch (solid.kind) {
    case 'plane':
      return new PlaneForm();
    case 'box':
      return new BoxForm(solid.halfExtents);
    case 'sphere':
      return new RoundForm(radius, 0, 'round');
    case 'capsule':
      return new RoundForm(radius, halfHeight, 'round');
    case 'cylinder':
      return new RoundForm(radius, halfHeight, 'flat');
    case 'mesh':
      return new MeshForm(solid.src as Model);
    case 'terrain':
      return new TerrainForm({ size, heightScale, grid: terrainGrid(solid) as Terrain['grid'], dug: undefined });
  }
}
