import { edgeKinds, sides } from '../../components/flow/edge-scheme.ts';
import { type Plane, statePlanes, uniforms } from '../../components/flow/planes.ts';
import { leastDemand, mostDemand, tickParts, uniformsOf } from '../../components/flow/substep.ts';
import type { Kernel } from '../../gpu/device/pipelines.ts';
import type { Resident } from '../../gpu/water/drawn-grid.ts';
import type { FlowSolver } from '../../systems/flow/solver/solver.ts';
import type { Order, Outcome, RemoteGrid } from '../cache/grid.ts';
import { type Request, squares } from '../cache/squares.ts';
import { banks, placeOf } from './banks.ts';
import { Buffers } from './buffers.ts';
import carry from './carry.wesl';
import { type Delivery, Ferry, wordBytes } from './ferry.ts';
import { gates, type Kernels, type Pass } from './kernels.ts';
import pace from './pace.wesl';
import { gridFields } from './wgsl.ts';

/** Substeps in one submission, so that no driver takes it for a hang. */
const longestBatch = 64;
/** A substep too many costs far less than a second trip, so a batch shrinks by only this much in a tick. */
const batchDecay = 0.05;
/** Workgroups in a row of a long list; 65,535 are allowed. */
const listWidth = 4096;

/** What the grids of one accelerator share. */
export interface Workshop {
  readonly device: GPUDevice;
  readonly kernels: Kernels;
  readonly traffic: { bytesSent: number; bytesFetched: number; trips: number };
  /** Told when the device has let a grid down. */
  fail(cause: Error): void;
}

/** One solver's grid on a device, and the commands that step it. */
export class DeviceGrid implements RemoteGrid {
  cargo: Float32Array | undefined;
  readonly #buffers: Buffers;
  readonly #ferry: Ferry;
  readonly #planeWords: number;
  #lent: Resident | undefined;
  /** How many substeps to queue for a tick before looking. */
  #batch = 1;
  /** Flags that every block has been given since the last tick. */
  #loaded = 0;

  constructor(
    private readonly workshop: Workshop,
    private readonly solver: FlowSolver,
  ) {
    const { pitch, origin, blocksAcross } = solver;
    const planeWords = solver.planes.depth.length;
    const buffers = new Buffers(workshop.device, workshop.traffic);
    this.#planeWords = planeWords;
    this.#buffers = buffers;
    this.#ferry = new Ferry(workshop.device, buffers, solver.blocks.words.byteLength);
    for (const [index, planes] of banks.entries())
      buffers.reserve(`bank${index}`, planes.length * planeWords * wordBytes);
    const fields = { ...solver.size, pitch, origin, planeWords, blocksAcross, zero: 0 };
    buffers.write(
      'grid',
      Int32Array.from(gridFields, (name) => fields[name]),
    );
  }

  load(): void {
    const { planes, blocks } = this.solver;
    this.#recall();
    for (const index of [0, 1])
      for (const [slot, name] of banks[index].entries())
        this.#buffers.write(`bank${index}`, planes[name], slot * planes[name].byteLength);
    this.#loaded = gates.stirred | gates.reshaped | gates.recent;
    this.#buffers.write('blocks', new Uint32Array(blocks.flags.length).fill(this.#loaded));
  }

