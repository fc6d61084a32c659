import { terrainGrid } from '../../../components/shape/shape.ts';
import type { Terrain } from '../../../components/shape/terrain.ts';
import { TerrainForm } from '../terrain-form.ts';
import type { ShapeKind } from './kind.ts';

export const terrain: ShapeKind = {
  key: (shape) => `terrain ${terrainGrid(shape)?.hash} ${shape.size} ${shape.heightScale}`,
  form(shape) {
    const { size, heightScale } = shape;
    return new TerrainForm({ size, heightScale, grid: terrainGrid(shape) as Terrain['grid'], dug: undefined });
  },
  outline: () => [],
  isLandscape: true,
};
