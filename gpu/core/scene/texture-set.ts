import { type Image, type ImageAsset, rgbaOf } from '../../../components/image.ts';
import type { material } from '../../../components/material.ts';
import {
  type Finish,
  type Model,
  type ModelTexture,
  modelKey,
  type TextureSlot,
} from '../../../components/shape/model.ts';
import type { ViewOf } from '../../../engine/component.ts';
import type { ResolvedMaterial } from './materials.ts';

type OwnMaterial = ViewOf<typeof material> | undefined;

/** An image that is made only if no texture with its key is on the GPU already. */
export interface ImageSource {
  readonly key: string;
  build(): Image;
}

export interface SlotTexture extends Omit<ModelTexture, 'image'> {
  readonly image: ImageSource;
}

/** The textures and the finish of one material. `id` is its `textureSet` in material.wesl. */
export interface TextureSet extends Pick<ResolvedMaterial, 'blends' | 'cutoff'> {
  readonly id: number;
  readonly slots: Readonly<Partial<Record<TextureSlot, SlotTexture>>>;
  readonly finish: Finish | undefined;
}

export const imageSourceOf = (image: ImageAsset): ImageSource => ({ key: image.hash, build: () => rgbaOf(image) });

const ownImages = (own: OwnMaterial): Partial<Record<TextureSlot, ImageAsset>> => ({
  baseColor: own?.texture,
  normal: own?.normalTexture,
  roughnessMetal: own?.roughnessMetalTexture,
  emissive: own?.emissiveTexture,
});

export const hasOwnTextures = (own: OwnMaterial): boolean =>
  !!own && !!(own.texture ?? own.normalTexture ?? own.roughnessMetalTexture ?? own.emissiveTexture);

/** Gives equal materials one set, so that they are drawn together. */
export class TextureSets {
  #byKey = new Map<string, TextureSet>();
  #lastId = 0;

  /** `undefined` for a material with no textures and no finish. */
  of(
    own: OwnMaterial,
    source: { readonly model: Model; readonly material: number } | undefined,
    { blends, cutoff }: ResolvedMaterial,
  ): TextureSet | undefined {
    if (!source && !hasOwnTextures(own)) return undefined;
    const { textures = {}, finish } = source?.model.materials[source.material] ?? {};
    const images = Object.entries(ownImages(own)).filter(([, image]) => image);
    if (images.length + Object.keys(textures).length === 0 && !finish) return undefined;
    const key = `${source && modelKey(source.model)} ${source?.material} ${images.map(([slot, { hash }]) => slot + hash)}`;
    const known = this.#byKey.get(key);
    if (known) return known;
    const slots: Partial<Record<string, SlotTexture>> = {};
    for (const [slot, texture] of Object.entries(textures)) {
      const model = source?.model as Model;
      slots[slot] = {
        ...texture,
        image: { key: `${modelKey(model)} ${texture.image}`, build: () => model.images[texture.image] },
      };
    }
    for (const [slot, image] of images)
      slots[slot] = {
        image: imageSourceOf(image),
        layout: 0,
        wrap: ['repeat', 'repeat'],
        nearest: false,
        minFilter: 'mipmaps',
      };
    const set = { id: ++this.#lastId, slots, finish, blends, cutoff };
    this.#byKey.set(key, set);
    return set;
  }

  keepOnly(used: ReadonlySet<TextureSet | undefined>): void {
    this.#byKey = new Map([...this.#byKey].filter(([, set]) => used.has(set)));
  }
}
