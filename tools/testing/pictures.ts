import { RepriseError } from 'reprise';
import type { Picture } from 'reprise/gpu';

export interface PictureComparison {
  /** How many pixels have a channel that differs by more than the tolerance, and their share of all. */
  readonly differing: number;
  readonly share: number;
  /** The largest difference in any channel, and its column and row. */
  readonly largest: number;
  readonly largestAt: readonly [number, number];
  /** Over all channels. */
  readonly rootMeanSquare: number;
  /** Red where they differ, and black elsewhere. */
  readonly mask: Picture<Uint8Array>;
}

/** Compares two captures of one size and output. `tolerance` is in their own units: levels, radiance or metres. */
export function comparePictures(
  a: Picture<ArrayLike<number>>,
  b: Picture<ArrayLike<number>>,
  { tolerance = 0 } = {},
): PictureComparison {
  const { width, height } = a;
  const channels = a.data.length / (width * height);
  if (width !== b.width || height !== b.height || a.data.length !== b.data.length || !Number.isInteger(channels)) {
    const sizes = [a, b].map((picture) => `${picture.width} × ${picture.height} with ${picture.data.length} values`);
    throw new RepriseError(`pictures of ${sizes.join(' and of ')} cannot be compared`);
  }
  if (!(tolerance >= 0)) throw new RepriseError(`tolerance is ${tolerance}; it must be a number of at least 0`);
  const mask = new Uint8Array(width * height * 4);
  let [differing, largest, worst, squares] = [0, 0, 0, 0];
  for (let pixel = 0; pixel < width * height; pixel++) {
    let most = 0;
    for (let at = pixel * channels; at < (pixel + 1) * channels; at++) {
      // The sky's depth is infinite in both, and NaN is never right.
      const gap = a.data[at] === b.data[at] ? 0 : Math.abs(a.data[at] - b.data[at]) || Infinity;
      most = Math.max(most, gap);
      squares += gap * gap;
    }
    if (most > largest) [largest, worst] = [most, pixel];
    if (most > tolerance) differing++;
    mask[pixel * 4] = most > tolerance ? 255 : 0;
    mask[pixel * 4 + 3] = 255;
  }
  return {
    differing,
    share: differing / (width * height),
    largest,
    largestAt: [worst % width, Math.floor(worst / width)],
    rootMeanSquare: Math.sqrt(squares / a.data.length),
    mask: { width, height, data: mask },
  };
}
