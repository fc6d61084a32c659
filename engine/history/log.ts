import { firstWhere } from '../search.ts';
import { type InputValues, isAfter, type Position, type RecordedCall } from './call.ts';
import { CallBlock, positionAfter } from './call-block.ts';

/** The calls of one branch of history. Later calls may be appended to it, but nothing that it holds ever changes. */
export interface Branch {
  readonly blocks: readonly CallBlock[];
  /** The block before the first, or the log itself if none has been forgotten. */
  readonly start: object;
}

/** The newest blocks stay unpacked, since late inputs rewrite them. */
const unpackedBlocks = 2;

/** The calls of some blocks that come before a position, each with its own. */
function* callsBefore(blocks: readonly CallBlock[], end: Position): Generator<[RecordedCall, Position], undefined> {
  for (const block of blocks) {
    for (const entry of block.entries()) {
      if (!isAfter(end, entry[1])) return;
      yield entry;
    }
  }
}

/** The recorded calls of the current branch, in order. Within a tick, its inputs come last. */
export class Log {
  #blocks: CallBlock[] = [];
  #start: object = this;
  /** False if the newest block lies in the middle of another branch, so that nothing may be added to it. */
  #ownsNewest = true;
  #lastRead: { readonly block: CallBlock; readonly calls: readonly RecordedCall[] } | undefined;

  get branch(): Branch {
    return { blocks: this.#blocks, start: this.#start };
  }

  /** Gives a function that lists the calls as they are now, from a tick on. Unpacking them waits until it is called. */
  lister(from: number): () => RecordedCall[] {
    const older = this.#blocks.slice(0, -1);
    const newest = this.#blocks.slice(-1).flatMap((block) => this.#read(block));
    return () => [...older.flatMap((block) => block.read()), ...newest].filter(({ tick }) => tick >= from);
  }

  /** The calls of the ticks from `from` to `to`, both included. */
  between(from: number, to = from): RecordedCall[] {
    const blocks = this.#blocks;
    const found: RecordedCall[] = [];
    for (let index = this.#firstReaching(from); index < blocks.length && blocks[index].first.tick <= to; index++) {
      const calls = this.#read(blocks[index]);
      for (let at = firstWhere(calls.length, (place) => calls[place].tick >= from); calls[at]?.tick <= to; at++)
        found.push(calls[at]);
    }
    return found;
  }

  inputsAt(tick: number): InputValues | undefined {
    const block = this.#blocks[this.#lastStartedBy(tick)];
    if (!block || block.last.tick < tick) return undefined;
    const calls = this.#read(block);
    const last = calls[firstWhere(calls.length, (place) => calls[place].tick > tick) - 1];
    return last.kind === 'inputs' && last.tick === tick ? last.values : undefined;
  }

  /** Only for a call at the very end of the history, which no earlier `branch` reaches. */
  append(call: RecordedCall): void {
    const blocks = this.#blocks;
    const newest = blocks.at(-1);
    if (newest && !newest.isFull && this.#ownsNewest) newest.append(call);
    else {
      blocks.push(new CallBlock(positionAfter(newest?.last, call), call));
      blocks.at(-1 - unpackedBlocks)?.pack();
      this.#ownsNewest = true;
    }
  }

  /** Puts `values` in place of a tick's inputs, which makes this another branch from there on. */
  rewriteInputs(tick: number, values: InputValues): void {
    const inputs = { kind: 'inputs', tick, values } as const;
    const index = Math.max(this.#lastStartedBy(tick), 0);
    const blocks = [...this.#blocks];
    const block = blocks.at(index);
    const isNewest = index >= blocks.length - 1;
    this.#blocks = blocks;
    if (!block || (isNewest && block.isFull && tick > block.last.tick)) this.append(inputs);
    else {
      blocks[index] = block.withInputs(inputs);
      this.#ownsNewest ||= isNewest;
      if (index < blocks.length - unpackedBlocks) blocks[index].pack();
    }
  }

  /** Drops all that comes after a position. Branches that were taken before are left as they were. */
  cut(end: Position): void {
    const blocks = this.#blocks;
    const reached = firstWhere(blocks.length, (index) => !isAfter(end, blocks[index].last));
    const index = Math.max(Math.min(reached, blocks.length - 1), 0);
    const kept = [...callsBefore(blocks.slice(index, index + 1), end)];
    this.#blocks = blocks.slice(0, index);
    this.#ownsNewest = kept.length > 0;
    if (kept.length === 0) return;
    const newest = new CallBlock(kept[0][1], kept[0][0]);
    for (const [call] of kept.slice(1)) newest.append(call);
    this.#blocks.push(newest);
  }

  /**
   * The first position before `end` at which another branch has other calls than this one, or `end` if there is none.
   * It is `undefined` if they part among the calls that have been forgotten.
   */
  partingFrom(other: Branch, end: Position): Position | undefined {
    const [ours, theirs] = [this.#blocks, this.#aligned(other)];
    if (!theirs) return undefined;
    if (ours === theirs) return end;
    let shared = 0;
    while (shared < ours.length && ours[shared] === theirs[shared]) shared++;
    const [first, second] = [ours, theirs].map((blocks) => callsBefore(blocks.slice(shared), end));
    for (;;) {
      const [a, b] = [first.next().value, second.next().value];
      if (!a && !b) return end;
      if (a && b && (a[0] === b[0] || JSON.stringify(a[0]) === JSON.stringify(b[0]))) continue;
      return a && !(b && isAfter(a[1], b[1])) ? a[1] : b?.[1];
    }
  }

  /** Makes a branch that `partingFrom` could place the current one. It must be `cut` before anything is appended. */
  switchTo(other: Branch): void {
    this.#blocks = this.#aligned(other) as CallBlock[];
  }

  /** Goes back to what `branch` gave, after nothing but `rewriteInputs` and `forgetBefore`. */
  revert({ blocks, start }: Branch): void {
    this.#blocks = blocks as CallBlock[];
    this.#start = start;
    this.#ownsNewest = false;
  }

  forgetBefore(tick: number): void {
    const first = Math.min(this.#firstReaching(tick), this.#blocks.length - 1);
    if (first <= 0) return;
    this.#start = this.#blocks[first - 1];
    this.#blocks = this.#blocks.slice(first);
  }

  /** Another branch's blocks from the place where this one's begin. */
  #aligned({ blocks, start }: Branch): readonly CallBlock[] | undefined {
    if (start === this.#start) return blocks;
    const index = blocks.indexOf(this.#start as CallBlock);
    return index < 0 ? undefined : blocks.slice(index + 1);
  }

  #firstReaching(tick: number): number {
    return firstWhere(this.#blocks.length, (index) => this.#blocks[index].last.tick >= tick);
  }

  #lastStartedBy(tick: number): number {
    return firstWhere(this.#blocks.length, (index) => this.#blocks[index].first.tick > tick) - 1;
  }

  #read(block: CallBlock): readonly RecordedCall[] {
    if (!block.isPacked) return block.read();
    if (this.#lastRead?.block !== block) this.#lastRead = { block, calls: block.read() };
    return this.#lastRead.calls;
  }
}
