import { wordOf } from '../../gpu/device/shader.ts';
import type { Buffers } from './buffers.ts';
import pace from './pace.wesl';

export const wordBytes = Uint32Array.BYTES_PER_ELEMENT;
const layout = pace.structs.Report;

/** The report of pace.wesl, and what came with it. */
export interface Delivery extends Record<'largest' | 'partsDone' | 'substeps' | 'isRefused', number> {
  readonly changed: Uint8Array;
  /** It stays mapped until the next crossing, so that only what is read is copied. */
  readonly cargo: Float32Array;
  readonly bytes: number;
}

/** Submits a grid's work, and brings its report and its cargo to the CPU. */
export class Ferry {
  #serial = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly buffers: Buffers,
    changedBytes: number,
  ) {
    buffers.reserve('report', layout.size);
    buffers.reserve('changed', changedBytes);
  }

  /** `isNewTick` clears the report. It throws if the device did not do the work. */
  async cross(cargoWords: number, isNewTick: boolean, work: (pass: GPUComputePassEncoder) => void): Promise<Delivery> {
    const { device, buffers } = this;
    const [report, changed] = [buffers.get('report'), buffers.get('changed')];
    const cargo = buffers.reserve('cargo', cargoWords * wordBytes);
    const start = cargoWords * wordBytes;
    const bytes = start + report.size + changed.size;
    const dock = buffers.reserve('dock', bytes);
    dock.unmap();
    const serial = new Uint32Array(isNewTick ? layout.size / wordBytes : 1);
    const first = isNewTick ? 0 : wordOf(layout, 'serial');
    serial[wordOf(layout, 'serial') - first] = ++this.#serial;
    buffers.write('report', serial, first * wordBytes);
    const encoder = device.createCommandEncoder({ label: 'flow' });
    if (isNewTick) encoder.clearBuffer(changed);
    const pass = encoder.beginComputePass({ label: 'flow' });
    work(pass);
    pass.end();
    encoder.copyBufferToBuffer(cargo, 0, dock, 0, start);
    encoder.copyBufferToBuffer(report, 0, dock, start, report.size);
    encoder.copyBufferToBuffer(changed, 0, dock, start + report.size, changed.size);
    device.queue.submit([encoder.finish()]);
    await dock.mapAsync(GPUMapMode.READ, 0, bytes);
    const mapped = dock.getMappedRange(0, bytes);
    const words = new Uint32Array(mapped, start);
    const read = (name: string): number => words[wordOf(layout, name)];
    if (read('serial') !== this.#serial) throw new Error('it refused the work, and may be out of memory');
    return {
      largest: new Float32Array(mapped, start)[wordOf(layout, 'largest')],
      partsDone: read('partsDone'),
      substeps: read('substeps'),
      isRefused: read('isRefused'),
      changed: new Uint8Array(mapped, start + report.size).slice(),
      cargo: new Float32Array(mapped, 0, cargoWords),
      bytes,
    };
  }
}
