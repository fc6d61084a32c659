import { type Field, field } from '../../engine/fields/field.ts';
import { parseFields } from '../../engine/fields/parse.ts';

/** A part of a picture, in pixels from its top left. */
export interface Viewport {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export const pixelsUpTo = (max: number): Field<number> => field.integer({ min: 0, max, unit: 'pixels' });

/** Checks that `given` lies within a picture. Left out, it is the whole picture. */
export function viewportIn({ width, height }: Pick<Viewport, 'width' | 'height'>, given?: Viewport): Viewport {
  if (!given) return { x: 0, y: 0, width, height };
  const corner = { x: pixelsUpTo(width), y: pixelsUpTo(height) };
  const parse = (x: number, y: number): Viewport =>
    parseFields({ ...corner, width: pixelsUpTo(width - x), height: pixelsUpTo(height - y) }, given, ['viewport']);
  // The room that is left is known only once the corner has been checked.
  const { x, y } = parse(0, 0);
  return parse(x, y);
}
