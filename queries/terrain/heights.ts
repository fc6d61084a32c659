import { scaledHeights } from '../../components/shape/height-map.ts';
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

/** An array of heights, and the terrain that it holds now. */
export interface HeldHeights {
  readonly heights: Float32Array;
  terrain: Terrain;
}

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

/** Brings `earlier` up to date if it differs only by craters, and otherwise starts from the undug terrain. */
export function followHeights(terrain: Terrain, earlier?: HeldHeights): { held: HeldHeights; changed: TerrainTile[] } {
  const { grid, heightScale } = terrain;
  const fits = earlier?.terrain.grid.hash === grid.hash && earlier.terrain.heightScale === heightScale;
  const held = fits ? earlier : { heights: scaledHeights(grid, heightScale), terrain: { ...terrain, dug: undefined } };
  const changed = changedTiles(terrain, held.terrain.dug, terrain.dug);
  for (const tile of changed) {
    for (let row = tile.row; row < tile.row + tile.rows; row++)
      for (let column = tile.column; column < tile.column + tile.columns; column++)
        held.heights[row * grid.columns + column] = vertexHeight(terrain, row, column);
  }
  held.terrain = terrain;
  return { held, changed };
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
  const before = earlier?.version as HeldHeights | undefined;
  if (earlier !== undefined && !before?.terrain)
    throw refuseValue(['earlier'], earlier, 'what terrainHeights returned');
  const isResized = !!before?.terrain.size.some((side, axis) => side !== terrain.size[axis]);
  const { held, changed } = followHeights(terrain, before);
  const { rows, columns } = terrain.grid;
  const isAnother = isResized || (before && held !== before);
  return {
    rows,
    columns,
    size: [terrain.size[0], terrain.size[1]],
    heights: held.heights,
    changed: isAnother ? [{ row: 0, column: 0, rows, columns }] : changed,
    version: held,
  };
}
