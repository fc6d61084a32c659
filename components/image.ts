import type { Asset } from '../engine/assets/asset.ts';

/** RGBA bytes, rows top first. */
export interface Image {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

/** An image as its file has it: rows top first, `channels` to a pixel, each from 0 to `white`. */
export interface Samples {
  readonly rows: number;
  readonly columns: number;
  /** Grey, grey and alpha, RGB, or RGBA. */
  readonly channels: number;
  readonly white: number;
  readonly samples: Uint8Array | Uint16Array;
  /** The one colour that is transparent, in an image with no alpha. */
  readonly clear?: Uint16Array;
}

/** An image file, which may serve as a terrain's heights, a texture or a sky. */
export interface ImageAsset extends Asset, Samples {
  readonly type: 'image';
}

export function rgbaOf({ columns: width, rows: height, channels, white, samples, clear }: Samples): Image {
  if (channels === 4 && samples instanceof Uint8Array) return { width, height, data: samples };
  const data = new Uint8Array(width * height * 4);
  const bytes = new Uint8Array(white + 1).map((_, sample) => Math.round((sample * 255) / white));
  const [green, blue] = channels < 3 ? [0, 0] : [1, 2];
  const hasAlpha = channels % 2 === 0;
  for (let from = 0, to = 0; to < data.length; from += channels, to += 4) {
    data[to] = bytes[samples[from]];
    data[to + 1] = bytes[samples[from + green]];
    data[to + 2] = bytes[samples[from + blue]];
    if (hasAlpha) data[to + 3] = bytes[samples[from + channels - 1]];
    else if (!clear?.every((sample, channel) => samples[from + channel] === sample)) data[to + 3] = 255;
  }
  return { width, height, data };
}
