/** A texture, with a view of the whole of it. */
export interface ViewedTexture {
  readonly texture: GPUTexture;
  readonly view: GPUTextureView;
}

export interface TextureShape<Format extends GPUTextureFormat = GPUTextureFormat> {
  readonly format: Format;
  readonly size: readonly number[];
  readonly dimension?: '2d' | '2d-array' | '3d';
}

/** Depth is reversed everywhere, shadow maps included: 1 is nearest. */
export const depthFormat = 'depth32float';

/** The texture can always be sampled and copied. `usage` is what else it is for: by default, compute passes write it. */
export function createTexture(
  device: GPUDevice,
  label: string,
  { format, size, dimension = '2d' }: TextureShape,
  usage: number = GPUTextureUsage.STORAGE_BINDING,
): ViewedTexture {
  const texture = device.createTexture({
    label,
    format,
    size: [...size],
    usage: usage | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_SRC | GPUTextureUsage.COPY_DST,
    dimension: dimension === '3d' ? '3d' : '2d',
  });
  return { texture, view: texture.createView({ label, dimension }) };
}

/** A buffer that holds `data`. The caller keeps it, and destroys it. */
export function createFilledBuffer(
  device: GPUDevice,
  label: string,
  data: ArrayBuffer | Float32Array | Uint32Array,
  usage: number = GPUBufferUsage.STORAGE,
): GPUBuffer {
  const buffer = device.createBuffer({ label, size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

/** A part of a buffer, in bytes. */
export class BufferRange implements GPUBufferBinding {
  constructor(
    readonly buffer: GPUBuffer,
    readonly offset: number,
    readonly size: number,
  ) {}
}

export const ceilPowerOfTwo = (size: number): number => 2 ** (32 - Math.clz32(Math.max(size, 1) - 1));

/** A texture that keeps its contents from frame to frame, until it is asked to be another size. */
export class PersistentTexture {
  #held: ViewedTexture;

  constructor(
    private readonly device: GPUDevice,
    private readonly label: string,
    private readonly format: GPUTextureFormat,
    private readonly dimension: '2d' | '3d' = '2d',
  ) {
    this.#held = createTexture(device, label, { format, dimension, size: [1, 1] });
  }

  get texture(): GPUTexture {
    return this.#held.texture;
  }

  get view(): GPUTextureView {
    return this.#held.view;
  }

  /** Returns true if the texture was made anew, and so is empty. */
  resize(size: readonly number[]): boolean {
    const { device, label, format, dimension, texture } = this;
    if (texture.width === size[0] && texture.height === size[1] && texture.depthOrArrayLayers === (size[2] ?? 1))
      return false;
    texture.destroy();
    this.#held = createTexture(device, label, { format, dimension, size });
    return true;
  }

  dispose(): void {
    this.texture.destroy();
  }
}

/** A storage buffer that keeps its contents from frame to frame, until it has to grow. */
export class PersistentBuffer {
  #buffer: GPUBuffer | undefined;

  constructor(
    private readonly device: GPUDevice,
    private readonly label: string,
    private readonly usage = 0,
  ) {}

  /** Returns a buffer of at least `bytes`. If that is a new one, it is empty. */
  reserve(bytes: number): GPUBuffer {
    if (this.#buffer && this.#buffer.size >= bytes) return this.#buffer;
    // It grows with room to spare, so that a list that keeps growing is seldom moved.
    const spare = Math.min(2 * (this.#buffer?.size ?? 128), this.device.limits.maxStorageBufferBindingSize);
    const usage = this.usage | GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
    this.#buffer?.destroy();
    this.#buffer = this.device.createBuffer({ label: this.label, size: Math.max(bytes, spare), usage });
    return this.#buffer;
  }

  /** Returns a buffer that starts with `data`. */
  write(data: ArrayBuffer | Uint32Array): GPUBuffer {
    const buffer = this.reserve(data.byteLength);
    this.device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  }

  dispose(): void {
    this.#buffer?.destroy();
  }
}
