import type { Block, Cutting } from './cutting.ts';

/** A convex set of pieces that rigid bodies take as one. */
export interface Hull extends Pick<Block, 'corners' | 'bounds'> {
  /** The same hull of the same cutting has the same name. */
  readonly name: string;
  readonly volume: number;
}

const volumeOf = (box: readonly number[]): number => (box[3] - box[0]) * (box[4] - box[1]) * (box[5] - box[2]);

/** Whether it is all of the box round it. */
export const isBox = ({ bounds, volume }: Pick<Hull, 'bounds' | 'volume'>): boolean =>
  volumeOf(bounds) <= volume * (1 + 1e-6);

/** Joins each box to one of the last `reach` before it, if the two make a box. */
export function joinBoxes(hulls: readonly Hull[], reach: number): Hull[] {
  const joined: Hull[] = [];
  const both = [0, 0, 0, 0, 0, 0];
  const absorbs = (at: number, { name, bounds, volume }: Hull): boolean => {
    const earlier = joined[at];
    for (let axis = 0; axis < 3; axis++) {
      both[axis] = Math.min(earlier.bounds[axis], bounds[axis]);
      both[axis + 3] = Math.max(earlier.bounds[axis + 3], bounds[axis + 3]);
    }
    const whole = { bounds: both, volume: earlier.volume + volume };
    if (!isBox(whole)) return false;
    const ends = `${earlier.name.split('-')[0]}-${name.split('-').at(-1)}`;
    joined[at] = { name: ends, corners: [], bounds: [...both], volume: whole.volume };
    return true;
  };
  for (const hull of hulls) {
    let at = isBox(hull) ? joined.length - 1 : -1;
    while (at >= 0 && !absorbs(at, hull)) at = at > joined.length - reach ? at - 1 : -1;
    if (at < 0) joined.push(hull);
  }
  return joined;
}

/**
 * Few convex sets that make up some pieces: whole blocks, and boxes of bricks, which have no `corners`. A block of a
 * mesh may bridge a hollow, so it is used only if `isRough`.
 */
export function hullsOf({ pieces, blocks, carver }: Cutting, kept: readonly number[], isRough: boolean): Hull[] {
  const hulls: Hull[] = [];
  for (let at = 0; at < kept.length; ) {
    const piece = pieces[kept[at]];
    const block = blocks[piece.block];
    const count = block.pieces.length;
    // A block's pieces are numbered in a row.
    const isWhole = kept[at] === block.pieces[0] && kept[at + count - 1] === block.pieces[count - 1];
    const { pieces: members, corners, bounds } = isWhole && (isRough || !carver) ? block : piece;
    const volume = members.reduce((sum, member) => sum + pieces[member].volume, 0);
    hulls.push({ name: members.length > 1 ? `${kept[at]}+` : `${kept[at]}`, corners, bounds, volume });
    at += members.length;
  }
  return joinBoxes(joinBoxes(hulls, 1), 32);
}
