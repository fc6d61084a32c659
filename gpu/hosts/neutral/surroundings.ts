import { refuseValue } from '../../../engine/error.ts';
import { field } from '../../../engine/fields/field.ts';
import { parseFields } from '../../../engine/fields/parse.ts';
import type { vec3 } from '../../../engine/math/index.ts';
import type { SkyMapSource } from '../../sky/description.ts';
import type { Panorama, Surroundings } from './types.ts';

export const radianceField = field.color({ default: [0, 0, 0], max: 10000 });
const colorFields = { color: radianceField, below: field.optional({ ...radianceField, default: undefined }) };

/** It has enough rows that the horizon between two colours is sharp. */
const blank: Panorama = { width: 1, height: 64, data: new Float32Array(4 * 64) };

/** Adds one colour to the upper half of a panorama, and another to the lower. */
function withColors({ width, height, data }: Panorama, above: vec3.Vec3, below: vec3.Vec3): Panorama {
  // Lossy HDR images hold values a little below 0, which the texture's format would turn into its brightest.
  const summed = data.map((value, at) => Math.max(value, 0) + ((2 * at < data.length ? above : below)[at % 4] ?? 0));
  return { width, height, data: summed };
}

/** Checks the surroundings that a host gives. */
export class SurroundingsReader {
  /** A number for each panorama, so that its pixels need not be compared. */
  readonly #serials = new WeakMap<Panorama, number>();
  #panoramaCount = 0;

  /** `longest` is the most pixels along a side of a panorama. */
  constructor(private readonly longest: number) {}

  read(name: string, given: Surroundings | undefined): SkyMapSource {
    if (Array.isArray(given) || typeof (given ?? {}) !== 'object')
      throw refuseValue(['light', name], given, 'an object, such as { color: [0.3, 0.4, 0.5] }');
    const { panorama: givenPanorama, ...colors } = given ?? {};
    const panorama = givenPanorama ?? blank;
    const { color, below = color } = parseFields(colorFields, colors, ['light', name]);
    const { width, height, data } = panorama;
    const { longest } = this;
    const fits = [width, height].every((side) => Number.isInteger(side) && side > 0 && side <= longest);
    if (!fits || !(data instanceof Float32Array) || data.length !== 4 * width * height)
      throw refuseValue(
        ['light', name, 'panorama'],
        { width, height, length: data?.length },
        `{ width, height, data }, at most ${longest} pixels a side, with a Float32Array of four numbers a pixel`,
      );
    if (!this.#serials.has(panorama)) this.#serials.set(panorama, this.#panoramaCount++);
    return { key: `${this.#serials.get(panorama)} ${color} ${below}`, build: () => withColors(panorama, color, below) };
  }
}
