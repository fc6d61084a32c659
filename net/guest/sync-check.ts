import type { Checkpoint } from '../../engine/checkpoint.ts';
import { type Difference, diffCheckpoints } from '../../engine/desync/difference.ts';
import type { World } from '../../engine/world.ts';

const mostDifferences = 100;
const mostInText = 5;

/** Compares a guest's hashes with the host's, and then their states. */
export class SyncCheck {
  /** The guest's own state at the first hash that differed, until the host's has come. */
  suspect: Checkpoint | undefined;
  /** After a desync that is not mended, there is nothing more to find. */
  isOff = false;
  readonly #hashes = new Map<number, string>();

  constructor(private readonly world: World) {}

  /** How many hashes wait for the world to reach their ticks. */
  get size(): number {
    return this.#hashes.size;
  }

  expect(tick: number, hash: string): void {
    if (!this.isOff) this.#hashes.set(tick, hash);
  }

  /** Checks the hashes up to `settled`, and gives the tick of one that differs. */
  check(settled: number): number | undefined {
    const { world } = this;
    let found: number | undefined;
    for (const [tick, hash] of this.#hashes) {
      if (tick > settled) break;
      this.#hashes.delete(tick);
      if (this.suspect || this.isOff || tick < world.recording.firstTick || world.hashAt(tick) === hash) continue;
      this.suspect = world.checkpoint(tick);
      found = tick;
    }
    return found;
  }

  /** Where the guest's state differs from one of the host's, whose tick the world must have settled. */
  compare(hosts: Checkpoint): { tick: number; text: string; differences: Difference[] } {
    const { world, suspect } = this;
    const { tick } = hosts;
    this.suspect = undefined;
    const differences: Difference[] = [];
    const ours = suspect?.tick === tick ? suspect : tick >= world.recording.firstTick && world.checkpoint(tick);
    if (ours)
      for (const one of diffCheckpoints(world, ours, hosts)) if (differences.push(one) === mostDifferences) break;
    const places = differences.slice(0, mostInText).map(({ text }) => text);
    const text = `at tick ${tick}, at the guest and at the host: ${places.join('; ') || `the hashes differed at tick ${suspect?.tick}`}`;
    return { tick, text, differences };
  }
}
