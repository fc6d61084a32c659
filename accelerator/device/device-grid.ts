import { edgeKinds, sides } from '../../components/flow/edge-scheme.ts';
import {
  blockSide,
  type Plane,
  statePlanes,
  steppedPlanes,
  uniforms,
  waterPlanes,
} from '../../components/flow/planes.ts';
import { leastDemand, mostDemand, tickParts, uniformsOf } from '../../components/flow/substep.ts';
import { tileSide } from '../../engine/tiled-grid.ts';
import { type ResidentGrid, residentGridsOf } from '../../gpu/water/resident-grids.ts';
import type { FlowTiles } from '../../queries/flow/state.ts';
import { flag } from '../../systems/flow/solver/blocks.ts';
import { tileCells } from '../../systems/flow/solver/layout.ts';
import { type FlowSolver, type FlowTick, topOf } from '../../systems/flow/solver/solver.ts';
import { type GridBackend, type ReadRequest, type ReadResult, type StepResult, tileSlot } from '../cache/backend.ts';
import type { CellPatch } from '../cache/patch.ts';
import type { Traffic } from '../traffic.ts';
import { banks, placeOf } from './banks.ts';
import { GridBuffers } from './buffers.ts';
import { Dispatcher } from './dispatcher.ts';
import { deviceFlag, type FlowKernels, type GridPass } from './kernels.ts';
import { RoundTrips, type TickReport, wordBytes } from './round-trip.ts';
import { Flags, Schedule } from './schedule.wesl';
import { gridFields } from './stage-shaders.ts';
import { Transfer } from './transfer.wesl';

/** The most substeps in one submission, so that no driver takes it for a hang. */
const longestBatch = 64;
/** A substep too many costs far less than a second trip, so a batch shrinks by only this much in a tick. */
const batchDecay = 0.05;
/** The room for tiles in a readback is what the last one needed, with this share and this number to spare. */
const spareTiles = { share: 0.1, count: 64 };

/** What the grids of one accelerator share. */
export interface SharedDevice {
  readonly device: GPUDevice;
  readonly kernels: FlowKernels;
  readonly traffic: Traffic;
  /** Called when the device has failed to do a grid's work. */
  fail(cause: Error): void;
}

/** What one round trip brought. `read` is missing if there were more tiles than it had room for. */
interface Reply {
  readonly report: TickReport;
  readonly changed: Uint8Array;
  readonly read: ReadResult | undefined;
}

/** One solver's grid on a device, and the commands that step it. */
export class DeviceGrid implements GridBackend {
  readonly #buffers: GridBuffers;
  readonly #trips: RoundTrips;
  /** Tiles that hold the same state as the device does now. A renderer that is given them draws from the device. */
  #resident: FlowTiles | undefined;
  /** Whether the next submission must first copy the present state to the baseline. */
  #isBaselineDue = false;
  /** How many substeps to queue for a tick before looking at the report. */
  #batch = 1;
  #tileCapacity = spareTiles.count;
  /** Flags that an upload has given to every block since the last tick. */
  #uploadedFlags = 0;

  constructor(
    private readonly shared: SharedDevice,
    private readonly solver: FlowSolver,
  ) {
    const { layout } = solver;
    const buffers = new GridBuffers(shared.device, shared.traffic);
    const planeBytes = layout.planeWords * wordBytes;
    this.#buffers = buffers;
    this.#trips = new RoundTrips(shared.device, buffers, shared.traffic);
    for (const [index, planes] of banks.entries()) buffers.reserve(`bank${index}`, planes.length * planeBytes);
    buffers.reserve('baseline', steppedPlanes.length * planeBytes);
    const fields = { ...layout.size, ...layout, zero: 0 };
    buffers.write(
      'grid',
      Int32Array.from(gridFields, (name) => fields[name]),
    );
    buffers.writeStruct('flag', Flags, deviceFlag);
  }

