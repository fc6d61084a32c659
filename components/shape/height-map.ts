import type { GridAsset } from '../../engine/assets/asset.ts';
import type { ImageAsset } from '../image.ts';

/** Vertices along a side of a terrain that is read from a file. */
export const largestTerrain = 4097;
/** The same, for one whose heights are written into its component. */
export const largestWrittenTerrain = 1025;

/** A grid of numbers, or an image whose first channel runs from 0 to 1. The first row is the terrain's −Z edge. */
export type HeightMap = GridAsset | ImageAsset;

/** The height of a vertex, counted along the rows, before any scale. */
export function heightAt(map: HeightMap, vertex: number): number {
  return map.type === 'grid' ? map.values[vertex] : map.samples[vertex * map.channels] / map.white;
}

/** `heightAt` every vertex, times `scale`. Adding 0 turns −0 into 0, as a crater's offset does. */
export function scaledHeights(map: HeightMap, scale: number): Float32Array {
  if (map.type === 'grid') return Float32Array.from(map.values, (height) => height * scale + 0);
  const { samples, channels, white } = map;
  const ofSample = new Float32Array(white + 1).map((_, sample) => (sample / white) * scale + 0);
  const heights = new Float32Array(map.rows * map.columns);
  for (let vertex = 0; vertex < heights.length; vertex++) heights[vertex] = ofSample[samples[vertex * channels]];
  return heights;
}
