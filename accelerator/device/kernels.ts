import { sides } from '../../components/flow/edge-scheme.ts';
import { blockSide } from '../../components/flow/planes.ts';
import { program } from '../../components/flow/program.ts';
import { substepStages } from '../../components/flow/substep.ts';
import { type Kernel, Pipelines } from '../../gpu/device/pipelines.ts';
import { flag } from '../../systems/flow/solver/blocks.ts';
import carry from './carry.wesl';
import pace from './pace.wesl';
import { edgeShader, gridShader } from './wgsl.ts';

const { picked, awake, stirred, reshaped, recent, poured, bordering } = flag;

/** A block's flags on the device: the CPU's, and some that say what runs on it next. */
export const gates = {
  ...{ picked, awake, stirred, reshaped, recent, poured, bordering },
  measured: 1 << 8,
  running: 1 << 9,
  pouring: 1 << 10,
  stained: 1 << 11,
};

/** A kernel, and what it has an invocation for. */
export interface Pass {
  readonly kernel: Kernel;
  readonly over: 'cells' | 'blocks' | 'edges' | 'once';
  /** It is left out of a tick in which the CPU has given no block this flag. */
  readonly only?: number;
}

export interface Kernels {
  readonly scatter: Kernel;
  readonly gather: Kernel;
  /** These come before the world's writes, and after them. */
  readonly remember: Pass;
  readonly begin: readonly Pass[];
  readonly substep: readonly Pass[];
  readonly stain: Pass;
}

export async function buildKernels(device: GPUDevice): Promise<Kernels> {
  const { stages } = program;
  const pipelines = new Pipelines(device);
  const onCells = (name: keyof typeof stages, mask: number): Pass => ({
    kernel: pipelines.kernel(gridShader(name, stages[name], mask)),
    over: 'cells',
  });
  const pacing = (entry: string, over: Pass['over']): Pass => ({
    kernel: pipelines.kernel(pace, entry, { ...gates, blockSide }),
    over,
  });
  const kernels: Kernels = {
    scatter: pipelines.kernel(carry, 'scatter'),
    gather: pipelines.kernel(carry, 'gather'),
    remember: onCells('memories', recent),
    begin: [pacing('begin', 'blocks'), { ...onCells('lips', reshaped), only: reshaped }],
    substep: [
      onCells('demands', gates.measured),
      pacing('choose', 'once'),
      pacing('wake', 'blocks'),
      onCells('clears', picked),
      ...substepStages.map(([name, place]): Pass => {
        if (place === 'awake') return onCells(name, gates.running);
        if (place === 'poured') return { ...onCells(name, gates.pouring), only: poured };
        const ofSides = sides.map((side) => stages[`${side}${name}`]);
        return { kernel: pipelines.kernel(edgeShader(name, ofSides, gates.running)), over: 'edges' };
      }),
    ],
    stain: onCells('stains', gates.stained),
  };
  await pipelines.ready();
  return kernels;
}
