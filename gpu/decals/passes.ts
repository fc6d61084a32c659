import type { ImageAsset } from '../../components/image.ts';
import { ceilPowerOfTwo, type ViewedTexture } from '../core/device/resources.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { imageSourceOf } from '../core/scene/texture-set.ts';
import mapModule from '../lights/decal_maps.wesl';
import { decalLayers, decalList } from '../lights/lists.ts';
import { fillLevel, ImageTextures, levelCountOf, mipmapPipelines, resize } from '../textures/image-textures.ts';

/** The layers that every device can have. Decals with further textures are left out. */
const mostLayers = 256;
/** Layers are made smaller until their first levels fit in this many texels, which take 128 MB. */
const mostTexels = 2 ** 25;

/** Every decal is painted in one pass, so their textures are layers of one array. */
class DecalMaps {
  #key = '';
  #maps: ViewedTexture | undefined;

  viewOf(frame: Frame, images: readonly ImageAsset[]): GPUTextureView {
    const key = images.map(({ hash }) => hash).join();
    if (this.#maps && key === this.#key) return this.#maps.view;
    this.dispose();
    let side = ceilPowerOfTwo(Math.max(...images.map(({ rows, columns }) => Math.max(rows, columns))));
    while (side * side * images.length > mostTexels) side /= 2;
    const label = 'decal textures';
    const mipLevelCount = levelCountOf(side, side);
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = frame.device.createTexture({
      label,
      size: [side, side, images.length],
      format: 'rgba8unorm-srgb',
      mipLevelCount,
      usage,
    });
    for (const [layer, image] of images.entries()) {
      const source = frame.state(ImageTextures).viewOf(frame, imageSourceOf(image), { isColor: true, usesAlpha: true });
      for (let mipLevel = 0; mipLevel < mipLevelCount; mipLevel++)
        fillLevel(
          frame,
          resize,
          source,
          { texture, mipLevel, origin: [0, 0, layer] },
          { isColor: true, multiplies: false, cutoff: 0 },
        );
    }
    this.#maps = { texture, view: texture.createView({ label, dimension: '2d-array' }) };
    this.#key = key;
    return this.#maps.view;
  }

  dispose(): void {
    this.#maps?.texture.destroy();
  }
}

export const uploadDecalTextures = definePass({
  name: 'textures',
  pipelines: [...mipmapPipelines, resize],
  when: (frame) => frame.get(decalList).some(({ texture }) => texture),
  run(frame) {
    const used = new Map(
      frame.get(decalList).flatMap(({ texture }) => (texture ? [[texture.hash, texture] as const] : [])),
    );
    const images = [...used.values()].slice(0, mostLayers).sort((a, b) => (a.hash < b.hash ? -1 : 1));
    frame.counts.decalTexturesLeftOut = used.size - images.length;
    frame.set(decalLayers, new Map(images.map(({ hash }, layer) => [hash, layer + 1])));
    frame.provide(mapModule, { decalMaps: frame.state(DecalMaps).viewOf(frame, images) });
  },
});