  async step(order: Order, request: Request): Promise<Outcome | undefined> {
    const { kernels, device } = this.workshop;
    const { words } = order.patch;
    this.#recall();
    if (words.byteLength > device.limits.maxStorageBufferBindingSize) return undefined;
    const marked = this.#prepare(order);
    const hasEdges = sides.some((side) => order.conditions.edges[side] !== 'closed');
    const isNeeded = ({ over, only }: Pass): boolean => (over === 'edges' ? hasEdges : !only || (marked & only) !== 0);
    const [begin, substep] = [kernels.begin.filter(isNeeded), kernels.substep.filter(isNeeded)];
    for (let batch = Math.ceil(this.#batch), isFirst = true; ; isFirst = false) {
      const delivery = await this.#send(request, isFirst ? words.length / 2 : undefined, (pass) => {
        if (isFirst) {
          this.#run(pass, kernels.remember);
          this.#runList(pass, kernels.scatter, words.length / 2);
          for (const stage of begin) this.#run(pass, stage);
        }
        for (let count = 0; count < batch; count++) for (const stage of substep) this.#run(pass, stage);
        this.#run(pass, kernels.stain);
      });
      if (!delivery || delivery.isRefused) return undefined;
      const { partsDone, substeps, largest, changed } = delivery;
      this.#batch = Math.min(Math.max(substeps, this.#batch - batchDecay), longestBatch);
      if (partsDone === tickParts) return { substeps, highest: largest, changed };
      batch = Math.min(Math.ceil((substeps * (tickParts - partsDone)) / partsDone) + 1, longestBatch);
    }
  }

  async fetch(request: Request): Promise<void> {
    await this.#send(request, undefined, () => undefined);
  }

  lend(): Resident {
    const starts = Object.fromEntries(statePlanes.map((plane) => [plane, this.#startOf(plane)])) as Resident['starts'];
    const buffers = [this.#buffers.get('given'), this.#buffers.get('moving')];
    this.#lent ??= { device: this.workshop.device, buffers, pitch: this.solver.pitch, starts, isCurrent: true };
    return this.#lent;
  }

  dispose(): void {
    this.#recall();
    this.#buffers.dispose();
  }

  /** Comes before the planes change. */
  #recall(): void {
    if (this.#lent) this.#lent.isCurrent = false;
    this.#lent = undefined;
  }

  #startOf(plane: Plane): number {
    return placeOf(plane).slot * this.#planeWords + this.solver.origin;
  }

  /** Sends a tick's order, and gives the flags that any block has. */
  #prepare({ seconds, time, conditions, patch }: Order): number {
    const { size, pitch, blocksAcross, blocksDown, blocks } = this.solver;
    const buffers = this.#buffers;
    const given = { ...uniformsOf(size, conditions), time };
    const kinds = sides.map((side) => (edgeKinds as readonly string[]).indexOf(conditions.edges[side]));
    buffers.write('values', Float32Array.of(...uniforms.map((name) => given[name] ?? 0), ...kinds));
    buffers.writeStruct('pace', pace.structs.Pace, {
      blockCounts: [blocksAcross, blocksDown],
      pitch,
      firstDemand: this.#startOf('demand'),
      stepAt: uniforms.indexOf('step'),
      tickParts,
      part: seconds / tickParts,
      leastDemand,
      mostDemand,
    });
    buffers.write('marks', blocks.words);
    buffers.write('patched', patch.words);
    const marked = blocks.union() | this.#loaded;
    this.#loaded = 0;
    return marked;
  }

  /** Does some work and gathers squares, in one round trip. Work that begins a tick has a `count` of patched values. */
  async #send(
    { kind, list }: Request,
    count: number | undefined,
    work: (pass: GPUComputePassEncoder) => void,
  ): Promise<Delivery | undefined> {
    const { kernels, traffic, fail } = this.workshop;
    const { pitch, origin, blocksAcross, tilesAcross } = this.solver;
    const { side, planes } = squares[kind];
    const words = list.length * planes.length * side * side;
    this.cargo = undefined;
    try {
      this.#buffers.write('wanted', new Uint32Array(list));
      this.#buffers.writeStruct('carry', carry.structs.Carry, {
        ...{ pitch, origin, planeWords: this.#planeWords, count, side },
        across: kind === 'tiles' ? tilesAcross : blocksAcross,
        squares: list.length,
        planes: planes.length,
      });
      const delivery = await this.#ferry.cross(words, count !== undefined, (pass) => {
        work(pass);
        this.#runList(pass, kernels.gather, words);
      });
      traffic.trips++;
      traffic.bytesFetched += delivery.bytes;
      this.cargo = delivery.cargo;
      return delivery;
    } catch (error) {
      this.#recall();
      fail(error as Error);
      return undefined;
    }
  }

  #run(pass: GPUComputePassEncoder, { kernel, over }: Pass): void {
    const { size, blocksAcross, blocksDown } = this.solver;
    if (over === 'cells') this.#dispatch(pass, kernel, size.columns + 1, size.rows + 1);
    else if (over === 'blocks') this.#dispatch(pass, kernel, blocksAcross, blocksDown);
    else if (over === 'edges') this.#dispatch(pass, kernel, Math.max(size.columns, size.rows), sides.length);
    else this.#dispatch(pass, kernel, 1, 1);
  }

  #runList(pass: GPUComputePassEncoder, kernel: Kernel, length: number): void {
    const row = listWidth * kernel.workgroup[0];
    if (length) this.#dispatch(pass, kernel, Math.min(length, row), Math.ceil(length / row));
  }

  #dispatch(pass: GPUComputePassEncoder, kernel: Kernel, across: number, down: number): void {
    const [width, height = 1] = kernel.workgroup;
    pass.setPipeline(kernel.built?.pipeline as GPUComputePipeline);
    pass.setBindGroup(0, this.#buffers.groupFor(kernel));
    pass.dispatchWorkgroups(Math.ceil(across / width), Math.ceil(down / height));
  }
}
