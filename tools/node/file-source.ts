import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import type { ByteSource } from 'reprise';
import { attempt } from './file-error.ts';

const closeWhenCollected = new FinalizationRegistry<number>(closeSync);

/**
 * A file that is read piece by piece, so that its size does not count against memory. It is held open, so it stays
 * readable if it is renamed or replaced, or the working directory changes.
 */
export class FileSource implements ByteSource {
  readonly length: number;
  readonly #path: string;
  readonly #descriptor: number;

  constructor(path: string) {
    this.#path = path;
    this.#descriptor = attempt('read', path, () => openSync(path, 'r'));
    closeWhenCollected.register(this, this.#descriptor, this);
    this.length = fstatSync(this.#descriptor).size;
  }

  subarray(from: number, to: number): Uint8Array {
    const bytes = new Uint8Array(to - from);
    return bytes.subarray(
      0,
      attempt('read', this.#path, () => readSync(this.#descriptor, bytes, 0, bytes.length, from)),
    );
  }

  /** Whether a path leads to this file now, under any name. */
  isAt(path: string): boolean {
    const [ours, other] = [fstatSync(this.#descriptor), statSync(path, { throwIfNoEntry: false })];
    return ours.dev === other?.dev && ours.ino === other.ino;
  }

  close(): void {
    closeWhenCollected.unregister(this);
    closeSync(this.#descriptor);
  }
}

/** Lets `read` look at a file, and closes it at once. */
export function peekAtFile<Result>(path: string, read: (source: ByteSource) => Result): Result {
  const source = new FileSource(path);
  try {
    return read(source);
  } finally {
    source.close();
  }
}
