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

  constructor(
    private readonly world: World,
    private readonly request: (tick: number) => void,
  ) {}

  /** How many hashes wait for the world to reach their ticks. */
  get size(): number {
    return this.#hashes.size;
  }

  expect(tick: number, hash: string): void {
    if (!this.isOff) this.#hashes.set(tick, hash);
  }

  check(settled: number): void {
    const { world } = this;
    for (const [tick, hash] of this.#hashes) {
      if (tick > settled) break;
      this.#hashes.delete(tick);
      if (this.suspect || this.isOff || tick < world.recording.firstTick) continue;
      if (world.hashAt(tick) !== hash) this.doubt(tick);
    }
  }

  /** Asks for the host's state of a tick, unless one is on its way. */
  doubt(tick: number): void {
    if (this.suspect) return;
    this.suspect = this.world.checkpoint(tick);
    this.request(tick);
  }

  /** Where the guest's state differs from one of the host's. `thrown` is what a system has thrown only at the guest. */
  compare(hosts: Checkpoint, thrown: unknown): { tick: number; text: string; differences: Difference[] } {
    const { world, suspect } = this;
    const { tick } = hosts;
    this.suspect = undefined;
    const isKept = tick >= world.recording.firstTick && tick <= world.confirmedTick;
    const ours = suspect?.tick === tick ? suspect : isKept && world.checkpoint(tick);
    const differences: Difference[] = [];
    for (const one of ours ? diffCheckpoints(world, ours, hosts) : [])
      if (differences.push(one) === mostDifferences) break;
    const findings = differences.slice(0, mostInText).map(({ text }) => text);
    if (thrown) findings.push(`a system then threw only at the guest: ${(thrown as Error).message}`);
    const found = findings.join('; ') || `the hashes differed at tick ${suspect?.tick}`;
    return { tick, text: `at tick ${tick}, at the guest and at the host: ${found}`, differences };
  }
}
