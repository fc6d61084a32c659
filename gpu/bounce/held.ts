import { createTarget, type Target } from '../device/scratch.ts';

/** A texture that keeps its contents from frame to frame, until it is asked to be another size. */
export class HeldTexture {
  #target: Target;

  constructor(
    private readonly device: GPUDevice,
    private readonly label: string,
    private readonly format: GPUTextureFormat,
    private readonly dimension: '2d' | '3d' = '2d',
  ) {
    this.#target = createTarget(device, label, { format, dimension, size: [1, 1] });
  }

  get texture(): GPUTexture {
    return this.#target.texture;
  }

  get view(): GPUTextureView {
    return this.#target.view;
  }

  /** True if it was made anew. */
  fit(size: readonly number[]): boolean {
    const { device, label, format, dimension, texture } = this;
    if (texture.width === size[0] && texture.height === size[1] && texture.depthOrArrayLayers === (size[2] ?? 1))
      return false;
    texture.destroy();
    this.#target = createTarget(device, label, { format, dimension, size });
    return true;
  }

  dispose(): void {
    this.texture.destroy();
  }
}

/** Storage buffers, by name, that do the same. */
export class HeldBuffers {
  readonly #buffers = new Map<string, GPUBuffer>();

  constructor(private readonly device: GPUDevice) {}

  fit(label: string, size: number): GPUBufferBinding {
    let buffer = this.#buffers.get(label);
    if (buffer?.size !== size) {
      buffer?.destroy();
      buffer = this.device.createBuffer({ label, size, usage: GPUBufferUsage.STORAGE });
      this.#buffers.set(label, buffer);
    }
    return { buffer };
  }

  dispose(): void {
    for (const buffer of this.#buffers.values()) buffer.destroy();
  }
}
