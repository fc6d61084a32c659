import { type Change, InputLog } from '../inputs/input-log.ts';
import { LocalPlayers } from '../inputs/local-players.ts';
import { predictedFrames } from '../inputs/prediction.ts';
import type { HostMessage } from '../protocol/messages.ts';
import { type Match, patienceOf } from '../protocol/role.ts';

/** Decides the inputs of each tick, and runs the host's world on them before any guest is told that they are final. */
export class Referee {
  readonly log: InputLog;
  readonly #local: LocalPlayers;
  /** What the guests have not been told. */
  #changes: Change[] = [];
  #told = '';
  #hashedTick: number;

  constructor(private readonly match: Match) {
    const { world, settings } = match;
    this.log = new InputLog(world.tick);
    this.#local = new LocalPlayers(settings.players, settings.readInput);
    this.#hashedTick = world.tick;
  }

  /** Takes in the inputs of some players, who give no other for a tick before `until`. */
  add(players: readonly string[], changes: readonly Change[], until: number): void {
    const { knownUntil } = this.log;
    for (const change of changes) this.#apply(change);
    for (const player of players) if (knownUntil.has(player)) knownUntil.set(player, until);
  }

  remove(players: readonly string[]): void {
    for (const player of players) if (this.log.knownUntil.has(player)) this.#apply([this.log.confirmed, player, null]);
  }

  sampleLocalPlayers(tick: number): void {
    const { players, inputDelay } = this.match.settings;
    this.add(players, this.#local.sample(this.log.confirmed, tick + inputDelay + 1), this.#local.until as number);
  }

  /**
   * Confirms what can be confirmed by `tick`. If a system throws, and does not without one of the groups of players in
   * `suspects`, `blame` is told of that group and must remove it.
   */
  advance(
    tick: number,
    suspects: readonly (readonly string[])[],
    blame: (group: number, error: unknown) => void,
  ): void {
    const { log } = this;
    const { settings, rollback } = this.match;
    const known = Math.min(...log.knownUntil.values());
    const confirmed = Math.max(
      Math.min(tick, Math.max(known, tick - patienceOf(settings.maxPrediction))),
      log.confirmed,
    );
    // A host with no player of its own has no use for a prediction.
    const target = settings.players.length ? tick : confirmed;
    const failure = this.#run(target, confirmed, []);
    if (failure) {
      const groups = suspects.map((_, group) => group);
      const passesWithout = (some: number[]): boolean =>
        !this.#run(
          target,
          confirmed,
          some.flatMap((group) => suspects[group]),
        );
      const guilty = [...groups.map((group) => [group]), groups].find(passesWithout);
      if (!guilty) throw failure.error;
      for (const group of guilty) blame(group, failure.error);
    }
    log.confirmed = confirmed;
    rollback.settle(confirmed);
    log.forgetBefore(confirmed);
  }

  /** What every guest must be told since the last call. With `isLast`, it has the hash of the confirmed tick. */
  news(isLast = false): HostMessage[] {
    const { world, settings } = this.match;
    const { confirmed, players, knownUntil } = this.log;
    const known = players.map((player) => Math.max((knownUntil.get(player) as number) - confirmed, 0));
    const told = [confirmed, known].join();
    const messages: HostMessage[] = [];
    if (this.#changes.length || told !== this.#told)
      messages.push({ type: 'progress', confirmed, known, changes: this.#changes });
    this.#changes = [];
    this.#told = told;
    const tick = isLast ? confirmed : confirmed - (confirmed % settings.hashInterval);
    if (isLast || tick > this.#hashedTick) messages.push({ type: 'hash', tick, hash: world.hashAt(tick) });
    this.#hashedTick = Math.max(tick, this.#hashedTick);
    return messages;
  }

  #apply(change: Change): void {
    this.log.apply(change);
    this.#changes.push(change);
  }

  #run(target: number, confirmed: number, without: readonly string[]): { error: unknown } | undefined {
    const { rollback, settings } = this.match;
    return rollback.run(target, (from, to) => {
      const frames = predictedFrames(this.log, from, to, confirmed, settings.predict);
      for (const frame of frames) for (const player of without) frame.delete(player);
      return frames;
    });
  }
}
