import { ceilPowerOfTwo, PersistentBuffer } from './resources.ts';
import type { StructLayout } from './shader.ts';
import { type ScalarViews, scalarViews, writeStructs } from './structs.ts';

const leastBytes = 4096;

/** A storage buffer that is filled at its end. Only what has been added is sent to the GPU. */
export class GrowingBuffer {
  /** The bytes that it holds. */
  length = 0;
  /** These are replaced when it grows. */
  views: ScalarViews = scalarViews(new ArrayBuffer(leastBytes));
  readonly #buffer: PersistentBuffer;
  #sent = 0;
  #sentTo: GPUBuffer | undefined;

  constructor(
    private readonly device: GPUDevice,
    label: string,
  ) {
    this.#buffer = new PersistentBuffer(device, label);
  }

  truncate(bytes: number): void {
    this.length = bytes;
    this.#sent = Math.min(this.#sent, bytes);
  }

  /** Makes room for the caller to fill, and gives the byte at which that starts. So do the next two. */
  extend(bytes: number): number {
    const start = this.length;
    this.length += bytes;
    if (this.length > this.views.u32.byteLength) {
      const { u32 } = this.views;
      this.views = scalarViews(new ArrayBuffer(ceilPowerOfTwo(this.length)));
      this.views.u32.set(u32);
    }
    return start;
  }

  addNumbers(numbers: ArrayLike<number>): number {
    const start = this.extend(4 * numbers.length);
    this.views.f32.set(numbers, start / 4);
    return start;
  }

  addStructs<Values>(layout: StructLayout<Values>, records: readonly NoInfer<Values>[]): number {
    const start = this.extend(layout.size * records.length);
    if (records.length > 0) writeStructs(layout, records, this.views, start);
    return start;
  }

  /** Sends what is new, and gives the buffer. */
  flush(): GPUBuffer {
    const buffer = this.#buffer.reserve(Math.max(this.length, leastBytes));
    const from = buffer === this.#sentTo ? this.#sent : 0;
    if (from < this.length)
      this.device.queue.writeBuffer(buffer, from, this.views.u32.buffer, from, this.length - from);
    this.#sent = this.length;
    this.#sentTo = buffer;
    return buffer;
  }

  dispose(): void {
    this.#buffer.dispose();
  }
}
