import { vec3 } from '../../engine/math/index.ts';
import { isWet } from '../../queries/water/surface.ts';
import { watersOf } from '../../queries/water/waters.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import { ceilPowerOfTwo } from '../core/device/resources.ts';
import { sphereInFrustum } from '../core/frustum.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { groundList } from '../ground/grounds.ts';
import { provideGrounds, terrainUnder } from '../ground/terrains.ts';
import { visibleWater } from '../water/feature.ts';
import emitShader from './emit.wesl';
import emitterModule, { type Emitter as EmitterRecord } from './emitter.wesl';
import { type Emitter, emitterList, hasSprites } from './emitters.ts';
import fireModule from './fire.wesl';
import groupShader from './group-tiles.wesl';
import { constants as kinds } from './kinds.wesl';
import sortShader, { blockSize } from './sort.wesl';
import spriteModule, { Sprite, tileSide } from './sprite.wesl';
import tileModule from './tiles.wesl';

const emit = computePipeline(emitShader);
const sortWithinBlocks = computePipeline(sortShader, 'withinBlocks');
const sortAcrossBlocks = computePipeline(sortShader, 'acrossBlocks');
const groupTiles = computePipeline(groupShader);

/** Sorting costs the square of this, over the block size. Past this, the furthest emitters are left out. */
const mostParticles = 65536;
/** A tile has a word for each group of this many sprites. */
const spritesPerGroup = 32 * 32;
/** The height that stands for no ground and no water. */
const noLevel = -1e9;
const zeros = [0, 0, 0];

function totalOf(emitters: readonly Emitter[]): number {
  return emitters.reduce((sum, { count }) => sum + count, 0);
}

function nearestWithin(budget: number, emitters: Emitter[]): Emitter[] {
  if (totalOf(emitters) <= budget) return emitters;
  let room = budget;
  return emitters
    .sort((a, b) => vec3.length(a.position) - vec3.length(b.position))
    .filter(({ count }) => {
      room -= count;
      return room >= 0;
    });
}

/** The height of the water under a point, relative to the camera. What starts in the water stays in sight there. */
function waterUnder({ view, reader }: Frame, position: vec3.Vec3): number {
  const waters = watersOf(reader);
  const isOverWater = waters.findAt(vec3.add(position, view.position)) && isWet(waters.found);
  const level = isOverWater ? waters.found.height - view.position[1] : noLevel;
  return level < position[1] ? level : noLevel;
}

/** Provides the emitters, the trails of fires, and the terrains that particles land on. */
export function provideEmitters(frame: Frame, emitters: readonly Emitter[]): void {
  const lands = emitters.some(({ ground }) => ground !== undefined);
  const terrains = lands ? frame.get(groundList).filter(({ terrain }) => terrain) : [];
  const knots: number[] = [];
  let [first, terrain, waterLevel, firstKnot] = [0, 0, noLevel, 0];
  let site: vec3.Vec3 | undefined;
  // The emitters of one effect come in a row, and share what is looked up for them.
  const records = emitters.map((emitter, index): EmitterRecord => {
    const { kind, count, position, ground, trail } = emitter;
    if (trail && trail !== emitters[index - 1]?.trail) firstKnot = (knots.push(...trail) - trail.length) / 4;
    if (ground !== undefined && position !== site) {
      site = position;
      terrain = terrainUnder(terrains, vec3.add(position, frame.view.position));
      waterLevel = waterUnder(frame, position);
    }
    first += count;
    return {
      kind: kinds[`${kind}Kind`],
      first: first - count,
      count,
      position,
      size: emitter.size,
      seed: emitter.seed ?? 0,
      age: emitter.age ?? 0,
      duration: emitter.duration ?? 0,
      pace: emitter.pace ?? 0,
      direction: emitter.direction ?? zeros,
      drift: emitter.drift ?? zeros,
      wind: emitter.wind ?? zeros,
      clock: emitter.clock ?? zeros,
      color: emitter.color ?? zeros,
      slope: emitter.slope ?? [0, 0],
      gravity: frame.snapshot.gravity,
      ground: Math.max(ground ?? noLevel, noLevel),
      terrain: ground === undefined ? 0 : terrain,
      waterLevel: ground === undefined || kind === 'spray' ? noLevel : waterLevel,
      firstKnot,
      knotCount: (trail?.length ?? 0) / 4,
    };
  });
  // The list is padded, so that its bind group lasts from frame to frame.
  const trailKnots = new Float32Array(ceilPowerOfTwo(knots.length));
  trailKnots.set(knots);
  frame.provide(emitterModule, { emitters: records });
  frame.provide(fireModule, { trailKnots });
  provideGrounds(frame, terrains);
}

/** Turns emitters into sprites, sorted by depth and listed by tile. */
export const laySprites = definePass({
  name: 'particles',
  pipelines: [emit, sortWithinBlocks, sortAcrossBlocks, groupTiles],
  run(frame) {
    const { view } = frame;
    const overhead = frame.get(visibleWater)?.overhead;
    // From under water, the whole sky is seen in Snell's window.
    const inView = frame
      .get(emitterList)
      .filter(({ position, reach }) => overhead || sphereInFrustum(view.frustum, position, reach));
    const wanted = totalOf(inView);
    const [columns, rows] = view.size.map((pixels) => Math.ceil(pixels / tileSide));
    const mostGroups = Math.floor(frame.device.limits.maxStorageBufferBindingSize / (4 * columns * rows));
    const emitters = nearestWithin(Math.min(mostParticles, mostGroups * spritesPerGroup), inView);
    const count = totalOf(emitters);
    Object.assign(frame.counts, { particles: count, particlesLeftOut: wanted - count });
    if (count === 0) return;

    const words = Math.ceil(count / 32);
    const groups = Math.ceil(count / spritesPerGroup);
    const padded = Math.ceil(count / blockSize) * blockSize;
    const unsorted = frame.buffer('sprites', padded * Sprite.size);
    const blockOrder = frame.buffer('sprite order', padded * 8);
    const sprites = frame.buffer('sorted sprites', count * Sprite.size);
    const tileBits = frame.buffer('sprite tiles', (columns + rows) * words * 4);
    const tileGroups = frame.buffer('sprite groups', columns * rows * groups * 4);
    const spriteList = { count, emitterCount: emitters.length, words, columns, rows, overhead: overhead ?? [0, 0] };
    provideEmitters(frame, emitters);
    frame.provide(spriteModule, { spriteList, sprites });
    frame.provide(tileModule, { tileBits, tileGroups });
    frame.dispatch(emit, [padded], { spritesOut: unsorted });
    frame.dispatch(sortWithinBlocks, [padded], { unsorted, blockOrder, tileBitsOut: tileBits });
    frame.dispatch(sortAcrossBlocks, [padded], { unsorted, blockOrder, tileBitsOut: tileBits, sortedOut: sprites });
    frame.dispatch(groupTiles, [columns, rows, groups], { tileGroupsOut: tileGroups });
    frame.set(hasSprites, true);
  },
});
