import { type Terrain, terrainOf, vertexHeight } from '../../components/shape/terrain.ts';
import type { Component } from '../../engine/component.ts';
import { type EntityRef, type Reader, requireEntity } from '../../engine/context.ts';
import { refuseValue } from '../../engine/error.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { type TiledGridData, tileSide } from '../../engine/tiled-grid.ts';

/** A rectangle of a terrain's vertices. */
export interface TerrainTile {
  readonly row: number;
  readonly column: number;
  readonly rows: number;
  readonly columns: number;
}

export interface TerrainHeights {
  readonly rows: number;
  readonly columns: number;
  /** Metres along X and Z, centred on the entity. */
  readonly size: vec3.Vec2;
  /** In the entity's frame, with its `heightScale` and its craters. Rows run along +Z and columns along +X. */
  readonly heights: Float32Array;
  /** The tiles that differ from the earlier result, or with none from the terrain before any crater. */
  readonly changed: readonly TerrainTile[];
  /** What it was read from, in a form of the engine's own. */
  readonly version: object;
}

/** Whether two terrains differ in nothing but their craters and their size. */
export const haveSameGrid = (a: Terrain, b: Terrain): boolean =>
  a.grid.hash === b.grid.hash && a.heightScale === b.heightScale;

/** The tiles in which two sets of craters of one terrain differ. */
export function changedTiles(
  { grid }: Terrain,
  a: TiledGridData | undefined,
  b: TiledGridData | undefined,
): TerrainTile[] {
  const across = Math.ceil(grid.columns / tileSide);
  const changed: TerrainTile[] = [];
  const count = a?.tiles === b?.tiles ? 0 : ((a ?? b)?.tiles.length ?? 0);
  for (let index = 0; index < count; index++) {
    if (a?.tiles[index]?.hash === b?.tiles[index]?.hash) continue;
    const [row, column] = [Math.floor(index / across) * tileSide, (index % across) * tileSide];
    changed.push({
      row,
      column,
      rows: Math.min(tileSide, grid.rows - row),
      columns: Math.min(tileSide, grid.columns - column),
    });
  }
  return changed;
}

/** Writes the heights of a rectangle into rows that are `pitch` apart, from `first` on. */
export function writeHeights(
  terrain: Terrain,
  tile: TerrainTile,
  heights: Float32Array,
  first: number,
  pitch: number,
): void {
  for (let row = 0; row < tile.rows; row++)
    for (let column = 0; column < tile.columns; column++)
      heights[first + row * pitch + column] = vertexHeight(terrain, tile.row + row, tile.column + column);
}

/**
 * A terrain's heights as they have been dug. Given what it returned before, it writes only the tiles that have changed
 * since, into the same array, whichever way time has gone.
 */
export function terrainHeights<C extends Component>(
  source: Reader<C>,
  entity: EntityRef,
  earlier?: TerrainHeights,
): TerrainHeights {
  refuseExtraArguments('terrainHeights', 3, arguments);
  const reader = source as unknown as Reader<Component>;
  const terrain = terrainOf(reader, requireEntity(reader, entity));
  if (!terrain) throw refuseValue(['id'], entity, 'the id or the name of an entity whose shape is a terrain');
  // The array is shared by a line of results, so what it holds is kept with it and not with any one of them.
  const held = earlier?.version as { terrain: Terrain } | undefined;
  if (earlier !== undefined && !held?.terrain) throw refuseValue(['earlier'], earlier, 'what terrainHeights returned');
  const { rows, columns } = terrain.grid;
  const whole = { row: 0, column: 0, rows, columns };
  const kept =
    earlier && held && haveSameGrid(held.terrain, terrain) ? { heights: earlier.heights, version: held } : undefined;
  const { heights, version } = kept ?? { heights: new Float32Array(rows * columns), version: { terrain } };
  const dug = changedTiles(terrain, kept?.version.terrain.dug, terrain.dug);
  if (!kept) writeHeights({ ...terrain, dug: undefined }, whole, heights, 0, columns);
  for (const tile of dug) writeHeights(terrain, tile, heights, tile.row * columns + tile.column, columns);
  version.terrain = terrain;
  return {
    rows,
    columns,
    size: [terrain.size[0], terrain.size[1]],
    heights,
    changed: earlier && !kept ? [whole] : dug,
    version,
  };
}
