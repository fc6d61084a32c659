import type { Asset, Grid } from '../../engine/assets/asset.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { readTiled, type TiledGridData } from '../../engine/tiled-grid.ts';
import { excavation } from './excavation.ts';
import { shape, terrainGrid } from './shape.ts';

/** A terrain as it stands, in its own frame. Each cell is two triangles, split from its (−X, +Z) corner to its (+X, −Z) corner. */
export interface Terrain {
  readonly size: vec3.Vec2;
  readonly grid: Asset & Grid;
  readonly heightScale: number;
  readonly dug: TiledGridData | undefined;
}

export function terrainOf(reader: Pick<Reader<Component>, 'view' | 'viewResource'>, id: number): Terrain | undefined {
  const solid = reader.view(id, shape);
  const grid = terrainGrid(solid);
  if (!solid || !grid) return undefined;
  return { size: solid.size, grid, heightScale: solid.heightScale, dug: reader.viewResource(excavation)?.[id] };
}

export function vertexHeight({ grid, heightScale, dug }: Terrain, row: number, column: number): number {
  return grid.values[row * grid.columns + column] * heightScale + (dug ? readTiled(dug, row, column) : 0);
}

/** The height and the normal of the triangle at a point; `undefined` beyond the edge. */
export function terrainSurface(
  terrain: Terrain,
  x: number,
  z: number,
): { height: number; normal: vec3.Vec3 } | undefined {
  const { size, grid } = terrain;
  const [across, down] = [grid.columns - 1, grid.rows - 1];
  const [u, v] = [(x / size[0] + 0.5) * across, (z / size[1] + 0.5) * down];
  if (!(u >= 0 && u <= across && v >= 0 && v <= down)) return undefined;
  const [column, row] = [Math.min(Math.floor(u), across - 1), Math.min(Math.floor(v), down - 1)];
  const far = u - column + (v - row) > 1 ? 1 : 0;
  const riseX = vertexHeight(terrain, row + far, column + 1) - vertexHeight(terrain, row + far, column);
  const riseZ = vertexHeight(terrain, row + 1, column + far) - vertexHeight(terrain, row, column + far);
  return {
    height: vertexHeight(terrain, row + far, column + far) + riseX * (u - column - far) + riseZ * (v - row - far),
    normal: vec3.normalize([(-riseX * across) / size[0], 1, (-riseZ * down) / size[1]]),
  };
}
