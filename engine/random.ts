import type seedrandom from 'seedrandom';
import alea from 'seedrandom/lib/alea.js';
import tychei from 'seedrandom/lib/tychei.js';

export type RandomState = Readonly<Record<string, seedrandom.State.Alea>>;

/** Named streams, each seeded from the world's seed and its own name, so that none disturbs another. */
export class RandomStreams {
  #streams = new Map<string, seedrandom.StatefulPRNG<seedrandom.State.Alea>>();

  next(seed: string, name: string): number {
    let stream = this.#streams.get(name);
    if (!stream) {
      stream = alea(JSON.stringify([seed, name]), { state: true });
      this.#streams.set(name, stream);
    }
    return stream();
  }

  capture(): RandomState {
    return Object.fromEntries([...this.#streams].map(([name, stream]) => [name, stream.state()]));
  }

  restore(saved: RandomState): void {
    this.#streams = new Map(Object.entries(saved).map(([name, state]) => [name, alea('', { state })]));
  }
}

/** Numbers in [0, 1) that follow from one integer: how an effect's seed becomes its look. */
export function randomFrom(seed: number): () => number {
  // The generator takes an integer as its state, which is far cheaper than hashing a string.
  return tychei(seed | 0);
}
