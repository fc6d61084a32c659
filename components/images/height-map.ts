import type { Asset, AssetType, Grid } from '../../engine/assets/asset.ts';

/** Vertices along a side of a terrain. */
export const largestTerrain = 1025;

/** A PNG's first channel, from 0 to 1. The top row is the terrain's −Z edge. */
export interface HeightMap extends Asset, Grid {
  readonly type: 'height map';
}

export const heightMapType: AssetType<HeightMap> = {
  type: 'height map',
  extensions: ['.png'],
  async decode(bytes) {
    const { readPng } = await import('./decode.ts');
    const { width, height, channels, white, data } = readPng(bytes, largestTerrain);
    if (width < 2 || height < 2)
      throw new Error(`the image is ${width} × ${height}; a height map needs at least 2 a side`);
    const values = Float64Array.from({ length: width * height }, (_, pixel) => data[pixel * channels] / white);
    return { rows: height, columns: width, values };
  },
};
