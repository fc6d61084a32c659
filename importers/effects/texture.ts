import { effectLimits } from '../../components/effects/limits.ts';
import type { Image } from '../../components/image.ts';
import { clamp } from '../../engine/math/index.ts';
import { readImage } from '../images/decode.ts';
import { readImageHeader } from '../images/header.ts';

/** A clear texel still counts for this much, so that an image whose colours are data keeps them where its alpha is 0. */
const leastWeight = 1;

/** Blends the four texels round each new one. They are weighted by alpha, so that what is clear leaves no fringe. */
function resized({ width, height, data }: Image, newWidth: number, newHeight: number): Image {
  const result = new Uint8ClampedArray(4 * newWidth * newHeight);
  for (let row = 0; row < newHeight; row++) {
    const y = clamp(((row + 0.5) * height) / newHeight - 0.5, 0, height - 1);
    for (let column = 0; column < newWidth; column++) {
      const x = clamp(((column + 0.5) * width) / newWidth - 0.5, 0, width - 1);
      let [red, green, blue, alpha, total] = [0, 0, 0, 0, 0];
      for (let corner = 0; corner < 4; corner++) {
        const at =
          4 * ((corner & 2 ? Math.ceil(y) : Math.floor(y)) * width + (corner & 1 ? Math.ceil(x) : Math.floor(x)));
        const share = (corner & 1 ? x % 1 : 1 - (x % 1)) * (corner & 2 ? y % 1 : 1 - (y % 1));
        const weight = share * (data[at + 3] + leastWeight);
        red += weight * data[at];
        green += weight * data[at + 1];
        blue += weight * data[at + 2];
        alpha += share * data[at + 3];
        total += weight;
      }
      const to = 4 * (row * newWidth + column);
      [result[to], result[to + 1], result[to + 2], result[to + 3]] = [red / total, green / total, blue / total, alpha];
    }
  }
  return { width: newWidth, height: newHeight, data: new Uint8Array(result.buffer) };
}

const powerOfTwoFor = (side: number): number => 1 << (32 - Math.clz32(side - 1));

/** Decodes an image, and makes its levels now, so that no frame has to. */
export async function readTexture(bytes: Uint8Array): Promise<Image[]> {
  const size = readImageHeader(bytes);
  if (Math.max(size.width, size.height) > effectLimits.textureSide)
    throw new Error(
      `it is ${size.width} × ${size.height}; an effect's texture may have ${effectLimits.textureSide} a side`,
    );
  const image = await readImage(bytes);
  const [width, height] = [powerOfTwoFor(image.width), powerOfTwoFor(image.height)];
  const levels = [width === image.width && height === image.height ? image : resized(image, width, height)];
  for (let last = levels[0]; last.width > 1 && last.height > 1; last = levels[levels.length - 1])
    levels.push(resized(last, last.width / 2, last.height / 2));
  return levels;
}
