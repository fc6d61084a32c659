/** A player's input as JSON, which holds from the step that leaves `tick`. `null` says that the player has left. */
export type Change = readonly [tick: number, player: string, input: string | null];

/** The input of each player who is present in one step. */
export type Frame = ReadonlyMap<string, string>;

function applyTo(frame: Map<string, string>, changes: ReadonlyMap<string, string | null> | undefined): void {
  for (const [player, input] of changes ?? []) {
    if (input === null) frame.delete(player);
    else frame.set(player, input);
  }
}

/** The players' inputs from some tick on. The host writes one, and each guest keeps a copy of it. */
export class InputLog {
  /** For each player who is present or about to be, the first tick whose input is not yet known. */
  readonly knownUntil = new Map<string, number>();
  /** The inputs of all earlier ticks are final. */
  confirmed: number;
  /** The earliest tick that it still has. */
  first: number;
  /** What holds as `first` begins. */
  readonly #held = new Map<string, string>();
  readonly #changes = new Map<number, Map<string, string | null>>();

  constructor(tick: number) {
    this.confirmed = this.first = tick;
  }

  /** Those in `knownUntil`, in the order that messages list them. */
  get players(): string[] {
    return [...this.knownUntil.keys()].sort();
  }

  /** How many ticks have a change. */
  get size(): number {
    return this.#changes.size;
  }

  /** Leaving takes back the player's later inputs. */
  apply([tick, player, input]: Change): void {
    if (input === null) {
      for (const [later, changes] of this.#changes) if (later > tick) changes.delete(player);
      this.knownUntil.delete(player);
    } else this.knownUntil.set(player, Math.max(this.knownUntil.get(player) ?? 0, tick + 1));
    this.#changes.set(tick, (this.#changes.get(tick) ?? new Map<string, string | null>()).set(player, input));
  }

  /** The frames of the steps that leave `from` up to `to`, passing over the changes from `ignoredFrom` on. */
  frames(from: number, to: number, ignoredFrom = Infinity): Map<string, string>[] {
    const frame = new Map(this.#held);
    const frames: Map<string, string>[] = [];
    for (let tick = this.first; tick < to; tick++) {
      if (tick < ignoredFrom) applyTo(frame, this.#changes.get(tick));
      if (tick >= from) frames.push(new Map(frame));
    }
    return frames;
  }

  /** The changes that make a copy of it from an empty log. */
  changes(): Change[] {
    const later = [...this.#changes].sort(([a], [b]) => a - b);
    return [[this.first, this.#held] as const, ...later].flatMap(([tick, inputs]) =>
      Array.from(inputs, ([player, input]): Change => [tick, player, input]),
    );
  }

  forgetBefore(tick: number): void {
    for (; this.first < tick; this.first++) {
      applyTo(this.#held, this.#changes.get(this.first));
      this.#changes.delete(this.first);
    }
  }
}
