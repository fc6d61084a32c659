import type { Asset } from '../engine/assets/asset.ts';
import { field } from '../engine/fields/field.ts';
import { linearFromSrgb } from '../engine/fields/parse.ts';
import type { vec3 } from '../engine/math/index.ts';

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
  /** Whether any pixel is more than half transparent. */
  readonly hasHoles?: boolean;
}

/** A field that names an image. */
export const imageField = (description: string) => field.optional(field.asset<ImageAsset>(['image'], { description }));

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

export function hasHoles({ channels, white, samples, clear }: Samples): boolean {
  for (let at = channels - 1; channels % 2 === 0 && at < samples.length; at += channels)
    if (2 * samples[at] < white) return true;
  return clear !== undefined;
}

/** Pixels along each side of the lattice that a mean is taken over. A prime seldom lines up with a pattern. */
const meanSide = 17;

/** About the mean of an sRGB image, as linear light. */
export function meanColorOf({ rows, columns, channels, white, samples }: Samples): vec3.Vec3 {
  const mean: vec3.Vec3 = [0, 0, 0];
  const place = (step: number, length: number): number => Math.floor(((step + 0.5) / meanSide) * length);
  for (let at = 0; at < meanSide * meanSide; at++) {
    const first = (place(Math.floor(at / meanSide), rows) * columns + place(at % meanSide, columns)) * channels;
    for (let channel = 0; channel < 3; channel++)
      mean[channel] += linearFromSrgb(samples[first + (channels < 3 ? 0 : channel)] / white) / (meanSide * meanSide);
  }
  return mean;
}
