import { RepriseError } from '../../../engine/error.ts';
import { computePipeline } from '../device/pipelines.ts';
import { ceilPowerOfTwo } from '../device/resources.ts';
import type { StructLayout } from '../device/shader.ts';
import type { Frame } from '../graph/frame.ts';
import scatterShader from './scatter.wesl';

/** A pass that flushes a `RecordBuffer` lists this among its pipelines. */
export const scatterRecords = computePipeline(scatterShader);

const fewestSlots = 256;

/** A list of structs that stays on the GPU. Each frame sends only the records that were set since the last. */
export class RecordBuffer<Values> {
  readonly #changed = new Map<number, Values>();
  #slotCount = 0;
  #buffer: GPUBuffer | undefined;
  /** A buffer that has been outgrown, and that this frame still copies from. */
  #outgrown: GPUBuffer | undefined;

  constructor(
    private readonly label: string,
    private readonly layout: StructLayout<Values>,
  ) {}

  set(slot: number, values: Values): void {
    this.#changed.set(slot, values);
    this.#slotCount = Math.max(this.#slotCount, slot + 1);
  }

  /** Records the commands that bring the buffer up to date, and returns it. */
  flush(frame: Frame): GPUBuffer {
    const wordsOut = this.#reserve(frame);
    const count = this.#changed.size;
    if (count === 0) return wordsOut;
    frame.dispatch(scatterRecords, [count], {
      changes: { count, wordsPerRecord: this.layout.size / 4 },
      slots: new Uint32Array([...this.#changed.keys()]),
      changedWords: frame.upload(this.layout, [...this.#changed.values()]),
      wordsOut,
    });
    this.#changed.clear();
    return wordsOut;
  }

  endFrame(): void {
    this.#outgrown?.destroy();
    this.#outgrown = undefined;
  }

  dispose(): void {
    this.endFrame();
    this.#buffer?.destroy();
  }

  #reserve(frame: Frame): GPUBuffer {
    const { label, layout } = this;
    const before = this.#buffer;
    if (before && before.size >= this.#slotCount * layout.size) return before;
    const mostSlots = Math.floor(frame.device.limits.maxStorageBufferBindingSize / layout.size);
    if (this.#slotCount > mostSlots)
      throw new RepriseError(`the scene has ${this.#slotCount} ${label}, and this device can hold ${mostSlots}`);
    const size = Math.min(ceilPowerOfTwo(Math.max(this.#slotCount, fewestSlots)), mostSlots) * layout.size;
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const buffer = frame.device.createBuffer({ label, size, usage });
    if (before) frame.copy({}, (encoder) => encoder.copyBufferToBuffer(before, 0, buffer, 0, before.size));
    this.#outgrown = before;
    this.#buffer = buffer;
    return buffer;
  }
}
