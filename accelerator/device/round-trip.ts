import { wordOf } from '../../gpu/core/device/structs.ts';
import type { Traffic } from '../traffic.ts';
import type { GridBuffers } from './buffers.ts';
import { Report as reportLayout } from './schedule.wesl';

export const wordBytes = Uint32Array.BYTES_PER_ELEMENT;

/** The `Report` of schedule.wesl. */
export type TickReport = Record<'largest' | 'partsDone' | 'substeps' | 'isRefused', number>;

/** Some bytes of a mapped buffer. */
export type MappedRange = readonly [buffer: ArrayBuffer, offset: number, bytes: number];

/** Submits a grid's work, and maps what it leaves in some buffers. */
export class RoundTrips {
  #serial = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly buffers: GridBuffers,
    private readonly traffic: Pick<Traffic, 'trips' | 'bytesFetched'>,
  ) {
    buffers.reserve('report', reportLayout.size);
  }

  /** Zeroes the report, for a new tick. */
  clearReport(): void {
    this.buffers.write('report', new Uint8Array(reportLayout.size));
  }

  /**
   * `wanted` gives the bytes to bring back from the start of each named buffer. They stay mapped until the next trip,
   * so that only what is read is copied. It throws if the device did not do the work.
   */
  async run<Name extends string>(
    wanted: Readonly<Record<Name, number>>,
    encode: (encoder: GPUCommandEncoder) => void,
  ): Promise<{ report: TickReport; ranges: Record<Name, MappedRange> }> {
    const { device, buffers, traffic } = this;
    const parts = Object.entries<number>({ report: reportLayout.size, ...wanted });
    const total = parts.reduce((sum, [, bytes]) => sum + bytes, 0);
    for (const [name, bytes] of parts) buffers.reserve(name, bytes);
    const staging = buffers.reserve('staging', total);
    if (staging.mapState === 'mapped') staging.unmap();
    buffers.write('report', Uint32Array.of(++this.#serial), wordOf(reportLayout, 'serial') * wordBytes);
    const encoder = device.createCommandEncoder({ label: 'flow' });
    encode(encoder);
    let end = 0;
    const offsets = parts.map(([name, bytes]) => {
      if (bytes) encoder.copyBufferToBuffer(buffers.get(name), 0, staging, end, bytes);
      end += bytes;
      return end - bytes;
    });
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(GPUMapMode.READ, 0, total);
    const mapped = staging.getMappedRange(0, total);
    const word = (name: keyof reportLayout): number => new Uint32Array(mapped)[wordOf(reportLayout, name)];
    if (word('serial') !== this.#serial) throw new Error('it refused the work, and may be out of memory');
    traffic.trips++;
    traffic.bytesFetched += total;
    const ranges = parts.map(([name, bytes], index) => [name, [mapped, offsets[index], bytes]]);
    return {
      report: {
        largest: new Float32Array(mapped)[wordOf(reportLayout, 'largest')],
        partsDone: word('partsDone'),
        substeps: word('substeps'),
        isRefused: word('isRefused'),
      },
      ranges: Object.fromEntries(ranges),
    };
  }
}
