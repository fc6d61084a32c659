import type { Image } from '../../components/shape/model.ts';
import { type Model, type ModelTexture, textureSlots } from '../../components/shape/model.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import { Cache } from '../device/scratch.ts';
import shader from './mipmaps.wesl';

/** The textures and samplers of one material. */
export type TextureSet = Bindings;

interface Uploaded {
  readonly texture: GPUTexture;
  readonly view: GPUTextureView;
}

const white: Image = { width: 1, height: 1, data: new Uint8Array(4).fill(255) };
/** Frames that a model's textures outlast its last use, since they are slow to upload. */
const patience = 600;

export class TextureSets {
  /** For whatever has no textures. */
  readonly plain: TextureSet;
  readonly #kernels: Record<'data' | 'color', Kernel>;
  readonly #white: Uploaded;
  readonly #samplers = new Map<string, GPUSampler>();
  readonly #models = new Cache<{ images: Map<string, Uploaded>; sets: TextureSet[] }>(({ images }) => {
    for (const { texture } of images.values()) texture.destroy();
  });

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#kernels = { data: pipelines.kernel(shader, 'halveData'), color: pipelines.kernel(shader, 'halveColor') };
    this.#white = this.#upload(white, false);
    this.plain = Object.fromEntries(
      textureSlots.flatMap((slot) => [
        [`${slot}Map`, this.#white.view],
        [`${slot}Sampler`, this.#sampler({ wrap: ['repeat', 'repeat'], nearest: false })],
      ]),
    );
  }

  get(model: Model, material: number): TextureSet {
    const { textures } = model.materials[material];
    const { images, sets } = this.#models.get(model.hash, () => ({ images: new Map(), sets: [] }));
    sets[material] ??= Object.entries(textures).reduce(
      (set, [slot, texture]) => {
        const isColor = slot === 'baseColor' || slot === 'emissive';
        const key = `${texture.image} ${isColor}`;
        const image = images.get(key) ?? this.#upload(model.images[texture.image], isColor);
        images.set(key, image);
        return Object.assign(set, { [`${slot}Map`]: image.view, [`${slot}Sampler`]: this.#sampler(texture) });
      },
      { ...this.plain },
    );
    return sets[material];
  }

  age(): void {
    this.#models.age(patience);
  }

  dispose(): void {
    this.#models.clear();
    this.#white.texture.destroy();
  }

  #sampler({ wrap: [addressModeU, addressModeV], nearest }: Omit<ModelTexture, 'image'>): GPUSampler {
    const label = `${addressModeU} ${addressModeV} ${nearest ? 'nearest' : 'linear'}`;
    const filter: GPUSamplerDescriptor = nearest ? { magFilter: 'nearest' } : { magFilter: 'linear', maxAnisotropy: 8 };
    const sampler =
      this.#samplers.get(label) ??
      this.frame.device.createSampler({
        label,
        addressModeU,
        addressModeV,
        minFilter: 'linear',
        mipmapFilter: 'linear',
        ...filter,
      });
    this.#samplers.set(label, sampler);
    return sampler;
  }

  /** An sRGB texture cannot be written by a compute pass, so each level is made apart and copied in. */
  #upload({ width, height, data }: Image, isColor: boolean): Uploaded {
    const { frame } = this;
    const label = 'model texture';
    const mipLevelCount = Math.floor(Math.log2(Math.max(width, height))) + 1;
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = frame.device.createTexture({
      label,
      size: [width, height],
      format: isColor ? 'rgba8unorm-srgb' : 'rgba8unorm',
      mipLevelCount,
      usage,
    });
    frame.device.queue.writeTexture({ texture }, data, { bytesPerRow: width * 4 }, [width, height]);
    for (let mipLevel = 1; mipLevel < mipLevelCount; mipLevel++) {
      const size = [Math.max(width >> mipLevel, 1), Math.max(height >> mipLevel, 1)];
      const smaller = frame.scratch.target('mipmap', { format: 'rgba8unorm', size });
      const larger = texture.createView({ label, baseMipLevel: mipLevel - 1, mipLevelCount: 1 });
      frame.dispatch('textures', this.#kernels[isColor ? 'color' : 'data'], size, { larger, smaller: smaller.view });
      frame.encoder.copyTextureToTexture({ texture: smaller.texture }, { texture, mipLevel }, size);
    }
    return { texture, view: texture.createView({ label }) };
  }
}
