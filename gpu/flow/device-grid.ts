import { edgeKinds, sides } from '../../components/flow/edge-scheme.ts';
import { type Plane, uniforms } from '../../components/flow/planes.ts';
import type { Order, Outcome, RemoteGrid } from '../../components/flow/remote/grid.ts';
import { movingPlanes, squareWords } from '../../components/flow/remote/patch.ts';
import type { Solver } from '../../components/flow/solver.ts';
import { leastDemand, mostDemand, tickParts, uniformsOf } from '../../components/flow/substep.ts';
import { tileSide } from '../../engine/tiled-grid.ts';
import type { Bindings } from '../device/frame.ts';
import type { Kernel } from '../device/pipelines.ts';
import { type StructLayout, writeStructs } from '../device/shader.ts';
import { Uploads } from '../device/uploads.ts';
import { banks, placeOf } from './banks.ts';
import carry from './carry.wesl';
import { type Delivery, Ferry } from './ferry.ts';
import { gates, type Kernels, type Pass } from './kernels.ts';
import pace from './pace.wesl';
import type { Resident } from './resident.ts';
import { gridFields } from './wgsl.ts';

/** Substeps in one submission, so that no driver takes it for a hang. */
const longestBatch = 64;
/** Workgroups in a row of a long list; 65,535 are allowed. */
const listWidth = 32768;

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
  readonly #device: GPUDevice;
  readonly #buffers: Record<string, GPUBuffer> = {};
  readonly #ferry: Ferry;
  readonly #uploads: Uploads;
  readonly #groups = new Map<Kernel, GPUBindGroup>();
  /** Rises whenever the planes are about to change. */
  #revision = 0;
  /** How many substeps to queue for a tick before looking. */
  #batch = 2;

  constructor(
    private readonly workshop: Workshop,
    private readonly solver: Solver,
  ) {
    const { device } = workshop;
    const { length: planeWords } = solver.planes.depth;
    const { length: blocks } = solver.blocks.flags;
    this.#device = device;
    this.#ferry = new Ferry(device, blocks);
    this.#uploads = new Uploads(device);
    const create = (name: string, words: number, usage: number = GPUBufferUsage.STORAGE): void => {
      const size = words * Uint32Array.BYTES_PER_ELEMENT;
      this.#buffers[name] = device.createBuffer({
        label: `flow ${name}`,
        size,
        usage: usage | GPUBufferUsage.COPY_DST,
      });
    };
    for (const [index, planes] of banks.entries()) create(`bank${index}`, planes.length * planeWords);
    create('blocks', blocks);
    create('marks', Math.ceil(blocks / Uint32Array.BYTES_PER_ELEMENT));
    create('values', uniforms.length + sides.length);
    for (const name of ['grid', 'pace', 'carry']) create(name, 16, GPUBufferUsage.UNIFORM);
    const { pitch, origin, blocksAcross, tilesAcross } = solver;
    const fields = { ...solver.size, pitch, origin, planeWords, blocksAcross, tilesAcross, zero: 0 };
    this.#write(
      'grid',
      Int32Array.from(gridFields, (name) => fields[name]),
    );
    this.#writeStruct('carry', carry.structs.Carry, fields);
  }

  get cargo(): Float32Array | undefined {
    return this.#ferry.cargo;
  }

  load(): void {
    const { planes, blocks } = this.solver;
    this.#revision++;
    for (const index of [0, 1])
      for (const [slot, name] of banks[index].entries())
        this.#write(`bank${index}`, planes[name], slot * planes[name].byteLength);
    this.#write('blocks', new Uint32Array(blocks.flags.length).fill(gates.stirred | gates.reshaped | gates.recent));
  }

  async step(order: Order, tiles: readonly number[]): Promise<Outcome | undefined> {
    const { kernels } = this.workshop;
    const hasEdges = sides.some((side) => order.conditions.edges[side] !== 'closed');
    const substep = kernels.substep.filter(({ over }) => hasEdges || over !== 'edges');
    this.#revision++;
    this.#prepare(order);
    for (let batch = this.#batch, isFirst = true; ; batch = Math.min(2 * batch, longestBatch), isFirst = false) {
      const delivery = await this.#send(tiles, (pass) => {
        if (isFirst) this.#begin(pass, order);
        for (let count = 0; count < batch; count++) for (const stage of substep) this.#run(pass, stage);
        this.#run(pass, kernels.stain);
      });
      if (!delivery || delivery.report.isRefused) return undefined;
      const { partsDone, substeps, largest } = delivery.report;
      if (partsDone < tickParts) continue;
      this.#batch = Math.min(substeps + 1, longestBatch);
      return { substeps, highest: largest, changed: delivery.changed };
    }
  }

  async fetch(tiles: readonly number[]): Promise<void> {
    await this.#send(tiles, () => undefined);
  }

  lend(): Resident {
    const revision = this.#revision;
    return {
      device: this.#device,
      moving: this.#buffers.bank0,
      given: this.#buffers.bank1,
      pitch: this.solver.pitch,
      startOf: (plane) => this.#startOf(plane),
      isCurrent: () => revision === this.#revision,
    };
  }

  dispose(): void {
    this.#revision++;
    for (const buffer of Object.values(this.#buffers)) buffer.destroy();
    this.#ferry.dispose();
    this.#uploads.dispose();
  }

  #startOf(plane: Plane): number {
    const { planes, origin } = this.solver;
    return placeOf(plane).slot * planes[plane].length + origin;
  }

  #prepare({ seconds, time, conditions, patch }: Order): void {
    const { size, pitch, blocksAcross, blocksDown } = this.solver;
    const given = { ...uniformsOf(size, conditions), time };
    const kinds = sides.map((side) => (edgeKinds as readonly string[]).indexOf(conditions.edges[side]));
    this.#write('values', Float32Array.of(...uniforms.map((name) => given[name] ?? 0), ...kinds));
    this.#writeStruct('pace', pace.structs.Pace, {
      blockCounts: [blocksAcross, blocksDown],
      pitch,
      firstDemand: this.#startOf('demand'),
      stepAt: uniforms.indexOf('step'),
      tickParts,
      part: seconds / tickParts,
      leastDemand,
      mostDemand,
    });
    const marks = new Uint8Array(this.#buffers.marks.size);
    marks.set(patch.flags);
    this.#write('marks', marks);
    this.#ferry.clear();
  }

  #begin(pass: GPUComputePassEncoder, { patch }: Order): void {
    const { kernels, traffic } = this.workshop;
    this.#run(pass, kernels.remember);
    for (const [index, words] of [patch.moving, patch.given].entries()) {
      const squares = words.length / squareWords;
      if (squares === 0) continue;
      traffic.bytesSent += words.byteLength;
      const own = { bank: { buffer: this.#buffers[`bank${index}`] }, list: this.#uploads.array(words) };
      this.#dispatch(pass, kernels.scatter, [Math.min(squares, listWidth), Math.ceil(squares / listWidth)], own);
    }
    for (const stage of kernels.begin) this.#run(pass, stage);
  }

  /** Does some work and fetches tiles, in one round trip. */
  async #send(tiles: readonly number[], work: (pass: GPUComputePassEncoder) => void): Promise<Delivery | undefined> {
    const { kernels, traffic, fail } = this.workshop;
    try {
      const cargo = { buffer: this.#ferry.holdFor(tiles.length) };
      const encoder = this.#device.createCommandEncoder({ label: 'flow' });
      const pass = encoder.beginComputePass({ label: 'flow' });
      work(pass);
      if (tiles.length) {
        const own = {
          cargo,
          bank: { buffer: this.#buffers.bank0 },
          list: this.#uploads.array(Uint32Array.from(tiles)),
        };
        const groups = (tileSide * tileSide) / kernels.gather.workgroup[0];
        this.#dispatch(pass, kernels.gather, [groups, movingPlanes.length, tiles.length], own);
      }
      pass.end();
      this.#uploads.flush();
      const delivery = await this.#ferry.cross(encoder, tiles.length);
      traffic.trips++;
      traffic.bytesFetched += delivery.bytes;
      return delivery;
    } catch (error) {
      this.#revision++;
      fail(error as Error);
      return undefined;
    }
  }

  #run(pass: GPUComputePassEncoder, { kernel, over }: Pass): void {
    const { size, blocksAcross, blocksDown } = this.solver;
    const [across, down] = {
      cells: [size.columns + 1, size.rows + 1],
      blocks: [blocksAcross, blocksDown],
      edges: [Math.max(size.columns, size.rows), sides.length],
      once: [1, 1],
    }[over];
    const [width, height = 1] = kernel.workgroup;
    this.#dispatch(pass, kernel, [Math.ceil(across / width), Math.ceil(down / height)]);
  }

  /** A kernel that has no bindings of its `own` keeps its bind group. */
  #dispatch(pass: GPUComputePassEncoder, kernel: Kernel, [x, y, z = 1]: number[], own?: Bindings): void {
    const group = this.#groups.get(kernel) ?? this.#bind(kernel, own);
    if (!own) this.#groups.set(kernel, group);
    pass.setPipeline(kernel.built?.pipeline as GPUComputePipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(x, y, z);
  }

  #bind({ label, bindings, built }: Kernel, own: Bindings = {}): GPUBindGroup {
    const { report, changed } = this.#ferry;
    const demands = this.#buffers[`bank${placeOf('demand').bank}`];
    const buffers: Record<string, GPUBuffer> = { ...this.#buffers, report, largest: report, changed, demands };
    const entries = Object.entries(bindings).map(([name, binding]) => ({
      binding,
      resource: own[name] ?? { buffer: buffers[name] },
    }));
    return this.#device.createBindGroup({ label, layout: built?.layout as GPUBindGroupLayout, entries });
  }

  #write(name: string, data: ArrayBufferView, offset = 0): void {
    this.workshop.traffic.bytesSent += data.byteLength;
    this.#device.queue.writeBuffer(this.#buffers[name], offset, data as ArrayBufferView<ArrayBuffer>);
  }

  #writeStruct(name: string, layout: StructLayout, record: object): void {
    const bytes = new Uint8Array(layout.size);
    writeStructs(layout, [record], [], bytes.buffer, 0);
    this.#write(name, bytes);
  }
}
