import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { readTiled, type TiledGridData } from '../../engine/tiled-grid.ts';
import { excavation } from './excavation.ts';
import { type HeightMap, heightAt } from './height-map.ts';
import { shape, terrainGrid } from './shape.ts';

/** A terrain as it stands, in its own frame. Each cell is two triangles, split from its (−X, +Z) corner to its (+X, −Z) corner. */
export interface Terrain {
  readonly size: vec3.Vec2;
  readonly grid: HeightMap;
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
  return heightAt(grid, row * grid.columns + column) * heightScale + (dug ? readTiled(dug, row, column) : 0);
}

/** A place, the height there, and how that rises along X and Z. */
export class Incline {
  x = 0;
  z = 0;
  height = 0;
  slopeX = 0;
  slopeZ = 0;
}

/** Writes the plane of the triangle at the place of `out`, or gives false beyond the edge. */
export function terrainTriangle(terrain: Terrain, out: Incline): boolean {
  const { x, z } = out;
  const { size, grid } = terrain;
  const across = grid.columns - 1;
  const down = grid.rows - 1;
  const u = (x / size[0] + 0.5) * across;
  const v = (z / size[1] + 0.5) * down;
  if (!(u >= 0 && u <= across && v >= 0 && v <= down)) return false;
  const column = Math.min(Math.floor(u), across - 1);
  const row = Math.min(Math.floor(v), down - 1);
  const far = u - column + (v - row) > 1 ? 1 : 0;
  const riseX = vertexHeight(terrain, row + far, column + 1) - vertexHeight(terrain, row + far, column);
  const riseZ = vertexHeight(terrain, row + 1, column + far) - vertexHeight(terrain, row, column + far);
  out.height = vertexHeight(terrain, row + far, column + far) + riseX * (u - column - far) + riseZ * (v - row - far);
  out.slopeX = (riseX * across) / size[0];
  out.slopeZ = (riseZ * down) / size[1];
  return true;
}

/** The height and the normal of the triangle at a point; `undefined` beyond the edge. */
export function terrainSurface(
  terrain: Terrain,
  x: number,
  z: number,
): { height: number; normal: vec3.Vec3 } | undefined {
  const found = new Incline();
  found.x = x;
  found.z = z;
  if (!terrainTriangle(terrain, found)) return undefined;
  return { height: found.height, normal: vec3.normalize([-found.slopeX, 1, -found.slopeZ]) };
}
