import { RepriseError } from '../../engine/error.ts';
import type { Shot } from '../common/shot.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import { readBack } from '../device/read-back.ts';
import type { PointLight } from '../lighting/local.ts';
import { atlasFromBaked, type BakedLight, bakedFromAtlas } from './baked.ts';
import glossShader from './gloss.wesl';
import { HeldTexture } from './held.ts';
import inspectShader from './inspect.wesl';
import { atlasWidth, type Grid, gridOf, probeRows } from './layout.ts';
import { bounceViews } from './settings.ts';
import { gridValues, Solver } from './solver.ts';

const bytesPerTexel = 8;

/** Indirect light from a snapshot's `probeGrid`, or from light that was baked. */
export class Bounce {
  readonly #solver: Solver;
  readonly #reflect: Kernel;
  readonly #polish: Kernel;
  readonly #inspect: Kernel;
  readonly #bakedAtlas: HeldTexture;
  #bakedGrid: Grid | undefined;
  /** What the last `solve` was given, and whether it found probes. */
  #latest = { lights: [] as readonly PointLight[], direct: {} as Bindings, isLit: false };

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#solver = new Solver(pipelines, frame);
    this.#reflect = pipelines.kernel(glossShader, 'follow');
    this.#polish = pipelines.kernel(glossShader, 'polish');
    this.#inspect = pipelines.kernel(inspectShader);
    this.#bakedAtlas = new HeldTexture(frame.device, 'baked light', 'rgba16float');
  }

  /** The bindings that `lookup.wesl` reads. */
  solve(shot: Shot, lights: readonly PointLight[], direct: Bindings): Bindings {
    const mode = shot.settings.indirectLight;
    const grid = mode === 'baked' ? this.#bakedGrid : mode === 'off' ? undefined : gridOf(shot);
    this.#latest = { lights, direct, isLit: grid !== undefined };
    if (grid && mode !== 'baked') return this.#solver.solve(shot, grid, lights, direct, mode === 'amortized');
    return {
      ...this.#solver.field.bindings,
      probeAtlas: this.#bakedAtlas.view,
      probeGrid: this.frame.uploads.struct(inspectShader.structs.ProbeGrid, grid ? gridValues(shot, grid) : {}),
    };
  }

  /** The lit opaque picture, with sharp reflections, or the view that the settings ask for. */
  finish({ view: { size }, settings }: Shot, radiance: GPUTextureView, bindings: Bindings): GPUTextureView {
    const { frame } = this;
    const { indirectView, indirectLight } = settings;
    const { isLit } = this.#latest;
    const target = (label: string): GPUTextureView => frame.scratch.target(label, { format: 'rgba16float', size }).view;
    let picture = radiance;
    if (isLit && indirectLight !== 'baked') {
      const [changes, radianceOut] = [target('reflections'), target('reflected')];
      frame.dispatch('reflections', this.#reflect, size, bindings, { sceneRadiance: radiance, radianceOut: changes });
      frame.dispatch('reflections', this.#polish, size, bindings, { sceneRadiance: radiance, changes, radianceOut });
      picture = radianceOut;
    }
    if (indirectView === 'picture' || (indirectView === 'probes' && !isLit)) return picture;
    const radianceOut = target('inspection');
    const inspection = frame.uploads.struct(inspectShader.structs.Inspection, {
      shown: bounceViews.indexOf(indirectView),
    });
    frame.dispatch('inspection', this.#inspect, size, bindings, { inspection, litPicture: picture, radianceOut });
    return radianceOut;
  }

  /** After `solve`, in a frame whose passes read no probes or solids. Call the result once the frame is submitted. */
  bake(shot: Shot): () => Promise<BakedLight> {
    const grid = gridOf(shot);
    if (!grid) throw new RepriseError('the snapshot has no probeGrid, so it has no light to bake');
    this.#solver.solve(shot, grid, this.#latest.lights, this.#latest.direct, false);
    const read = readBack(this.frame, this.#solver.probes.atlas.texture, bytesPerTexel);
    return async () => bakedFromAtlas(grid, new Uint16Array(await read()));
  }

  /** The light that the `baked` mode shows; with none, it shows the sky's alone. */
  use(data: BakedLight | undefined): void {
    const { grid, atlas } = data === undefined ? {} : atlasFromBaked(data);
    this.#bakedGrid = grid;
    const size = grid ? [atlasWidth, probeRows(grid)] : [1, 1];
    this.#bakedAtlas.fit(size);
    const { texture } = this.#bakedAtlas;
    if (atlas)
      this.frame.device.queue.writeTexture({ texture }, atlas, { bytesPerRow: atlasWidth * bytesPerTexel }, size);
  }

  dispose(): void {
    this.#solver.dispose();
    this.#bakedAtlas.dispose();
  }
}