  upload(): void {
    const { planes, layout } = this.solver;
    const buffers = this.#buffers;
    this.#setResident(undefined);
    for (const index of [0, 1])
      for (const [slot, name] of banks[index].entries())
        buffers.write(`bank${index}`, planes[name], slot * planes[name].byteLength);
    this.#uploadedFlags = flag.edited | flag.bedChanged | flag.recent;
    buffers.write('blocks', new Uint32Array(layout.blockCount).fill(this.#uploadedFlags));
    buffers.write('diverged', new Uint32Array(layout.blockCount).fill(1));
    this.#isBaselineDue = true;
  }

  async step(tick: FlowTick, patch: CellPatch, request: ReadRequest): Promise<StepResult | undefined> {
    const { kernels, device } = this.shared;
    this.#setResident(undefined);
    if (patch.byteLength > device.limits.maxStorageBufferBindingSize) return undefined;
    const marked = this.solver.blocks.union() | this.#uploadedFlags;
    this.#uploadedFlags = 0;
    const hasEdges = sides.some((side) => tick.conditions.edges[side] !== 'closed');
    const isNeeded = ({ over, only }: GridPass): boolean =>
      over === 'edges' ? hasEdges : !only || (marked & only) !== 0;
    const [afterEdits, substep] = [kernels.afterEdits.filter(isNeeded), kernels.substep.filter(isNeeded)];
    this.#writeTick(tick, patch);
    for (let batch = Math.ceil(this.#batch), isFirst = true; ; isFirst = false) {
      const reply = await this.#send(request, patch.length / 2, (dispatcher) => {
        if (isFirst) {
          dispatcher.run(kernels.beforeEdits);
          dispatcher.runList(kernels.applyPatch, patch.length / 2);
          for (const pass of afterEdits) dispatcher.run(pass);
        }
        for (let count = 0; count < batch; count++) for (const pass of substep) dispatcher.run(pass);
        dispatcher.run(kernels.finish);
      });
      if (!reply || reply.report.isRefused) return undefined;
      const { partsDone, substeps, largest } = reply.report;
      this.#batch = Math.min(Math.max(substeps, this.#batch - batchDecay), longestBatch);
      if (partsDone === tickParts) {
        const read = reply.read ?? (await this.read(request));
        return read && { substeps, top: topOf(largest), changed: reply.changed, read };
      }
      batch = Math.min(Math.ceil((substeps * (tickParts - partsDone)) / partsDone) + 1, longestBatch);
    }
  }

  async read(request: ReadRequest): Promise<ReadResult | undefined> {
    const reply = await this.#send(request, 0, () => undefined);
    return reply && (reply.read ?? this.read(request));
  }

  setBaseline(tiles: FlowTiles): void {
    this.#isBaselineDue = true;
    this.#setResident(tiles);
  }

  dispose(): void {
    this.#setResident(undefined);
    this.#buffers.dispose();
  }

  #setResident(tiles: FlowTiles | undefined): void {
    const grids = residentGridsOf(this.shared.device);
    if (this.#resident) grids.delete(this.#resident);
    this.#resident = tiles;
    if (!tiles) return;
    const starts = Object.fromEntries(statePlanes.map((plane) => [plane, this.#startOf(plane)]));
    const buffers = [this.#buffers.get('inputs'), this.#buffers.get('stepped')];
    grids.set(tiles, { buffers, pitch: this.solver.layout.pitch, starts: starts as ResidentGrid['starts'] });
  }

  /** The index of a plane's first cell in its bank. */
  #startOf(plane: Plane): number {
    const { planeWords, origin } = this.solver.layout;
    return placeOf(plane).slot * planeWords + origin;
  }

  #writeTick({ seconds, time, conditions }: FlowTick, patch: CellPatch): void {
    const { layout, blocks } = this.solver;
    const buffers = this.#buffers;
    const given = { ...uniformsOf(layout.size, conditions), time };
    const kinds = sides.map((side) => (edgeKinds as readonly string[]).indexOf(conditions.edges[side]));
    buffers.write('values', Float32Array.of(...uniforms.map((name) => given[name] ?? 0), ...kinds));
    buffers.writeStruct('schedule', Schedule, {
      blockCounts: [layout.blocksAcross, layout.blocksDown],
      blockSide,
      pitch: layout.pitch,
      firstDemand: this.#startOf('demand'),
      stepAt: uniforms.indexOf('step'),
      tickParts,
      part: seconds / tickParts,
      leastDemand,
      mostDemand,
    });
    buffers.write('marks', blocks.words);
    buffers.write('patched', patch);
    buffers.write('changed', new Uint8Array(blocks.words.byteLength));
    this.#trips.clearReport();
  }

  #writeTransfer(patchLength: number, blocks: readonly number[], tileCapacity: number): void {
    const { pitch, origin, planeWords, blocksAcross, blocksDown, tilesAcross, tileCount } = this.solver.layout;
    if (blocks.length) this.#buffers.write('wanted', new Uint32Array(blocks));
    this.#buffers.writeStruct('transfer', Transfer, {
      pitch,
      origin,
      planeWords,
      blockSide,
      blockCounts: [blocksAcross, blocksDown],
      tileSide,
      tilesAcross,
      tileCount,
      waterPlanes: waterPlanes.length,
      steppedPlanes: steppedPlanes.length,
      depthPlane: steppedPlanes.indexOf('depth'),
      depthBeforePlane: steppedPlanes.indexOf('depthBefore'),
      ...tileSlot,
      patchLength,
      wantedBlocks: blocks.length,
      tileCapacity,
    });
  }

