import type { Image } from '../../components/image.ts';
import type { TextureSlot } from '../../components/shape/model.ts';
import { FrameCache } from '../core/device/cache.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import type { ViewedTexture } from '../core/device/resources.ts';
import type { Frame } from '../core/graph/frame.ts';
import type { ImageSource, SlotTexture, TextureSet } from '../core/scene/texture-set.ts';
import { mostAnisotropy } from '../solids/textures.wesl';
import mipmapShader, { type Reduction } from './mipmaps.wesl';

const reduce = computePipeline(mipmapShader, 'reduce');
export const resize = computePipeline(mipmapShader, 'resize');
/** A pass that uses `ImageTextures` lists these among its pipelines. */
export const mipmapPipelines = [reduce];

/** How an image is made into a texture. */
export interface Treatment {
  /** It is sRGB, and not data. */
  readonly isColor: boolean;
  /** Its colour is stored multiplied by its alpha, so that what is transparent does not bleed into what is not. */
  readonly usesAlpha?: boolean;
  /** Alpha under this is a hole. Each level after the first then holds the share that is not. */
  readonly cutoff?: number;
}

type Sampling = Pick<SlotTexture, 'wrap' | 'nearest' | 'minFilter'>;
type SlotBindings<Slot extends string> = Record<`${Slot}Map`, GPUTextureView> & Record<`${Slot}Sampler`, GPUSampler>;

/** It stands in for each texture that a material lacks. */
const white: ImageSource = { key: 'white', build: () => ({ width: 1, height: 1, data: new Uint8Array(4).fill(255) }) };
const plainSampling: Sampling = { wrap: ['repeat', 'repeat'], nearest: false, minFilter: 'mipmaps' };
const colorSlots: readonly TextureSlot[] = ['baseColor', 'emissive', 'specularColor'];
/** The frames that a texture outlasts its last use. They are slow to upload. */
const mostIdleFrames = 600;

export const levelCountOf = (width: number, height: number): number =>
  Math.floor(Math.log2(Math.max(width, height))) + 1;

/** An sRGB texture cannot be written by a compute pass, so a level is made apart and copied in. */
export function fillLevel(
  frame: Frame,
  pipeline: typeof reduce,
  larger: GPUTextureView,
  target: { readonly texture: GPUTexture; readonly mipLevel: number; readonly origin?: number[] },
  reduction: Reduction,
): void {
  const size = [target.texture.width, target.texture.height].map((side) => Math.max(side >> target.mipLevel, 1));
  const smaller = frame.texture('mipmap', 'rgba8unorm', size);
  frame.dispatch(pipeline, size, { reduction, larger, smaller });
  frame.copy({ reads: [smaller] }, (encoder) =>
    encoder.copyTextureToTexture({ texture: smaller.memory.texture }, target, size),
  );
}

function upload(
  frame: Frame,
  { width, height, data }: Image,
  { isColor, usesAlpha = false, cutoff = 0 }: Treatment,
): ViewedTexture {
  const label = 'image';
  const mipLevelCount = levelCountOf(width, height);
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const format = isColor ? 'rgba8unorm-srgb' : 'rgba8unorm';
  const texture = frame.device.createTexture({ label, size: [width, height], format, mipLevelCount, usage });
  frame.device.queue.writeTexture({ texture }, data, { bytesPerRow: width * 4 }, [width, height]);
  const fill = (mipLevel: number, reduction: Omit<Reduction, 'isColor'>): void => {
    const larger = texture.createView({ label, baseMipLevel: Math.max(mipLevel - 1, 0), mipLevelCount: 1 });
    fillLevel(frame, reduce, larger, { texture, mipLevel }, { isColor, ...reduction });
  };
  for (let level = 1; level < mipLevelCount; level++)
    fill(level, level === 1 ? { multiplies: usesAlpha, cutoff } : { multiplies: false, cutoff: 0 });
  // The first level is multiplied last, since the second is made from it as it was.
  if (usesAlpha) fill(0, { multiplies: true, cutoff: 0 });
  return { texture, view: texture.createView({ label }) };
}

/** The images that are in use, as textures with all their levels, and their samplers. */
export class ImageTextures {
  readonly #samplers = new Map<string, GPUSampler>();
  readonly #textures = new FrameCache<ViewedTexture>(({ texture }) => texture.destroy(), mostIdleFrames);

  constructor(private readonly device: GPUDevice) {}

  viewOf(frame: Frame, { key, build }: ImageSource, treatment: Treatment): GPUTextureView {
    const { isColor, usesAlpha = false, cutoff = 0 } = treatment;
    return this.#textures.get(`${key} ${isColor} ${usesAlpha} ${cutoff}`, () => upload(frame, build(), treatment)).view;
  }

  /** A map and a sampler for each of some slots of a material. */
  bindingsOf<Slot extends TextureSlot>(frame: Frame, set: TextureSet, slots: readonly Slot[]): SlotBindings<Slot> {
    const bindings: Record<string, GPUTextureView | GPUSampler> = {};
    for (const slot of slots) {
      const texture = set.slots[slot];
      const cutoff = texture && slot === 'baseColor' ? set.cutoff : 0;
      const usesAlpha = cutoff > 0 || (!!texture && slot === 'baseColor' && set.blends);
      bindings[`${slot}Map`] = this.viewOf(frame, texture?.image ?? white, {
        isColor: colorSlots.includes(slot),
        usesAlpha,
        cutoff,
      });
      // Only its levels keep a cut-out's cover from afar.
      bindings[`${slot}Sampler`] = this.#sampler(
        texture && cutoff > 0 ? { ...texture, minFilter: 'mipmaps' } : (texture ?? plainSampling),
      );
    }
    return bindings as SlotBindings<Slot>;
  }

  endFrame(): void {
    this.#textures.endFrame();
  }

  dispose(): void {
    this.#textures.clear();
  }

  #sampler({ wrap: [addressModeU, addressModeV], nearest, minFilter }: Sampling): GPUSampler {
    const label = `${addressModeU} ${addressModeV} ${nearest} ${minFilter}`;
    const known = this.#samplers.get(label);
    if (known) return known;
    // With a limit of 0 on the level, the filter for close by would be used from afar too.
    const fromAfar: GPUSamplerDescriptor =
      minFilter === 'mipmaps'
        ? { minFilter: 'linear', mipmapFilter: 'linear', maxAnisotropy: nearest ? 1 : mostAnisotropy }
        : { minFilter, mipmapFilter: 'nearest', lodMaxClamp: 0.25 };
    const sampler = this.device.createSampler({
      label,
      addressModeU,
      addressModeV,
      magFilter: nearest ? 'nearest' : 'linear',
      ...fromAfar,
    });
    this.#samplers.set(label, sampler);
    return sampler;
  }
}
