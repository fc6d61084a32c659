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
