import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { type Burn, burnTileSide, tilesAlong } from './burn-grid.ts';
import { type FuelBed, fuelBedOf } from './fuel-bed.ts';
import { groundBurns } from './ground-burns.ts';

export interface BurntGround {
  readonly bed: FuelBed;
  readonly burn: Burn;
  /** Seconds after its epoch. */
  readonly now: number;
}

/** Every ground that has caught fire, in rising order of id. */
export function burntGroundsOf(reader: Reader<Component>): BurntGround[] {
  return Object.entries(reader.viewResource(groundBurns) ?? {}).flatMap(([id, burn]) => {
    const bed = fuelBedOf(reader, Number(id));
    return bed ? { bed, burn, now: reader.time - burn.epoch } : [];
  });
}

/** The cells along a side of a block, which has one light and one vent of smoke. */
export const blockSide = burnTileSide / 2;

/** A quarter of a tile: the column and the row of its first cell, and the times of the whole tile. */
export interface BurntBlock {
  readonly corner: readonly [number, number];
  readonly tile: Float32Array;
}

const createEnds = (): WeakMap<Float32Array, number> => new WeakMap();

function lastFlameOf(tile: Float32Array): number {
  let last = -Infinity;
  for (let at = 0; at < tile.length; at += 2) if (tile[at]) last = Math.max(last, Math.abs(tile[at + 1]));
  return last;
}

/** The blocks of each tile that is in flames, or was in the last `seconds`. */
export function recentBlocks(reader: Reader<Component>, { burn, now }: BurntGround, seconds: number): BurntBlock[] {
  const ends = reader.cached(createEnds);
  const across = tilesAlong(burn.columns);
  const blocks: BurntBlock[] = [];
  for (let index = 0; index < burn.tiles.length; index++) {
    const tile = burn.tiles[index];
    if (!tile) continue;
    if (!ends.has(tile)) ends.set(tile, lastFlameOf(tile));
    if ((ends.get(tile) as number) + seconds < now) continue;
    const [left, top] = [(index % across) * burnTileSide, Math.floor(index / across) * burnTileSide];
    for (const z of [0, blockSide]) for (const x of [0, blockSide]) blocks.push({ corner: [left + x, top + z], tile });
  }
  return blocks;
}
