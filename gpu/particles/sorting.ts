import { computePipeline } from '../core/device/pipelines.ts';
import type { Frame } from '../core/graph/frame.ts';
import type { TransientBuffer } from '../core/graph/transient.ts';
import type { View } from '../core/view.ts';
import { mirrorScale } from '../effects/screen.wesl';
import tileShader from './group-tiles.wesl';
import layShader from './lay.wesl';
import { Particle } from './records.ts';
import sortShader, { ways } from './sort.wesl';
import spriteModule, { Sprite, tileSide } from './sprite.wesl';
import tileModule, { fewGroups } from './tiles.wesl';

const lay = computePipeline(layShader);
const startSort = computePipeline(sortShader, 'start');
const merge = computePipeline(sortShader, 'merge');
const markTiles = computePipeline(tileShader, 'mark');
const groupTiles = computePipeline(tileShader, 'group');
const blockTiles = computePipeline(tileShader, 'summarize');

export const sortingPipelines = [lay, startSort, merge, markTiles, groupTiles, blockTiles];

/** A tile has a word for each group of this many sprites. */
const spritesPerGroup = 32 * 32;
const entryBytes = 8;
/** A transient buffer may be this much larger than was asked for. */
const rounding = 9 / 8;
/** The most sprites that one dispatch reaches. */
const longestDispatch = 65535 * 64;

function tilesOf({ size }: View, hasMirror: boolean): { columns: number; pictureRows: number; rows: number } {
  const [columns, pictureRows] = size.map((pixels) => Math.ceil(pixels / tileSide));
  return { columns, pictureRows, rows: pictureRows + (hasMirror ? Math.ceil(pictureRows / mirrorScale) : 0) };
}

/** The most particles that the device's buffers have room to sort. */
export function mostSorted({ device, view }: Frame, hasMirror: boolean): number {
  const { columns, rows } = tilesOf(view, hasMirror);
  const tileBytes = (4 * columns * rows * (33 / 32)) / spritesPerGroup + (columns + rows) / 8;
  const bytes = Math.min(device.limits.maxStorageBufferBindingSize, device.limits.maxBufferSize) / rounding;
  const sprites = Math.min(bytes / Math.max(Sprite.size, Particle.size, tileBytes), longestDispatch);
  return Math.floor(sprites / (hasMirror ? 2 : 1)) - spritesPerGroup;
}

/** Lights particles, and provides them as sprites, in order of depth and listed by tile. */
export function sortSprites(frame: Frame, particles: TransientBuffer, particleCount: number, hasMirror: boolean): void {
  const count = particleCount * (hasMirror ? 2 : 1);
  const tiles = tilesOf(frame.view, hasMirror);
  const { columns, rows } = tiles;
  const [words, groups] = [Math.ceil(count / 32), Math.ceil(count / spritesPerGroup)];
  const blocks = groups > fewGroups ? Math.ceil(groups / 32) : 0;
  const [unsortedSprites, sprites] = ['unsorted sprites', 'sprites'].map((label) =>
    frame.buffer(label, count * Sprite.size),
  );
  const markBytes = 4 * (columns + rows) * words;
  const tileWords = frame.zeroedBuffer('sprite tiles', markBytes + 4 * columns * rows * (groups + blocks), markBytes);
  const orders = [frame.buffer('sprite order', count * entryBytes)];
  while (ways ** orders.length < count) orders.push(frame.buffer('sprite order', count * entryBytes));
  const spriteList = { particleCount, count, words, ...tiles };
  frame.provide(spriteModule, { spriteList, sprites, unsortedSprites });
  frame.provide(tileModule, { tileWords });
  frame.dispatch(lay, [count], { particles, spritesOut: unsortedSprites });
  frame.section = 'particle order';
  frame.dispatch(startSort, [count], { mergedOut: orders[0] });
  for (let stage = 1; stage < orders.length; stage++) {
    const bindings = { merging: { width: ways ** stage }, unmerged: orders[stage - 1], mergedOut: orders[stage] };
    frame.dispatch(merge, [count], bindings);
  }
  frame.dispatch(markTiles, [count], {
    spriteOrder: orders[orders.length - 1],
    sortedOut: sprites,
    marksOut: tileWords,
  });
  frame.dispatch(groupTiles, [columns, rows, groups], { tileWordsOut: tileWords });
  if (blocks > 0) frame.dispatch(blockTiles, [columns, rows, blocks], { tileWordsOut: tileWords });
}
