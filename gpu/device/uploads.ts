import { type StructLayout, type StructValues, writeStructs } from './shader.ts';

interface Chunk {
  readonly buffer: GPUBuffer;
  readonly bytes: ArrayBuffer;
  used: number;
}

/** The default limit on both uniform and storage offsets. */
const alignment = 256;
const smallestChunk = 1 << 20;

const ceilPowerOfTwo = (size: number): number => 2 ** (32 - Math.clz32(size - 1));

/** One frame's uniforms and lists, gathered in a few buffers that the next frame reuses. */
export class Uploads {
  #chunks: Chunk[] = [];

  constructor(private readonly device: GPUDevice) {}

  /** An empty list gives one record of zeros, since a binding cannot be empty. */
  structs(
    layout: StructLayout,
    records: readonly StructValues[],
    more: readonly StructValues[] = [],
  ): GPUBufferBinding {
    const { chunk, binding } = this.#take(layout.size * Math.max(records.length, 1));
    writeStructs(layout, records, more, chunk.bytes, binding.offset);
    return binding;
  }

  struct(layout: StructLayout, record: StructValues): GPUBufferBinding {
    return this.structs(layout, [record]);
  }

  /** Room for a list that the caller fills, through these views of it, before the frame is submitted. */
  words(count: number): { binding: GPUBufferBinding; floats: Float32Array; integers: Uint32Array } {
    const { chunk, binding } = this.#take(count * 4);
    const place = [chunk.bytes, binding.offset, count] as const;
    return { binding, floats: new Float32Array(...place), integers: new Uint32Array(...place) };
  }

  array(values: Uint32Array | Float32Array): GPUBufferBinding {
    const { chunk, binding } = this.#take(Math.max(values.byteLength, 16));
    new Uint8Array(chunk.bytes).set(
      new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
      binding.offset,
    );
    return binding;
  }

  /** A buffer of its own, which the caller keeps and destroys. */
  lasting(label: string, data: Float32Array | Uint32Array, usage: number): GPUBuffer {
    const buffer = this.device.createBuffer({ label, size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
    this.device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  }

  /** Sends what has been gathered; call it just before the frame is submitted. */
  flush(): void {
    for (const { buffer, bytes, used } of this.#chunks) {
      if (used) this.device.queue.writeBuffer(buffer, 0, bytes, 0, used);
      else buffer.destroy();
    }
    this.#chunks = this.#chunks.filter(({ used }) => used);
    for (const chunk of this.#chunks) chunk.used = 0;
  }

  dispose(): void {
    for (const { buffer } of this.#chunks) buffer.destroy();
  }

  #take(size: number): { chunk: Chunk; binding: Required<GPUBufferBinding> } {
    // Room to grow keeps what follows at its offset from frame to frame, so that its bind groups can be kept.
    const padded = Math.max(
      size > smallestChunk ? Math.ceil(size / alignment) * alignment : ceilPowerOfTwo(size),
      alignment,
    );
    let chunk = this.#chunks.find(({ bytes, used }) => used + padded <= bytes.byteLength);
    if (!chunk) {
      const capacity = Math.max(smallestChunk, ceilPowerOfTwo(padded));
      const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
      chunk = {
        buffer: this.device.createBuffer({ label: 'uploads', size: capacity, usage }),
        bytes: new ArrayBuffer(capacity),
        used: 0,
      };
      this.#chunks.push(chunk);
    }
    chunk.used += padded;
    return { chunk, binding: { buffer: chunk.buffer, offset: chunk.used - padded, size } };
  }
}
