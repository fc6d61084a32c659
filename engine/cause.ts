import type { Draft } from './fields/layout.ts';
import type { Table } from './storage/table.ts';

/** MurmurHash3's finaliser, which lets every bit of a word affect every other. */
function avalanche(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/**
 * A whole number from 1 to 2⁵², which stands for a text. Every spawn needs one, so it is two lanes of multiplying and
 * rotating, and not a library's hash with its cost for each call.
 */
export function causeNumber(text: string): number {
  let [low, high] = [0x811c9dc5, text.length];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0xcc9e2d51);
    low = (low << 15) | (low >>> 17);
    high = Math.imul(((high << 13) | (high >>> 19)) + low, 0x1b873593);
  }
  return (avalanche(high ^ low) >>> 12) * 0x100000000 + avalanche(low + Math.imul(high, 5)) + 1;
}

/** What tells a new entity from others of its tick: its components, and the values of their fields that have `cause`. */
export function describeBirth(rows: ReadonlyMap<Table, Draft | null>, causeOf: (id: number) => number): string {
  const parts: string[] = [];
  for (const [{ definition, layout }, draft] of rows) {
    if (!draft || definition.name === 'identity') continue;
    let part = definition.name;
    for (const { spec, offset, width } of layout.columns) {
      if (!spec.cause) continue;
      const value = width ? draft.numbers[offset] : draft.boxes[offset]?.hash;
      part += ` ${spec.kind === 'entity' ? causeOf(value as number) : value}`;
    }
    parts.push(part);
  }
  return parts.sort().join();
}
