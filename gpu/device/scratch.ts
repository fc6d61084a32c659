export interface Target {
  readonly texture: GPUTexture;
  readonly view: GPUTextureView;
  /** Of an array: each layer alone. */
  readonly layers: readonly GPUTextureView[];
}

export interface TargetShape {
  readonly format: GPUTextureFormat;
  readonly size: readonly number[];
  readonly dimension?: '2d' | '2d-array' | '3d';
  /** Rasterised into, where the others are written by compute passes. */
  readonly attachment?: boolean;
}

export function createTarget(
  device: GPUDevice,
  label: string,
  { format, size, dimension = '2d', attachment }: TargetShape,
): Target {
  const { TEXTURE_BINDING, RENDER_ATTACHMENT, STORAGE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const usage = TEXTURE_BINDING | COPY_DST | (attachment ? RENDER_ATTACHMENT : STORAGE_BINDING | COPY_SRC);
  const texture = device.createTexture({
    label,
    format,
    size: [...size],
    usage,
    dimension: dimension === '3d' ? '3d' : '2d',
  });
  const layers = Array.from({ length: dimension === '2d-array' ? size[2] : 0 }, (_, layer) =>
    texture.createView({ label: `${label} ${layer}`, dimension: '2d', baseArrayLayer: layer, arrayLayerCount: 1 }),
  );
  return { texture, view: texture.createView({ label, dimension }), layers };
}

/** Frames that something may go unused before it is freed: enough for many views to take turns. */
const patience = 32;

/** GPU objects made on first use and freed when they have not been asked for in a while. */
export class Cache<Value> {
  readonly #entries = new Map<string, { value: Value; idle: number }>();

  constructor(private readonly free: (value: Value) => void) {}

  get(key: string, make: () => Value): Value {
    const entry = this.#entries.get(key) ?? { value: make(), idle: 0 };
    entry.idle = 0;
    this.#entries.set(key, entry);
    return entry.value;
  }

  /** Call after each submit. */
  age(limit = patience): void {
    for (const [key, entry] of this.#entries) {
      if (entry.idle++ < limit) continue;
      this.free(entry.value);
      this.#entries.delete(key);
    }
  }

  clear(): void {
    this.age(0);
  }
}

/** Working memory for a frame. What it held in an earlier frame must never be read. */
export class Scratch {
  readonly #targets = new Cache<Target>(({ texture }) => texture.destroy());
  readonly #buffers = new Cache<GPUBuffer>((buffer) => buffer.destroy());

  #passingBytes = [0, 0, 0];

  constructor(private readonly device: GPUDevice) {}

  target(label: string, shape: TargetShape): Target {
    return this.#targets.get(`${label} ${shape.size}`, () => createTarget(this.device, label, shape));
  }

  /** At least `bytes` long. */
  buffer(label: string, bytes: number): GPUBuffer {
    // Small buffers double, and large ones grow by eighths.
    const power = 2 ** Math.ceil(Math.log2(Math.max(bytes, 4096)));
    const size = power > 2 ** 20 ? (Math.ceil((bytes * 16) / power) * power) / 16 : power;
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
    return this.#buffers.get(`${label} ${size}`, () => this.device.createBuffer({ label, size, usage }));
  }

  /** Unlike the rest, it holds what `make` put in it, which `key` must tell from anything else. */
  kept(key: string, make: () => GPUBuffer): GPUBuffer {
    return this.#buffers.get(key, make);
  }

  /** A buffer that steps take turns with: what it holds is lost when the next step asks for the same `slot`. */
  passing(slot: 0 | 1 | 2, bytes: number): GPUBufferBinding {
    this.#passingBytes[slot] = Math.max(this.#passingBytes[slot], bytes);
    return { buffer: this.buffer(`passing ${slot}`, this.#passingBytes[slot]), size: bytes };
  }

  age(): void {
    this.#targets.age();
    this.#buffers.age();
  }

  clear(): void {
    this.#targets.clear();
    this.#buffers.clear();
    this.#passingBytes = [0, 0, 0];
  }
}
