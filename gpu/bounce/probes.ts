import { clamp } from '../../engine/math/index.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import gatherShader from './gather.wesl';
import { HeldBuffers, HeldTexture } from './held.ts';
import {
  atlasWidth,
  type Grid,
  lampsAcross,
  mostShadowedLamps,
  planeSide,
  probeCount,
  probeRows,
  rayCount,
} from './layout.ts';
import raysShader from './rays.wesl';
import surveyShader from './survey.wesl';

/** Texels along a side of a map of light: of an earlier bounce, and of the last, which `grid.wesl` also has. */
const earlierSide = 5;
const lightSide = 9;
/** Where in a tile each bounce keeps its light. The last is in the atlas that shading reads, and the rest in another. */
const bounces = [
  ...Array.from({ length: 7 }, (_, index) => ({
    corner: [(index % 5) * earlierSide, Math.floor(index / 5) * 2 * earlierSide],
    side: earlierSide,
    firstKept: index * earlierSide ** 2,
  })),
  { corner: [planeSide, 0], side: lightSide, firstKept: 7 * earlierSide ** 2 },
];
/** `gather.wesl` has the same. */
const keptTexels = 256;
const vectorBytes = 16;

/** The members of `Refresh` in `batch.wesl` that hold for all of its passes. */
export interface Batch {
  readonly firstProbe: number;
  readonly probeCount: number;
  readonly kept: number;
  readonly lampCount: number;
  readonly sampleCount: number;
}

export const passName = 'indirect light';

/** The probes of one grid on the GPU, and the passes that refresh them. */
export class Probes {
  readonly atlas: HeldTexture;
  readonly #earlier: HeldTexture;
  readonly #buffers: HeldBuffers;
  readonly #kernels: Record<'settle' | 'survey' | 'launch' | 'shine' | 'rebound' | 'gather' | 'keep', Kernel>;
  #bindings: Bindings = {};

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#kernels = {
      settle: pipelines.kernel(surveyShader, 'settle'),
      survey: pipelines.kernel(surveyShader, 'survey'),
      launch: pipelines.kernel(raysShader, 'launch'),
      shine: pipelines.kernel(raysShader, 'shine'),
      rebound: pipelines.kernel(raysShader, 'rebound'),
      gather: pipelines.kernel(gatherShader, 'gather'),
      keep: pipelines.kernel(gatherShader, 'keep'),
    };
    this.atlas = new HeldTexture(frame.device, 'probes', 'rgba16float');
    this.#earlier = new HeldTexture(frame.device, 'earlier bounces', 'rgba16float');
    this.#buffers = new HeldBuffers(frame.device);
  }

  /** Makes room for a grid. If any argument has changed, what was held is lost. */
  fit(grid: Grid, lampSide: number): void {
    const probes = probeCount(grid);
    const rays = probes * rayCount;
    this.atlas.fit([atlasWidth, probeRows(grid) + (mostShadowedLamps / lampsAcross) * lampSide]);
    this.#earlier.fit([atlasWidth, probeRows(grid)]);
    const sizes = {
      homes: probes * vectorBytes,
      surfels: rays * raysShader.structs.Surfel.size,
      hits: rays * raysShader.structs.Hit.size,
      rayRadiance: rays * vectorBytes,
      glowWeights: rays * 4,
      keptLight: probes * keptTexels * 2 * vectorBytes,
    };
    const buffers = Object.entries(sizes).map(([name, size]) => [name, this.#buffers.fit(name, size)]);
    this.#bindings = { ...Object.fromEntries(buffers), earlierAtlas: this.#earlier.view, atlasOut: this.atlas.view };
  }

  /** Finds what the probes see. It holds for as long as the solids do. */
  trace(batch: Batch, bindings: Bindings): void {
    const { settle, survey, launch } = this.#kernels;
    this.#run(settle, [batch.probeCount], batch, bindings);
    this.#run(survey, [planeSide ** 2, batch.probeCount], batch, bindings);
    this.#run(launch, [rayCount, batch.probeCount], batch, bindings);
  }

  mapLamps(count: number, side: number, bindings: Bindings): void {
    this.#run(this.#kernels.survey, [side ** 2, count], { ofLamps: true }, bindings);
  }

  /** Each bounce reads only the one before, so a few probes at a time come to the same light as all at once. */
  light(batch: Batch, bindings: Bindings): void {
    const { shine, rebound, gather, keep } = this.#kernels;
    const { probeCount: count } = batch;
    const parts = clamp(2 ** Math.floor(Math.log2(2048 / count)), 1, 16);
    const bytes = count * parts * lightSide ** 2 * gatherShader.structs.Sums.size;
    const partialSums = { buffer: this.frame.scratch.buffer('partial sums', bytes) };
    this.#run(shine, [rayCount, count], batch, bindings);
    for (const bounce of bounces) {
      const isLast = bounce === bounces.at(-1);
      // Until the last bounce, samples of glowing things light the hits and not the probes.
      const values = { ...batch, ...bounce, parts, sampleCount: isLast ? batch.sampleCount : 0 };
      const all = { ...bindings, partialSums, atlasOut: (isLast ? this.atlas : this.#earlier).view };
      this.#run(gather, [bounce.side ** 2 * parts, count], values, all);
      this.#run(keep, [bounce.side ** 2, count], values, all);
      if (!isLast) this.#run(rebound, [rayCount, count], values, all);
    }
  }

  dispose(): void {
    for (const part of [this.atlas, this.#earlier, this.#buffers]) part.dispose();
  }

  #run(kernel: Kernel, size: readonly number[], values: object, bindings: Bindings): void {
    const refresh = this.frame.uploads.struct(raysShader.structs.Refresh, values);
    this.frame.dispatch(passName, kernel, size, this.#bindings, bindings, { refresh });
  }
}
