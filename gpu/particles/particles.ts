import { vec3 } from '../../engine/math/index.ts';
import { isWet } from '../../queries/water/surface.ts';
import { type Waters, watersOf } from '../../queries/water/waters.ts';
import type { Shot } from '../common/shot.ts';
import { sphereInView } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import { writeStructs } from '../device/shader.ts';
import { terrainsIn, terrainUnder, uploadGrounds } from '../ground/terrains.ts';
import emitShader from './emit.wesl';
import { type Emitter, emitterKinds } from './emitters.ts';
import sortShader from './sort.wesl';
import tilesShader from './tiles.wesl';

/** Sorting costs the square of this, over the block size. Past this, the furthest emitters are left out. */
const mostParticles = 65536;
/** sprite.wesl and sort.wesl have the same. */
const tileSide = 8;
const blockSize = 256;
/** Stands in for no ground at all. */
const abyss = -1e9;

/** Lists grow in steps, so that their bind group lasts from frame to frame. */
const roomFor = (length: number): number => 2 ** Math.ceil(Math.log2(Math.max(length, 32)));

function totalOf(emitters: readonly Emitter[]): number {
  return emitters.reduce((sum, { count }) => sum + count, 0);
}

function withinBudget(emitters: Emitter[]): Emitter[] {
  if (totalOf(emitters) <= mostParticles) return emitters;
  let room = mostParticles;
  return emitters
    .sort((a, b) => vec3.length(a.position) - vec3.length(b.position))
    .filter(({ count }) => {
      room -= count;
      return room >= 0;
    });
}

/** Relative to the camera. What starts in the water stays in sight there. */
function waterUnder({ view }: Shot, waters: Waters, position: vec3.Vec3): number {
  const level =
    waters.findAt(vec3.add(position, view.position)) && isWet(waters.found)
      ? waters.found.height - view.position[1]
      : abyss;
  return level < position[1] ? level : abyss;
}

/** Turns emitters into sprites, sorted by depth and listed by tile. */
export class Particles {
  readonly #kernels: Record<'emit' | 'withinBlocks' | 'acrossBlocks' | 'tiles', Kernel>;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#kernels = {
      emit: pipelines.kernel(emitShader),
      tiles: pipelines.kernel(tilesShader),
      withinBlocks: pipelines.kernel(sortShader, 'withinBlocks'),
      acrossBlocks: pipelines.kernel(sortShader, 'acrossBlocks'),
    };
  }

  /** `lighting` holds every kind of light, and the noise. */
  lay(
    shot: Shot,
    all: readonly Emitter[],
    overhead: vec3.Vec2 | undefined,
    lighting: Bindings,
  ): { count: number; bindings: Bindings } {
    const { frame } = this;
    // From under water, the whole sky is seen in Snell's window.
    const isSeen = sphereInView(shot.view);
    const inView = all.filter(({ position, reach }) => overhead || isSeen(position, reach));
    const wanted = totalOf(inView);
    const emitters = withinBudget(inView);
    const count = totalOf(emitters);
    Object.assign(frame.counts, { particles: count, particlesLeftOut: wanted - count });

    const { structs } = emitShader;
    const [columns, rows] = shot.view.size.map((pixels) => Math.ceil(pixels / tileSide));
    const words = Math.ceil(count / 32);
    const padded = Math.ceil(count / blockSize) * blockSize;
    const spriteList = frame.uploads.struct(structs.SpriteList, {
      count,
      emitterCount: emitters.length,
      words,
      columns,
      rows,
      overhead,
    });
    const groups = Math.ceil(words / 32);
    const tileGroups = { buffer: frame.scratch.buffer('sprite groups', columns * rows * groups * 4) };
    const sprites = { buffer: frame.scratch.buffer('sorted sprites', count * structs.Sprite.size) };
    const tileBits = { buffer: frame.scratch.buffer('sprite tiles', (columns + rows) * words * 4) };
    if (count > 0) {
      const unsorted = { buffer: frame.scratch.buffer('sprites', padded * structs.Sprite.size) };
      const blockOrder = { buffer: frame.scratch.buffer('sprite order', padded * 8) };
      const own = {
        spriteList,
        spritesOut: unsorted,
        unsorted,
        blockOrder,
        sortedOut: sprites,
        tileBitsOut: tileBits,
      };
      frame.dispatch('particles', this.#kernels.emit, [padded], lighting, this.#upload(shot, emitters), own);
      for (const step of ['withinBlocks', 'acrossBlocks'] as const)
        frame.dispatch('particles', this.#kernels[step], [padded], lighting, own);
      frame.dispatch('particles', this.#kernels.tiles, [columns, rows, groups], {
        spriteList,
        tileBits,
        tileGroupsOut: tileGroups,
      });
    }
    return { count, bindings: { spriteList, sprites, tileBits, tileGroups } };
  }

  #upload(shot: Shot, emitters: readonly Emitter[]): Bindings {
    const { frame } = this;
    const lands = emitters.some(({ ground }) => ground !== undefined);
    const terrains = lands ? terrainsIn(shot) : [];
    const waters = lands ? watersOf(shot.reader) : undefined;
    const knots: number[] = [];
    let [first, terrain, waterLevel, firstKnot] = [0, 0, abyss, 0];
    let site: vec3.Vec3 | undefined;
    // The emitters of one effect come in a row, and share what is looked up for them.
    const records = emitters.map(({ kind, count, position, ground, trail }, index) => {
      if (trail && trail !== emitters[index - 1]?.trail) firstKnot = (knots.push(...trail) - trail.length) / 4;
      if (waters && ground !== undefined && position !== site) {
        site = position;
        terrain = terrainUnder(terrains, vec3.add(position, shot.view.position));
        waterLevel = waterUnder(shot, waters, position);
      }
      first += count;
      return {
        kind: emitterKinds.indexOf(kind),
        first: first - count,
        gravity: shot.snapshot.gravity,
        ground: Math.max(ground ?? abyss, abyss),
        terrain: ground === undefined ? 0 : terrain,
        waterLevel: ground === undefined || kind === 'spray' ? abyss : waterLevel,
        firstKnot,
        knotCount: (trail?.length ?? 0) / 4,
      };
    });
    const layout = emitShader.structs.Emitter;
    const list = frame.uploads.words((roomFor(emitters.length) * layout.size) / 4);
    writeStructs(layout, emitters, records, list.floats.buffer as ArrayBuffer, list.floats.byteOffset);
    const trails = frame.uploads.words(roomFor(knots.length));
    trails.floats.set(knots);
    return { ...uploadGrounds(frame, shot, terrains), emitters: list.binding, trailKnots: trails.binding };
  }
}
