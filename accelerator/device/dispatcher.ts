import { sides } from '../../components/flow/edge-scheme.ts';
import type { GridLayout } from '../../systems/flow/solver/layout.ts';
import type { GridBuffers } from './buffers.ts';
import type { GridPass, Kernel } from './kernels.ts';

/** Workgroups in a row of a long list; 65,535 are allowed. */
const listWidth = 4096;

/** Records a grid's kernels in one compute pass. */
export class Dispatcher {
  readonly #pass: GPUComputePassEncoder;

  constructor(
    encoder: GPUCommandEncoder,
    private readonly buffers: GridBuffers,
    private readonly layout: GridLayout,
  ) {
    this.#pass = encoder.beginComputePass({ label: 'flow' });
  }

  run({ kernel, over }: GridPass): void {
    const { size, blocksAcross, blocksDown } = this.layout;
    if (over === 'cells') this.#runInvocations(kernel, size.columns + 1, size.rows + 1);
    else if (over === 'blocks') this.#runInvocations(kernel, blocksAcross, blocksDown);
    else if (over === 'edges') this.#runInvocations(kernel, Math.max(size.columns, size.rows), sides.length);
    else this.runGroups(kernel, 1, 1);
  }

  /** Runs an invocation for each item of a list. */
  runList(kernel: Kernel, length: number): void {
    const row = listWidth * kernel.workgroup[0];
    if (length) this.#runInvocations(kernel, Math.min(length, row), Math.ceil(length / row));
  }

  runGroups(kernel: Kernel, across: number, down: number): void {
    const pass = this.#pass;
    pass.setPipeline(kernel.built?.pipeline as GPUComputePipeline);
    pass.setBindGroup(0, this.buffers.groupFor(kernel));
    pass.dispatchWorkgroups(across, down);
  }

  end(): void {
    this.#pass.end();
  }

  #runInvocations(kernel: Kernel, across: number, down: number): void {
    const [width, height = 1] = kernel.workgroup;
    this.runGroups(kernel, Math.ceil(across / width), Math.ceil(down / height));
  }
}
