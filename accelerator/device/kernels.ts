import { sides } from '../../components/flow/edge-scheme.ts';
import { flowStages, type StageName, substepStages } from '../../components/flow/substep.ts';
import { type BuiltPipeline, PipelineCache } from '../../gpu/core/device/pipeline-cache.ts';
import { type ComputePipeline, computePipeline } from '../../gpu/core/device/pipelines.ts';
import { flag } from '../../systems/flow/solver/blocks.ts';
import schedule from './schedule.wesl';
import { edgeShader, gridShader } from './stage-shaders.ts';
import transfer from './transfer.wesl';

const { unsaved: _, ...sharedFlags } = flag;

/** A block's flags on the device: the CPU's, and four that say which stages run on it next. */
export const deviceFlag = {
  ...sharedFlags,
  toMeasure: 1 << 8,
  toStep: 1 << 9,
  toPour: 1 << 10,
  toFinish: 1 << 11,
};

/** `built` is there once `buildKernels` has resolved. */
export interface Kernel extends ComputePipeline {
  built?: BuiltPipeline;
}

/** A kernel, and what it has an invocation for. */
export interface GridPass {
  readonly kernel: Kernel;
  readonly over: 'cells' | 'blocks' | 'edges' | 'once';
  /** It is left out of a tick in which the CPU has given no block this flag. */
  readonly only?: number;
}

export interface FlowKernels {
  readonly applyPatch: Kernel;
  readonly packBlocks: Kernel;
  readonly packTiles: Kernel;
  readonly updateBaseline: GridPass;
  /** A tick runs these in order, with `substep` many times. The world's edits are applied after `beforeEdits`. */
  readonly beforeEdits: GridPass;
  readonly afterEdits: readonly GridPass[];
  readonly substep: readonly GridPass[];
  readonly finish: GridPass;
}

/** No pipeline is given an override: the entry points use different values, and Safari refuses one that goes unused. */
export async function buildKernels(device: GPUDevice): Promise<FlowKernels> {
  const all: Kernel[] = [];
  const listed = (kernel: Kernel): Kernel => all[all.push(kernel) - 1];
  const onCells = (name: StageName, mask: number): GridPass => ({
    kernel: listed(computePipeline(gridShader(name, flowStages[name], mask))),
    over: 'cells',
  });
  const scheduling = (entry: keyof typeof schedule.entries, over: GridPass['over']): GridPass => ({
    kernel: listed(computePipeline(schedule, entry)),
    over,
  });
  const kernels: FlowKernels = {
    applyPatch: listed(computePipeline(transfer, 'applyPatch')),
    packBlocks: listed(computePipeline(transfer, 'packBlocks')),
    packTiles: listed(computePipeline(transfer, 'packTiles')),
    updateBaseline: { kernel: listed(computePipeline(transfer, 'updateBaseline')), over: 'cells' },
    beforeEdits: onCells('previousDepths', flag.recent),
    afterEdits: [scheduling('begin', 'blocks'), { ...onCells('lips', flag.bedChanged), only: flag.bedChanged }],
    substep: [
      onCells('demands', deviceFlag.toMeasure),
      scheduling('choose', 'once'),
      scheduling('wake', 'blocks'),
      onCells('clears', flag.selected),
      ...substepStages.map(([name, place]): GridPass => {
        if (place === 'awake') return onCells(name, deviceFlag.toStep);
        if (place === 'sources') return { ...onCells(name, deviceFlag.toPour), only: flag.hasSource };
        const ofSides = sides.map((side) => flowStages[`${side}${name}`]);
        return { kernel: listed(computePipeline(edgeShader(name, ofSides, deviceFlag.toStep))), over: 'edges' };
      }),
    ],
    finish: onCells('wetness', deviceFlag.toFinish),
  };
  const built = await new PipelineCache(device).build(all);
  for (const kernel of all) kernel.built = built.get(kernel);
  return kernels;
}
