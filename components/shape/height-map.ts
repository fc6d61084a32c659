import type { Asset, Grid } from '../../engine/assets/asset.ts';

/** Vertices along a side of a terrain. */
export const largestTerrain = 1025;

/** A PNG's first channel, from 0 to 1. The top row is the terrain's −Z edge. */
export interface HeightMap extends Asset, Grid {
  readonly type: 'height map';
}
