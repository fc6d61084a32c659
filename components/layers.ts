import { field } from '../engine/fields/field.ts';

/** There are sixteen layers, and each is one bit. */
export const everyLayer = 0xffff;

export const layerField = field.integer({
  default: 1,
  min: 0,
  max: everyLayer,
  description: 'The layers that it is in, as bits: 1, 2, 4 and so on to 32,768',
});

/** Any result of JavaScript's bitwise operators is accepted, so that `~4` means every layer but one. */
export const maskField = field.integer({
  default: everyLayer,
  min: -0x80000000,
  max: 0xffffffff,
  description: 'The layers that it meets, as bits',
});

interface Layered {
  readonly layer: number;
  readonly mask: number;
}

/** Two shapes meet only if the mask of each has a layer of the other. */
export const layersMeet = (a: Layered, b: Layered): boolean => (a.mask & b.layer) !== 0 && (b.mask & a.layer) !== 0;
