import type { Image } from '../../components/image.ts';
import { type ModelTexture, modelKey, textureSlots } from '../../components/shape/model.ts';
import { FrameCache } from '../core/device/cache.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import type { ViewedTexture } from '../core/device/resources.ts';
import type { Frame } from '../core/graph/frame.ts';
import type { TextureSet } from '../core/scene/batch.ts';
import type { TextureBindings } from '../solids/drawing.ts';
import mipmapShader from './mipmaps.wesl';

const halveData = computePipeline(mipmapShader, 'halveData');
const halveColor = computePipeline(mipmapShader, 'halveColor');
export const mipmapPipelines = [halveData, halveColor];

interface UploadedModel {
  readonly images: Map<string, ViewedTexture>;
  /** The bindings of each of its materials. */
  readonly materials: TextureBindings[];
}

/** It stands in for each texture that a material lacks. */
const white: Image = { width: 1, height: 1, data: new Uint8Array(4).fill(255) };
const plainSampling: Pick<ModelTexture, 'wrap' | 'nearest'> = { wrap: ['repeat', 'repeat'], nearest: false };
/** The frames that a model's textures outlast its last use. They are slow to upload. */
const mostIdleFrames = 600;

/** An sRGB texture cannot be written by a compute pass, so each level is made apart and copied in. */
function upload(frame: Frame, { width, height, data }: Image, isColor: boolean): ViewedTexture {
  const label = 'model texture';
  const mipLevelCount = Math.floor(Math.log2(Math.max(width, height))) + 1;
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const format = isColor ? 'rgba8unorm-srgb' : 'rgba8unorm';
  const texture = frame.device.createTexture({ label, size: [width, height], format, mipLevelCount, usage });
  frame.device.queue.writeTexture({ texture }, data, { bytesPerRow: width * 4 }, [width, height]);
  for (let mipLevel = 1; mipLevel < mipLevelCount; mipLevel++) {
    const size = [Math.max(width >> mipLevel, 1), Math.max(height >> mipLevel, 1)];
    const smaller = frame.texture('mipmap', 'rgba8unorm', size);
    const larger = texture.createView({ label, baseMipLevel: mipLevel - 1, mipLevelCount: 1 });
    frame.dispatch(isColor ? halveColor : halveData, size, { larger, smaller });
    frame.copy({ reads: [smaller] }, (encoder) =>
      encoder.copyTextureToTexture({ texture: smaller.memory.texture }, { texture, mipLevel }, size),
    );
  }
  return { texture, view: texture.createView({ label }) };
}

/** The textures of the models that are in use, and their samplers. */
export class ModelTextures {
  readonly #samplers = new Map<string, GPUSampler>();
  readonly #models = new FrameCache<UploadedModel>(({ images }) => {
    for (const { texture } of images.values()) texture.destroy();
  }, mostIdleFrames);

  constructor(private readonly device: GPUDevice) {}

  bindingsOf(frame: Frame, { model, material }: TextureSet): TextureBindings {
    const { images, materials } = this.#models.get(modelKey(model), () => ({ images: new Map(), materials: [] }));
    if (materials[material]) return materials[material];
    const bindings: Partial<{ -readonly [Name in keyof TextureBindings]: TextureBindings[Name] }> = {};
    for (const slot of textureSlots) {
      const texture = model.materials[material].textures[slot];
      const isColor = slot === 'baseColor' || slot === 'emissive';
      const key = `${texture?.image} ${isColor}`;
      const image = images.get(key) ?? upload(frame, texture ? model.images[texture.image] : white, isColor);
      images.set(key, image);
      bindings[`${slot}Map`] = image.view;
      bindings[`${slot}Sampler`] = this.#sampler(texture ?? plainSampling);
    }
    materials[material] = bindings as TextureBindings;
    return materials[material];
  }

  endFrame(): void {
    this.#models.endFrame();
  }

  dispose(): void {
    this.#models.clear();
  }

  #sampler({ wrap: [addressModeU, addressModeV], nearest }: Pick<ModelTexture, 'wrap' | 'nearest'>): GPUSampler {
    const label = `${addressModeU} ${addressModeV} ${nearest ? 'nearest' : 'linear'}`;
    const filter: GPUSamplerDescriptor = nearest ? { magFilter: 'nearest' } : { magFilter: 'linear', maxAnisotropy: 8 };
    const descriptor = { label, addressModeU, addressModeV, minFilter: 'linear', mipmapFilter: 'linear' } as const;
    const sampler = this.#samplers.get(label) ?? this.device.createSampler({ ...descriptor, ...filter });
    this.#samplers.set(label, sampler);
    return sampler;
  }
}
