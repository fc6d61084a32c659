import { BufferRange, ceilPowerOfTwo } from './resources.ts';
import type { StructLayout } from './shader.ts';
import { type ScalarViews, scalarViews, writeStructs } from './structs.ts';

interface Chunk {
  readonly buffer: GPUBuffer;
  readonly views: ScalarViews;
  readonly capacity: number;
  used: number;
}

/** The default limit on both uniform and storage offsets. */
const alignment = 256;
const smallestChunk = 1 << 20;
/** A binding cannot be empty, so an empty list of numbers is given one vector of zeros. */
const leastBytes = 16;

/** One frame's uniforms and lists, gathered in a few buffers that the next frame reuses. */
export class Uploads {
  #chunks: Chunk[] = [];

  constructor(private readonly device: GPUDevice) {}

  /** An empty list gives one record of zeros. */
  structs<Values>(layout: StructLayout<Values>, records: readonly NoInfer<Values>[]): BufferRange {
    const { chunk, range } = this.#take(layout.size * Math.max(records.length, 1));
    writeStructs(layout, records, chunk.views, range.offset);
    return range;
  }

  numbers(values: Uint32Array | Int32Array | Float32Array): BufferRange {
    const { chunk, range } = this.#take(Math.max(values.byteLength, leastBytes));
    const { f32, u32 } = chunk.views;
    u32.fill(0, range.offset / 4, (range.offset + leastBytes) / 4);
    (values instanceof Float32Array ? f32 : u32).set(values, range.offset / 4);
    return range;
  }

  /** Sends what has been gathered. Call this just before the frame is submitted. */
  flush(): void {
    for (const { buffer, views, used } of this.#chunks) {
      if (used) this.device.queue.writeBuffer(buffer, 0, views.u32.buffer, 0, used);
      else buffer.destroy();
    }
    this.#chunks = this.#chunks.filter(({ used }) => used);
    this.discard();
  }

  /** Forgets what has been gathered, for a frame that turned out to have nothing to draw. */
  discard(): void {
    for (const chunk of this.#chunks) chunk.used = 0;
  }

  dispose(): void {
    for (const { buffer } of this.#chunks) buffer.destroy();
  }

  #take(size: number): { chunk: Chunk; range: BufferRange } {
    // Room to grow keeps what follows at its offset from frame to frame, so that its bind groups can be kept.
    const rounded = size > smallestChunk ? Math.ceil(size / alignment) * alignment : ceilPowerOfTwo(size);
    const padded = Math.max(rounded, alignment);
    let chunk = this.#chunks.find(({ capacity, used }) => used + padded <= capacity);
    if (!chunk) {
      const capacity = Math.max(smallestChunk, ceilPowerOfTwo(padded));
      const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
      const buffer = this.device.createBuffer({ label: 'uploads', size: capacity, usage });
      chunk = { buffer, views: scalarViews(new ArrayBuffer(capacity)), capacity, used: 0 };
      this.#chunks.push(chunk);
    }
    chunk.used += padded;
    return { chunk, range: new BufferRange(chunk.buffer, chunk.used - padded, size) };
  }
}
