import { movingPlanes } from '../../components/flow/remote/patch.ts';
import { tileSide } from '../../engine/tiled-grid.ts';
import pace from './pace.wesl';

const wordBytes = Uint32Array.BYTES_PER_ELEMENT;
const tileBytes = movingPlanes.length * tileSide * tileSide * wordBytes;
const reportLayout = pace.structs.Report;

type Report = Record<'largest' | 'serial' | 'partsDone' | 'substeps' | 'isRefused', number>;

export interface Delivery {
  /** As pace.wesl left it, with `largest` as a float. */
  readonly report: Report;
  readonly changed: Uint8Array;
  readonly bytes: number;
}

/** Brings a grid's report and some of its tiles to the CPU, and leaves them mapped, so that only what is read is copied. */
export class Ferry {
  readonly report: GPUBuffer;
  readonly changed: GPUBuffer;
  #hold: GPUBuffer | undefined;
  #dock: GPUBuffer | undefined;
  #cargo: Float32Array | undefined;
  #serial = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly blocks: number,
  ) {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    this.report = device.createBuffer({ label: 'flow report', size: reportLayout.size, usage });
    const size = Math.ceil(blocks / wordBytes) * wordBytes;
    this.changed = device.createBuffer({ label: 'flow changes', size, usage });
  }

  /** Losing the device unmaps it. */
  get cargo(): Float32Array | undefined {
    return this.#cargo?.length ? this.#cargo : undefined;
  }

  /** Starts a tick's report. */
  clear(): void {
    for (const buffer of [this.report, this.changed])
      this.device.queue.writeBuffer(buffer, 0, new Uint8Array(buffer.size));
  }

  /** The buffer to gather some tiles into. The last cargo is gone. */
  holdFor(tiles: number): GPUBuffer {
    const { device } = this;
    const size = Math.max(tiles, 1) * tileBytes;
    this.#cargo = undefined;
    this.#dock?.unmap();
    if (this.#hold && this.#hold.size >= size) return this.#hold;
    this.#destroyHold();
    this.#hold = device.createBuffer({
      label: 'flow cargo',
      size: Math.ceil(Math.min(1.25 * size, device.limits.maxStorageBufferBindingSize) / wordBytes) * wordBytes,
      usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC,
    });
    this.#dock = device.createBuffer({
      label: 'flow dock',
      size: this.report.size + this.changed.size + this.#hold.size,
      usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
    });
    return this.#hold;
  }

  /** Submits the work, and waits for what it left. It throws if the device did not do it. */
  async cross(encoder: GPUCommandEncoder, tiles: number): Promise<Delivery> {
    const { device, report, changed } = this;
    const dock = this.#dock as GPUBuffer;
    const offsetOf = (member: string): number => reportLayout.members.find(({ name }) => name === member)?.offset ?? 0;
    const start = report.size + changed.size;
    const bytes = start + tiles * tileBytes;
    device.queue.writeBuffer(report, offsetOf('serial'), Uint32Array.of(++this.#serial));
    encoder.copyBufferToBuffer(report, 0, dock, 0, report.size);
    encoder.copyBufferToBuffer(changed, 0, dock, report.size, changed.size);
    encoder.copyBufferToBuffer(this.#hold as GPUBuffer, 0, dock, start, bytes - start);
    device.queue.submit([encoder.finish()]);
    await dock.mapAsync(GPUMapMode.READ, 0, bytes);
    const mapped = dock.getMappedRange(0, bytes);
    const view = new DataView(mapped);
    const read = reportLayout.members.map(({ name, offset }) => [
      name,
      name === 'largest' ? view.getFloat32(offset, true) : view.getUint32(offset, true),
    ]);
    const delivered = Object.fromEntries(read) as Report;
    if (delivered.serial !== this.#serial) throw new Error('it refused the work, and may be out of memory');
    this.#cargo = new Float32Array(mapped, start);
    return { report: delivered, changed: new Uint8Array(mapped, report.size, this.blocks).slice(), bytes };
  }

  dispose(): void {
    this.#destroyHold();
    this.report.destroy();
    this.changed.destroy();
  }

  #destroyHold(): void {
    this.#hold?.destroy();
    this.#dock?.destroy();
  }
}
