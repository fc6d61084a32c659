import { clamp } from '../../engine/math/index.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import { PersistentBuffer, PersistentTexture } from '../core/device/resources.ts';
import type { Frame } from '../core/graph/frame.ts';
import type { PointLight } from '../lights/local.wesl';
import batchModule, { GlowSample, type Refresh, rayCount, Surfel } from './batch.wesl';
import gatherShader, { detailTexels, keptTexels, Sums } from './gather.wesl';
import { atlasWidth, lightCorner, lightSide, planeSide, tileWidth } from './grid.wesl';
import { type GridPlacement, probeCount, probeRows } from './layout.ts';
import rayShader, { Hit } from './rays.wesl';
import surveyShader from './survey.wesl';

const relocate = computePipeline(surveyShader, 'relocate');
const mapPlanes = computePipeline(surveyShader, 'mapPlanes');
const traceRays = computePipeline(rayShader, 'traceRays');
const lightHits = computePipeline(rayShader, 'lightHits');
const addBounce = computePipeline(rayShader, 'addBounce');
const gather = computePipeline(gatherShader, 'gather');
const store = computePipeline(gatherShader, 'store');
export const probePipelines = [relocate, mapPlanes, traceRays, lightHits, addBounce, gather, store];

/** The bounces before the last, and the texels along a side of their maps of light, which are coarser. */
const earlierBounces = 7;
const earlierSide = 5;
const mapsAcross = Math.floor(tileWidth / earlierSide);
/** Where in a tile each bounce keeps its light. The last is in the atlas that shading reads, and the rest in another. */
const bounces = [
  ...Array.from({ length: earlierBounces }, (_, index) => ({
    corner: [(index % mapsAcross) * earlierSide, Math.floor(index / mapsAcross) * 2 * earlierSide],
    side: earlierSide,
    firstKept: index * earlierSide ** 2,
  })),
  { corner: lightCorner, side: lightSide, firstKept: earlierBounces * earlierSide ** 2 },
];
const vectorBytes = 16;
/** Each texel's rays are summed in parts until there are about this many sums of one texel at once, or `mostParts`. */
const wantedSums = 2048;
const mostParts = 16;

/** The probes that one frame refreshes, and what lights them. */
export interface ProbeRefresh extends Pick<Refresh, 'firstProbe' | 'kept'> {
  readonly probeCount: number;
  readonly lamps: readonly PointLight[];
  readonly glowSamples: readonly GlowSample[];
}

/** The probes of one grid on the GPU, and the steps that refresh them. */
export class Probes {
  readonly atlas: PersistentTexture;
  readonly #earlier: PersistentTexture;
  readonly #homes: PersistentBuffer;
  readonly #surfels: PersistentBuffer;
  readonly #hits: PersistentBuffer;
  readonly #rayRadiance: PersistentBuffer;
  readonly #glowWeights: PersistentBuffer;
  readonly #keptLight: PersistentBuffer;
  #count = 0;

  constructor(device: GPUDevice) {
    this.atlas = new PersistentTexture(device, 'probes', 'rgba16float');
    this.#earlier = new PersistentTexture(device, 'earlier bounces', 'rgba16float');
    this.#homes = new PersistentBuffer(device, 'probe positions');
    this.#surfels = new PersistentBuffer(device, 'surfels');
    this.#hits = new PersistentBuffer(device, 'probe ray hits');
    this.#rayRadiance = new PersistentBuffer(device, 'probe ray radiance');
    this.#glowWeights = new PersistentBuffer(device, 'glow weights');
    this.#keptLight = new PersistentBuffer(device, 'kept light');
  }

  /** Makes room for a grid. If it has changed, what was held is lost. */
  resize(grid: GridPlacement): void {
    this.#count = probeCount(grid);
    this.atlas.resize([atlasWidth, probeRows(grid)]);
    this.#earlier.resize([atlasWidth, probeRows(grid)]);
  }

  /** Finds what the probes see. It holds for as long as the solids do. */
  trace(frame: Frame, refresh: ProbeRefresh): void {
    const { probeCount: count } = refresh;
    const { homes, hits } = this.#start(frame, refresh)();
    frame.dispatch(relocate, [count], { homes });
    frame.dispatch(mapPlanes, [planeSide ** 2, count], { homes, atlasOut: this.atlas.view });
    frame.dispatch(traceRays, [rayCount, count], { hits });
  }

  /** Each bounce reads only the one before, so a few probes at a time come to the same light as all at once. */
  light(frame: Frame, refresh: ProbeRefresh): void {
    const { probeCount: count, lamps, glowSamples } = refresh;
    const parts = clamp(2 ** Math.floor(Math.log2(wantedSums / count)), 1, mostParts);
    const partialSums = frame.buffer('partial sums', count * parts * (lightSide ** 2 + 2 * detailTexels) * Sums.size);
    const keptLight = this.#keptLight.reserve(this.#count * keptTexels * 2 * vectorBytes);
    const provideStep = this.#start(frame, refresh);
    const { hits } = provideStep();
    frame.dispatch(lightHits, [rayCount, count], { hits, lamps });
    for (const bounce of bounces) {
      const isLast = bounce === bounces.at(-1);
      // Until the last bounce, samples of glowing things light the hits and not the probes.
      provideStep({ ...bounce, parts, sampleCount: isLast ? glowSamples.length : 0 });
      const atlasOut = (isLast ? this.atlas : this.#earlier).view;
      const details = isLast ? detailTexels : 0;
      frame.dispatch(gather, [(bounce.side ** 2 + 2 * details) * parts, count], { partialSums });
      frame.dispatch(store, [bounce.side ** 2 + details, count], { partialSums, keptLight, atlasOut });
      if (!isLast) frame.dispatch(addBounce, [rayCount, count], { hits, earlierAtlas: this.#earlier.view });
    }
  }

  dispose(): void {
    const buffers = [this.#homes, this.#surfels, this.#hits, this.#rayRadiance, this.#glowWeights, this.#keptLight];
    for (const part of [this.atlas, this.#earlier, ...buffers]) part.dispose();
  }

  /** Gives a call that provides batch.wesl for one step, with what differs for that step, and returns the other buffers. */
  #start(frame: Frame, { firstProbe, probeCount: count, kept, lamps, glowSamples }: ProbeRefresh) {
    const rays = this.#count * rayCount;
    const shared = {
      surfels: this.#surfels.reserve(rays * Surfel.size),
      rayRadiance: this.#rayRadiance.reserve(rays * vectorBytes),
      glowWeights: this.#glowWeights.reserve(rays * 4),
      glowSamples: frame.upload(GlowSample, glowSamples),
    };
    const refresh: Refresh = {
      firstProbe,
      probeCount: count,
      kept,
      lampCount: lamps.length,
      sampleCount: glowSamples.length,
      corner: [0, 0],
      side: 0,
      parts: 0,
      firstKept: 0,
    };
    return (own: Partial<Refresh> = {}) => {
      frame.provide(batchModule, { ...shared, refresh: { ...refresh, ...own } });
      return { homes: this.#homes.reserve(this.#count * vectorBytes), hits: this.#hits.reserve(rays * Hit.size) };
    };
  }
}
