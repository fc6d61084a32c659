import type { InputValue } from '../../engine/context.ts';
import { RepriseError } from '../../engine/error.ts';
import { rosterInput } from '../../engine/players.ts';
import type { World } from '../../engine/world.ts';
import type { Frame } from './input-log.ts';

const withRoster = (frame: Frame): Frame => new Map(frame).set(rosterInput, JSON.stringify([...frame.keys()].sort()));

/** Keeps a world in line with frames of input that may change until they are confirmed. */
export class Rollback {
  /** How often the world has been rewound, and how many ticks it has run again. */
  count = 0;
  ticks = 0;
  /** The world's ticks up to this one are final. */
  settled: number;
  /** What held in the step that reached `settled`. */
  #before: Frame = new Map();
  /** Where the world was last left. */
  #tick: number;
  #frames: readonly Frame[] = [];
  /** What the world has been given, for each tick that is not final. */
  readonly #given = new Map<number, Frame>();

  constructor(private readonly world: World) {
    this.settled = this.#tick = world.tick;
  }

  /** The players at the last final tick; `undefined` if none has been run since the start. */
  get settledPlayers(): string[] | undefined {
    const roster = this.#before.get(rosterInput);
    return roster === undefined ? undefined : JSON.parse(roster);
  }

  requireUnmoved(): void {
    const { tick } = this.world;
    if (tick !== this.#tick)
      throw new RepriseError(
        `a session steps its world itself, and this one was moved from tick ${this.#tick} to ${tick}`,
      );
  }

  /** Takes the world's present tick as final. */
  restart(): void {
    this.settled = this.#tick = this.world.tick;
    this.#before = new Map();
    this.#given.clear();
    this.world.confirm(this.settled);
  }

  /**
   * Corrects the ticks that the world has run, and steps it on to `target`. `framesOf` gives the frames of a span. If a
   * system throws, it gives the error, and may be called again with other frames.
   */
  run(target: number, framesOf: (from: number, to: number) => readonly Frame[]): { error: unknown } | undefined {
    const { world, settled } = this;
    this.#frames = framesOf(settled, Math.max(target, world.tick)).map(withRoster);
    try {
      this.#give(settled, world.tick);
      while (world.tick < target) {
        this.#give(world.tick, world.tick + 1);
        world.step();
      }
      return undefined;
    } catch (error) {
      return { error };
    } finally {
      this.#tick = world.tick;
    }
  }

  /** Makes final the ticks before `confirmed` that the last `run` reached. */
  settle(confirmed: number): void {
    const tick = Math.min(confirmed, this.world.tick);
    if (tick <= this.settled) return;
    this.#before = this.#frames[tick - this.settled - 1];
    for (; this.settled < tick; this.settled++) this.#given.delete(this.settled);
    this.world.confirm(tick);
  }

  /** Takes the world back to its last final tick. */
  dropPrediction(): void {
    if (this.world.tick === this.settled) return;
    this.world.seek(this.settled);
    this.world.branch();
    this.restart();
  }

  /** Gives the world what it lacks for the steps that leave `from` up to `to`, with one rewind. */
  #give(from: number, to: number): void {
    const missing: { player: string; text: string; tick: number }[] = [];
    for (let tick = from; tick < to; tick++) {
      const before = this.#frames[tick - this.settled - 1] ?? this.#before;
      const given = this.#given.get(tick);
      for (const [player, text] of this.#frames[tick - this.settled])
        if (text !== (given?.get(player) ?? before.get(player))) missing.push({ player, text, tick });
    }
    if (missing.length === 0) return;
    const { world } = this;
    world.inputs(missing.map(({ player, text, tick }) => ({ player, tick, value: JSON.parse(text) as InputValue })));
    for (const { player, text, tick } of missing)
      this.#given.set(tick, new Map(this.#given.get(tick)).set(player, text));
    if (missing[0].tick === world.tick) return;
    this.count++;
    this.ticks += world.tick - missing[0].tick;
  }
}
