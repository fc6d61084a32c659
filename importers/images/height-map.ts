import { type HeightMap, largestTerrain } from '../../components/shape/height-map.ts';
import type { AssetType } from '../../engine/assets/asset.ts';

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
