import { FrameCache } from '../device/cache.ts';
import {
  BufferRange,
  ceilPowerOfTwo,
  createTexture,
  type TextureShape,
  type ViewedTexture,
} from '../device/resources.ts';

/** Memory that lasts for part of one frame. The graph gives it to something else once its last reader has run. */
export abstract class Transient {
  /** Whether any command has written it yet. */
  isWritten = false;
  /** The first and the last command that use it, among those that will run. */
  firstUse = -1;
  lastUse = -1;

  constructor(readonly label: string) {}
}

/** A texture that lasts for part of one frame. It starts with no known contents. */
export class TransientTexture<Format extends GPUTextureFormat = GPUTextureFormat> extends Transient {
  /** The usage flags that its commands need. */
  usage = 0;
  /** What holds it. This is set once the whole frame has been recorded. */
  memory!: PooledTexture;
  readonly #layers: TransientLayer<Format>[] = [];

  constructor(
    label: string,
    readonly shape: TextureShape<Format>,
  ) {
    super(label);
  }

  /** One layer of an array. */
  layer(index: number): TransientLayer<Format> {
    this.#layers[index] ??= new TransientLayer(this, index);
    return this.#layers[index];
  }
}

export class TransientLayer<Format extends GPUTextureFormat = GPUTextureFormat> {
  isWritten = false;

  constructor(
    readonly texture: TransientTexture<Format>,
    readonly index: number,
  ) {}

  get view(): GPUTextureView {
    const { texture, layers } = this.texture.memory;
    const label = `${texture.label} ${this.index}`;
    layers[this.index] ??= texture.createView({
      label,
      dimension: '2d',
      baseArrayLayer: this.index,
      arrayLayerCount: 1,
    });
    return layers[this.index];
  }
}

/** A storage buffer that lasts for part of one frame. It starts with no known contents. */
export class TransientBuffer extends Transient {
  /** At least the bytes that were asked for. Sizes go up in steps, so that bind groups last from frame to frame. */
  readonly size: number;
  /** What holds it. This is set once the whole frame has been recorded. */
  memory!: BufferRange;

  constructor(label: string, bytes: number) {
    super(label);
    // Small buffers double, and large ones grow by eighths.
    const power = ceilPowerOfTwo(Math.max(bytes, 4096));
    this.size = power > 2 ** 20 ? (Math.ceil((bytes * 16) / power) * power) / 16 : power;
  }
}

interface PooledTexture extends ViewedTexture {
  readonly layers: GPUTextureView[];
}

/** Transients that take turns with one texture or buffer. */
type Sharers<Kind extends Transient> = Kind[];

const isFreeFor = (sharers: Sharers<Transient>, next: Transient): boolean =>
  sharers[sharers.length - 1].lastUse < next.firstUse;

const largestOf = (sharers: Sharers<TransientBuffer>): number => Math.max(...sharers.map(({ size }) => size));

/** Allocating can stall a frame, so idle memory is kept for a minute, unless other memory is needed. */
const keptFrames = 3600;

/** Gives memory to a frame's transients. Those whose uses do not overlap share it. */
export class TransientPool {
  readonly #textures = new FrameCache<PooledTexture>(({ texture }) => texture.destroy(), undefined, keptFrames);
  readonly #buffers = new FrameCache<GPUBuffer>((buffer) => buffer.destroy(), undefined, keptFrames);

  constructor(private readonly device: GPUDevice) {}

  /** `transients` are in the order of their first use. */
  allocate(transients: readonly Transient[]): void {
    this.#allocateTextures(transients.filter((transient) => transient instanceof TransientTexture));
    this.#allocateBuffers(transients.filter((transient) => transient instanceof TransientBuffer));
  }

  endFrame(): void {
    this.#textures.endFrame();
    this.#buffers.endFrame();
  }

  clear(): void {
    this.#textures.clear();
    this.#buffers.clear();
  }

  /** WebGPU cannot lay one texture over another's memory, so only those of the same format and size can share. */
  #allocateTextures(textures: readonly TransientTexture[]): void {
    const byShape = new Map<string, Sharers<TransientTexture>[]>();
    for (const texture of textures) {
      const { format, size, dimension } = texture.shape;
      const key = `${format} ${size[0]} ${size[1]} ${size[2]} ${dimension}`;
      const groups = byShape.get(key) ?? [];
      if (!groups.find((sharers) => isFreeFor(sharers, texture))?.push(texture)) groups.push([texture]);
      byShape.set(key, groups);
    }
    for (const [key, groups] of byShape) {
      const usage = groups.flat().reduce((flags, texture) => flags | texture.usage, 0);
      for (const [index, sharers] of groups.entries()) {
        const memory = this.#textures.get(`${key} ${usage} ${index}`, () => ({
          ...createTexture(this.device, sharers.map(({ label }) => label).join(', '), sharers[0].shape, usage),
          layers: [],
        }));
        for (const texture of sharers) texture.memory = memory;
      }
    }
  }

  #allocateBuffers(buffers: readonly TransientBuffer[]): void {
    const groups: Sharers<TransientBuffer>[] = [];
    for (const buffer of buffers) {
      const misfit = (sharers: Sharers<TransientBuffer>): number => Math.abs(largestOf(sharers) - buffer.size);
      const [nearest] = groups.filter((sharers) => isFreeFor(sharers, buffer)).sort((a, b) => misfit(a) - misfit(b));
      if (!nearest?.push(buffer)) groups.push([buffer]);
    }
    const taken = new Map<number, number>();
    for (const sharers of groups) {
      const size = largestOf(sharers);
      taken.set(size, (taken.get(size) ?? 0) + 1);
      const memory = this.#buffers.get(`${size} ${taken.get(size)}`, () => {
        const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
        return this.device.createBuffer({ label: sharers.map(({ label }) => label).join(', '), size, usage });
      });
      for (const buffer of sharers) buffer.memory = new BufferRange(memory, 0, buffer.size);
    }
  }
}
