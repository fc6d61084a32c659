import { GrowingBuffer } from './growing-buffer.ts';

const entryBytes = 16;

/** Keeps arrays of `vec4f` that never change in one buffer. All are stored anew once most of them have gone out of use. */
export class ArrayStore {
  readonly #buffer: GrowingBuffer;
  readonly #firstEntries = new Map<Float32Array, number>();

  constructor(device: GPUDevice, label: string) {
    this.#buffer = new GrowingBuffer(device, label);
  }

  /** Call it once in a frame, with all that the frame uses. It gives the buffer, which is `null` if they are none. */
  hold(arrays: ReadonlySet<Float32Array>): GPUBuffer | null {
    if (this.#buffer.length > 3 * [...arrays].reduce((sum, { byteLength }) => sum + byteLength, 0)) {
      this.#firstEntries.clear();
      this.#buffer.truncate(0);
    }
    for (const array of arrays)
      if (!this.#firstEntries.has(array)) this.#firstEntries.set(array, this.#buffer.addNumbers(array) / entryBytes);
    return arrays.size > 0 ? this.#buffer.flush() : null;
  }

  firstEntryOf(array: Float32Array): number {
    return this.#firstEntries.get(array) as number;
  }

  dispose(): void {
    this.#buffer.dispose();
  }
}
