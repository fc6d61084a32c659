import { hasHoles, type ImageAsset } from '../../components/image.ts';
import type { SkyMap } from '../../components/sky.ts';
import type { AssetType } from '../../engine/assets/asset.ts';

/** What an image is for is not known when it is loaded, so one type serves terrains, textures and skies. */
export const imageType: AssetType<ImageAsset> = {
  type: 'image',
  storedAs: 'height map',
  extensions: ['.png', '.jpg', '.jpeg', '.webp', '.ktx2'],
  async decode(bytes) {
    const image = await (await import('./decode.ts')).readSamples(bytes);
    return { ...image, hasHoles: hasHoles(image) };
  },
};

const rawType = (ending: string, mayHave8Bits: boolean): AssetType<ImageAsset> => ({
  type: 'image',
  storedAs: `${ending} heights`,
  extensions: [`.${ending}`],
  decode: async (bytes) => (await import('./raw.ts')).readRaw(bytes, mayHave8Bits),
});

export const rawHeightTypes = [rawType('r16', false), rawType('raw', true)];

const exrMark = 0x76;

export const skyMapType: AssetType<SkyMap> = {
  type: 'sky map',
  extensions: ['.hdr', '.exr'],
  async decode(bytes) {
    const panorama =
      bytes[0] === exrMark
        ? (await import('./exr.ts')).readExr(bytes)
        : (await import('./radiance.ts')).readRadiance(bytes);
    return { ...panorama, sun: (await import('./sun.ts')).findSun(panorama) };
  },
};
