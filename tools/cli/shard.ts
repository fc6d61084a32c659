import { InvalidArgumentError } from 'commander';

/** One of `count` equal shares of a job, counted from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export const wholeJob: Shard = { index: 1, count: 1 };

export function parseShard(text: string): Shard {
  const [index, count] = (/^\s*(\d{1,6})\s*\/\s*(\d{1,6})\s*$/.exec(text) ?? []).slice(1).map(Number);
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('It must be I/N, such as 2/8, with I from 1 to N.');
}

/** Gives a shard its run of consecutive items. Each item belongs to exactly one shard. */
export function shareOf<Item>(items: readonly Item[], { index, count }: Shard): Item[] {
  const [from, to] = [index - 1, index].map((edge) => Math.ceil((edge * items.length) / count));
  return items.slice(from, to);
}
