import { RepriseError } from '../../engine/error.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import { PersistentTexture } from '../core/device/resources.ts';
import { defineChannel } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { type BakedAtlas, bakedFromAtlas } from './baked.ts';
import { bakedAtlas, bakeResult, hasTracedSolids, isBaking } from './feature.ts';
import glossShader from './gloss.wesl';
import gridModule, { atlasWidth } from './grid.wesl';
import inspectShader, { constants as inspectConstants } from './inspect.wesl';
import { gridOf, probeRows } from './layout.ts';
import { probePipelines } from './probes.ts';
import { bounceSettings } from './settings.ts';
import { bareGrid, ProbeSolver } from './solver.ts';
import { fieldPipelines } from './world-field.ts';

const traceReflections = computePipeline(glossShader, 'traceReflections');
const addReflections = computePipeline(glossShader, 'addReflections');
const inspect = computePipeline(inspectShader);

const bytesPerTexel = 8;

const hasProbes = defineChannel('probes', () => false);

/** The baked light that was last shown. */
class BakedTexture extends PersistentTexture {
  #shown: BakedAtlas | undefined;

  constructor(device: GPUDevice) {
    super(device, 'baked light', 'rgba16float');
  }

  show({ device }: Frame, baked: BakedAtlas): GPUTextureView {
    if (baked !== this.#shown) {
      const size = [atlasWidth, probeRows(baked.grid)];
      this.resize(size);
      device.queue.writeTexture(
        { texture: this.texture },
        baked.atlas,
        { bytesPerRow: atlasWidth * bytesPerTexel },
        size,
      );
      this.#shown = baked;
    }
    return this.view;
  }
}

function bake(frame: Frame): void {
  const grid = gridOf(frame);
  if (!grid) throw new RepriseError('the snapshot has no probeGrid, so it has no light to bake');
  const solver = frame.state(ProbeSolver);
  solver.solve(frame, grid, false);
  const read = frame.readBack(solver.probes.atlas.texture, bytesPerTexel);
  frame.set(bakeResult, async () => bakedFromAtlas(grid, new Uint16Array(await read())));
  frame.isComplete = true;
}

/** Provides the light of the probes: solved now, or as it was baked. */
export const solveProbes = definePass({
  name: 'indirect light',
  pipelines: [...fieldPipelines, ...probePipelines],
  run(frame) {
    if (frame.get(isBaking)) return bake(frame);
    const mode = frame.settings(bounceSettings).indirectLight;
    const baked = mode === 'baked' ? frame.get(bakedAtlas) : undefined;
    const grid = mode === 'exact' || mode === 'amortized' ? gridOf(frame) : undefined;
    if (baked) {
      const probeAtlas = frame.state(BakedTexture).show(frame, baked);
      frame.provide(gridModule, { probeGrid: bareGrid(frame, baked.grid), probeAtlas });
    }
    if (grid) frame.state(ProbeSolver).solve(frame, grid, mode === 'amortized');
    frame.set(hasTracedSolids, grid !== undefined);
    frame.set(hasProbes, (grid ?? baked) !== undefined);
  },
});

/** Sharpens the reflections in glossy surfaces, which lighting has left as blurred as the probes are. */
export const reflect = definePass({
  name: 'reflections',
  pipelines: [traceReflections, addReflections],
  when: (frame) => frame.get(hasTracedSolids),
  run(frame) {
    const changes = frame.texture('reflections', 'rgba16float');
    const radianceOut = frame.texture('radiance with reflections', 'rgba16float');
    frame.dispatch(traceReflections, frame.view.size, { radianceOut: changes });
    frame.dispatch(addReflections, frame.view.size, { changes, radianceOut });
    frame.radiance = radianceOut;
  },
});

/** Shows what the setting `indirectView` asks for, in place of the lit solids. */
export const showInspection = definePass({
  name: 'inspection',
  pipelines: [inspect],
  run(frame) {
    const { indirectView } = frame.settings(bounceSettings);
    if (indirectView === 'picture' || (indirectView === 'probes' && !frame.get(hasProbes))) return;
    const radianceOut = frame.texture('inspection', 'rgba16float');
    frame.dispatch(inspect, frame.view.size, {
      inspection: { shown: inspectConstants[`${indirectView}View`] },
      radianceOut,
    });
    frame.radiance = radianceOut;
  },
});
