import { isWet } from '../../components/water/sheet.ts';
import { watersOf } from '../../components/water/waters.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { sphereOnScreen } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import { TerrainHeights, terrainsIn, terrainUnder } from '../ground/terrains.ts';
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
function waterUnder({ reader, view }: Shot, position: vec3.Vec3): number {
  const waters = watersOf(reader);
  const level =
    waters.findAt(vec3.add(position, view.position)) && isWet(waters.found)
      ? waters.found.height - view.position[1]
      : abyss;
  return level < position[1] ? level : abyss;
}

/** Turns emitters into sprites, sorted by depth and listed by tile. */
export class Particles {
  readonly #kernels: Record<'emit' | 'withinBlocks' | 'acrossBlocks' | 'tiles', Kernel>;
  readonly #heights = new TerrainHeights();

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
    const inView = overhead
      ? [...all]
      : all.filter(({ position, reach }) => sphereOnScreen(shot.view, position, reach));
    const wanted = totalOf(inView);
    const emitters = withinBudget(inView);
    const count = totalOf(emitters);
    Object.assign(frame.counts, { particles: count, particlesLeftOut: wanted - count });

    const { structs } = emitShader;
    const [columns, rows] = shot.view.size.map((pixels) => Math.ceil(pixels / tileSide));
    const words = Math.ceil(count / 32);
    const padded = Math.ceil(count / blockSize) * blockSize;
    const spriteList = frame.uploads.struct(structs.SpriteList, { count, words, columns, rows, overhead });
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

  dispose(): void {
    this.#heights.dispose();
  }

  #upload(shot: Shot, emitters: readonly Emitter[]): Bindings {
    const { frame } = this;
    const terrains = emitters.some(({ ground }) => ground !== undefined) ? terrainsIn(shot) : [];
    const knots: number[] = [];
    const firstKnots = new Map<Emitter['trail'], number>([[undefined, 0]]);
    let first = 0;
    const records = emitters.map((emitter) => {
      const { kind, count, position, ground, trail } = emitter;
      if (trail && !firstKnots.has(trail)) firstKnots.set(trail, (knots.push(...trail) - trail.length) / 4);
      first += count;
      return {
        kind: emitterKinds.indexOf(kind),
        first: first - count,
        gravity: shot.snapshot.gravity,
        ground: Math.max(ground ?? abyss, abyss),
        terrain: ground === undefined ? 0 : terrainUnder(terrains, vec3.add(position, shot.view.position)),
        waterLevel: ground === undefined || kind === 'spray' ? abyss : waterUnder(shot, position),
        firstKnot: firstKnots.get(trail),
        knotCount: (trail?.length ?? 0) / 4,
      };
    });
    return {
      ...this.#heights.upload(frame, shot, terrains),
      emitters: frame.uploads.structs(emitShader.structs.Emitter, emitters, records),
      trailKnots: frame.uploads.array(Float32Array.from(knots)),
    };
  }
}