  /** Does some work and then reads back, in one round trip. */
  async #send(
    request: ReadRequest,
    patchLength: number,
    work: (dispatcher: Dispatcher) => void,
  ): Promise<Reply | undefined> {
    const { kernels, fail } = this.shared;
    const { layout, blocks } = this.solver;
    const buffers = this.#buffers;
    const slotCount = request === 'tiles' ? layout.tileCount * steppedPlanes.length : 0;
    const capacity = Math.min(this.#tileCapacity, slotCount);
    const words =
      request === 'tiles' ? capacity * tileCells : request.length * waterPlanes.length * blockSide * blockSide;
    const wanted = {
      changed: blocks.words.byteLength,
      tileTable: (1 + slotCount) * wordBytes,
      packed: words * wordBytes,
    };
    try {
      this.#writeTransfer(patchLength, request === 'tiles' ? [] : request, capacity);
      const { report, ranges } = await this.#trips.run(wanted, (encoder) => {
        this.#updateBaseline(encoder);
        encoder.clearBuffer(buffers.get('tileTable'), 0, wordBytes);
        const dispatcher = new Dispatcher(encoder, buffers, layout);
        work(dispatcher);
        if (request === 'tiles') dispatcher.runGroups(kernels.packTiles, layout.tileCount, steppedPlanes.length);
        else dispatcher.runList(kernels.packBlocks, words);
        dispatcher.end();
      });
      const table = new Int32Array(ranges.tileTable[0], ranges.tileTable[1], 1 + slotCount);
      const values = new Float32Array(ranges.packed[0], ranges.packed[1], words);
      if (request === 'tiles') this.#tileCapacity = Math.ceil(table[0] * (1 + spareTiles.share)) + spareTiles.count;
      const read = table[0] <= capacity ? { values, slots: table.subarray(1) } : undefined;
      return { report, changed: new Uint8Array(...ranges.changed).slice(), read };
    } catch (error) {
      this.#setResident(undefined);
      fail(error as Error);
      return undefined;
    }
  }

  #updateBaseline(encoder: GPUCommandEncoder): void {
    if (!this.#isBaselineDue) return;
    this.#isBaselineDue = false;
    const dispatcher = new Dispatcher(encoder, this.#buffers, this.solver.layout);
    dispatcher.run(this.shared.kernels.updateBaseline);
    dispatcher.end();
    encoder.clearBuffer(this.#buffers.get('diverged'));
  }
}
