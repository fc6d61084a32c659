interface Position {
  readonly journal: Journal;
  readonly length: number;
}

/** A reader that has fallen this many entries behind must look at everything. */
const longest = 4096;

/** The keys of things in the order that they changed, for any number of readers who each remember how far they got. */
export class Journal {
  #keys: number[] = [];
  #dropped = 0;

  add(key: number): void {
    if (this.#keys.push(key) < 2 * longest) return;
    this.#keys = this.#keys.slice(longest);
    this.#dropped += longest;
  }

  position(): object {
    return { journal: this, length: this.#dropped + this.#keys.length } satisfies Position;
  }

  /** `undefined` if the position is another journal's, or is too far back. */
  since(position: object): number[] | undefined {
    const { journal, length } = position as Position;
    return journal === this && length >= this.#dropped ? this.#keys.slice(length - this.#dropped) : undefined;
  }
}
