import type { Bond } from '../../queries/breakable/bonds.ts';
import type { Subject } from './subject.ts';

export const isSound = (subject: Subject, { first, second, strength }: Bond): boolean =>
  Math.max(subject.damageOf(first), subject.damageOf(second)) < strength;

/** The sets of a solid's pieces that sound bonds hold together, each in rising order. Only bonds that `join` count. */
export function islandsOf(subject: Subject, joins: (bond: Bond) => boolean = () => true): number[][] {
  const { kept, cutting } = subject.form;
  const left = new Set(kept);
  const islands: number[][] = [];
  for (const start of kept) {
    if (!left.delete(start)) continue;
    const island = [start];
    for (const piece of island) {
      for (const bond of cutting.pieces[piece].bonds) {
        const other = bond.first === piece ? bond.second : bond.first;
        if (!left.has(other) || !isSound(subject, bond) || !joins(bond)) continue;
        left.delete(other);
        island.push(other);
      }
    }
    islands.push(island.sort((a, b) => a - b));
  }
  return islands;
}

export const volumeOf = ({ form }: Subject, island: readonly number[]): number =>
  island.reduce((sum, piece) => sum + form.cutting.pieces[piece].volume, 0);

export function largestOf(subject: Subject, islands: readonly number[][]): number[] {
  const volumes = islands.map((island) => volumeOf(subject, island));
  return islands[volumes.indexOf(volumes.reduce((a, b) => Math.max(a, b)))];
}
