import type { Image } from '../../components/image.ts';
import { GrowingBuffer } from '../core/device/growing-buffer.ts';

/** The textures of effects, laid out as images.wesl reads them. */
export class ImageStore {
  /** How many there has been no room for. */
  leftOut = 0;
  readonly #places = new Map<readonly Image[], readonly number[]>();
  readonly #texels: GrowingBuffer;
  readonly #mostBytes: number;
  /** The bytes that were in use just after it was last cleared. */
  #neededBytes: number | undefined;

  constructor(device: GPUDevice) {
    this.#texels = new GrowingBuffer(device, 'effect textures');
    this.#mostBytes = device.limits.maxStorageBufferBindingSize;
  }

  /** Whether it has grown enough that what is no longer in use should be dropped. */
  get isCrowded(): boolean {
    return this.leftOut > 0 || this.#texels.length > Math.max(this.#mostBytes / 4, this.#neededBytes ?? 0);
  }

  /** An image's first texel, its width, its height and its count of levels; nothing if there is no room for it. */
  placeOf(levels: readonly Image[]): readonly number[] {
    const known = this.#places.get(levels);
    if (known) return known;
    const first = this.#texels.length;
    const fits = levels.reduce((sum, { data }) => sum + data.length, first) <= this.#mostBytes;
    if (!fits) this.leftOut++;
    for (const { data } of fits ? levels : []) {
      const start = this.#texels.extend(data.length);
      new Uint8Array(this.#texels.views.u32.buffer).set(data, start);
    }
    const place = fits ? [first / 4, levels[0].width, levels[0].height, levels.length] : [];
    this.#places.set(levels, place);
    return place;
  }

  /** Sends what is new, and gives the buffer. */
  flush(): GPUBuffer {
    this.#neededBytes ??= this.#texels.length;
    return this.#texels.flush();
  }

  clear(): void {
    this.#places.clear();
    this.#texels.truncate(0);
    this.#neededBytes = undefined;
    this.leftOut = 0;
  }

  dispose(): void {
    this.#texels.dispose();
  }
}
