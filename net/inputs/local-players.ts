import type { Change } from './input-log.ts';

/** Asks for the inputs of this peer's own players, once for each tick. */
export class LocalPlayers {
  /** The first tick that has not been asked for; `undefined` before the first. */
  until: number | undefined;
  readonly #last = new Map<string, string>();

  constructor(
    private readonly players: readonly string[],
    private readonly read: (player: string, tick: number) => string,
  ) {}

  /** The changes up to the tick `until`. Ticks before `earliest` are passed over. If `read` throws, nothing is lost. */
  sample(earliest: number, until: number): Change[] {
    const last = new Map(this.#last);
    const changes: Change[] = [];
    for (let tick = Math.max(this.until ?? 0, earliest); tick < until; tick++) {
      for (const player of this.players) {
        const input = this.read(player, tick);
        if (input !== last.get(player)) changes.push([tick, player, input]);
        last.set(player, input);
      }
    }
    for (const [player, input] of last) this.#last.set(player, input);
    this.until = Math.max(this.until ?? 0, until);
    return changes;
  }
}
