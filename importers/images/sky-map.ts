import type { SkyMap } from '../../components/sky.ts';
import type { AssetType } from '../../engine/assets/asset.ts';

const longestHeader = 4096;

export const skyMapType: AssetType<SkyMap> = {
  type: 'sky map',
  extensions: ['.hdr'],
  async decode(bytes) {
    const [{ default: parseHdr }, { checkImageSize, decoded, largestTexture }] = await Promise.all([
      import('parse-hdr'),
      import('./decode.ts'),
    ]);
    const header = /^#\?.*?\n(-Y (\d+) \+X (\d+)\n)/s.exec(
      new TextDecoder('latin1').decode(bytes.subarray(0, longestHeader)),
    );
    if (!header?.[0].includes('FORMAT=32-bit_rle_rgbe'))
      throw new Error('it is not a Radiance RGBE picture with rows from the top');
    const [height, width] = [Number(header[2]), Number(header[3])];
    checkImageSize(width, height, largestTexture);
    // The parser gives up after twenty lines of header, so it gets only the two that matter.
    const brief = new TextEncoder().encode(`FORMAT=32-bit_rle_rgbe\n${header[1]}`);
    const trimmed = bytes.slice(header[0].length - brief.length);
    trimmed.set(brief);
    // The parser divides each mantissa by 255, where the format has 256.
    const data = decoded(() => parseHdr(trimmed)).data.map((value, index) =>
      index % 4 === 3 ? value : (value * 255) / 256,
    );
    return { width, height, data };
  },
};
