import type { Patch } from '../patch.ts';
import { firstWhere } from '../search.ts';

/** A call made between ticks, as plain data. `inputs` act on the step that leaves their tick. */
export type Call =
  | { readonly kind: 'spawn'; readonly id: number; readonly entity: Patch }
  | { readonly kind: 'set'; readonly id: number; readonly changes: Patch }
  | { readonly kind: 'remove'; readonly id: number }
  | { readonly kind: 'command'; readonly name: string; readonly args: unknown }
  | { readonly kind: 'inputs'; readonly values: Readonly<Record<string, unknown>> };

export type RecordedCall = Call & { readonly tick: number };

/** Each entry points at the one before, so one entry stands for a whole branch of history. */
export interface Entry {
  readonly call: RecordedCall;
  /** How many came before it, counting those since forgotten. */
  readonly index: number;
  previous: Entry | undefined;
}

/** The recorded calls of the current branch, in order. Within a tick, its inputs come last. */
export class Log {
  #entries: Entry[] = [];
  /** The entry before the first that is kept. */
  #forgotten: Entry | undefined;

  get calls(): RecordedCall[] {
    return this.#entries.map(({ call }) => call);
  }

  /** Whether `entry` is on this branch; `undefined` stands for its very start. */
  includes(entry: Entry | undefined): boolean {
    return entry === this.#forgotten || (entry !== undefined && this.#entries[this.#position(entry) - 1] === entry);
  }

  next(entry: Entry | undefined): Entry | undefined {
    return this.#entries[this.#position(entry)];
  }

  /** Drops everything after `entry`, which must be on this branch. */
  cutAfter(entry: Entry | undefined): void {
    this.#entries.length = this.#position(entry);
  }

  append(call: RecordedCall): Entry {
    const previous = this.#entries.at(-1) ?? this.#forgotten;
    const entry = { call, index: previous ? previous.index + 1 : 0, previous };
    this.#entries.push(entry);
    return entry;
  }

  /** Makes the branch that ends in `last` the current one. False if it does not lead back to what is kept. */
  switchTo(last: Entry | undefined): boolean {
    const missing: Entry[] = [];
    let entry = last;
    for (; !this.includes(entry); entry = entry.previous) {
      if (!entry) return false;
      missing.push(entry);
    }
    this.cutAfter(entry);
    for (const restored of missing.reverse()) this.#entries.push(restored);
    return true;
  }

  /** The first tick at which the branch that ends in `last` differs from this one; `Infinity` if it does not. */
  partingTick(last: Entry | undefined): number {
    let [entry, tick] = [last, Infinity];
    for (; entry && !this.includes(entry); entry = entry.previous) tick = entry.call.tick;
    return Math.min(tick, this.next(entry)?.call.tick ?? Infinity);
  }

  /** The last value that a player gave after `entry`, for a tick up to `tick`. */
  lastInput(player: string, after: Entry | undefined, tick: number): unknown {
    for (let index = this.#firstAfter(tick) - 1; index >= this.#position(after); index--) {
      const { call } = this.#entries[index];
      if (call.kind === 'inputs' && Object.hasOwn(call.values, player)) return call.values[player];
    }
    return undefined;
  }

  callsAt(tick: number): RecordedCall[] {
    return this.#entries.slice(this.#firstAfter(tick - 1), this.#firstAfter(tick)).map(({ call }) => call);
  }

  /** The last entry that has been applied at the end of a tick. Its inputs have not. */
  lastAppliedAt(tick: number): Entry | undefined {
    return this.#entries[this.#firstAfter(tick) - (this.inputsAt(tick) ? 2 : 1)] ?? this.#forgotten;
  }

  inputsAt(tick: number): Readonly<Record<string, unknown>> | undefined {
    const call = this.#entries[this.#firstAfter(tick) - 1]?.call;
    return call?.kind === 'inputs' && call.tick === tick ? call.values : undefined;
  }

  /**
   * Puts `values` in place of a tick's inputs. Later entries are made anew, since they now lie on another branch.
   * Gives a function from the last entry that a later state included to the one that it includes now.
   */
  rewriteInputs(tick: number, values: Readonly<Record<string, unknown>>): (entry: Entry | undefined) => Entry {
    const replaces = this.inputsAt(tick) !== undefined;
    const later = this.#entries.splice(this.#firstAfter(tick));
    if (replaces) this.#entries.pop();
    const inputs = this.append({ kind: 'inputs', tick, values });
    const remade = new Map<Entry | undefined, Entry>(later.map((entry) => [entry, this.append(entry.call)]));
    return (entry) => remade.get(entry) ?? inputs;
  }

  /** Lets go of `entry` and all before it. */
  forgetThrough(entry: Entry | undefined): void {
    if (!entry) return;
    this.#entries.splice(0, this.#position(entry));
    entry.previous = undefined;
    this.#forgotten = entry;
  }

  #firstAfter(tick: number): number {
    return firstWhere(this.#entries.length, (index) => this.#entries[index].call.tick > tick);
  }

  /** How many kept entries there are up to and including this one. */
  #position(entry: Entry | undefined): number {
    return (entry?.index ?? -1) - (this.#forgotten?.index ?? -1);
  }
}
