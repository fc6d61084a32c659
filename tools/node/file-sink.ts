import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { format, parse, resolve } from 'node:path';
import type { ReplaySink } from 'reprise';
import { attempt } from './file-error.ts';
import { lockFile } from './file-lock.ts';
import { makeFolderFor } from './write-file.ts';

/** A name beside a file's that no file has, such as `match.previous.replay`. */
function freeName(path: string, word: string): string {
  const { dir, name, ext } = parse(path);
  for (let count = 1; ; count++) {
    const candidate = format({ dir, name: `${name}.${word}${count > 1 ? `-${count}` : ''}`, ext });
    if (!existsSync(candidate)) return candidate;
  }
}

/**
 * Writes a replay to its path as it goes, so that a recorder that is killed leaves what it had written. A file that was
 * there waits beside it, and is deleted only once the new one is whole. Writes follow the file if it is renamed.
 */
export class FileSink implements ReplaySink {
  readonly #shownPath: string;
  #path: string;
  #descriptor: number | undefined;
  /** Where the file that was at the path waits. */
  #previous: string | undefined;
  #unlock: (() => void) | undefined;

  constructor(path: string) {
    this.#shownPath = path;
    this.#path = resolve(path);
  }

  write(bytes: Uint8Array): void {
    attempt('write', this.#shownPath, () => {
      this.#descriptor ??= this.#open();
      if (this.#unlock && fstatSync(this.#descriptor).nlink === 0)
        throw new Error('it was deleted during the recording');
      writeFileSync(this.#descriptor, bytes);
    });
  }

  close(isWhole: boolean): void {
    const [descriptor, previous] = [this.#descriptor, this.#previous];
    attempt('write', this.#shownPath, () => {
      try {
        if (descriptor !== undefined && previous && isWhole) fsyncSync(descriptor);
        if (previous && isWhole && this.#isAtPath()) rmSync(previous, { force: true });
        else if (previous) this.#bringBack(previous);
      } finally {
        if (descriptor !== undefined) closeSync(descriptor);
        this.#unlock?.();
      }
    });
  }

  #open(): number {
    makeFolderFor(this.#path);
    const existing = statSync(this.#path, { throwIfNoEntry: false });
    // A pipe or a device holds nothing that could be lost.
    if (existing && !existing.isFile()) return openSync(this.#path, 'w');
    if (existing) this.#path = realpathSync(this.#path);
    this.#unlock = lockFile(this.#path);
    if (existing) {
      accessSync(this.#path, constants.W_OK);
      const previous = freeName(this.#path, 'previous');
      renameSync(this.#path, previous);
      this.#previous = previous;
    }
    return openSync(this.#path, 'w', existing?.mode);
  }

  #isAtPath(): boolean {
    const there = statSync(this.#path, { throwIfNoEntry: false });
    return this.#descriptor !== undefined && there?.ino === fstatSync(this.#descriptor).ino;
  }

  /** Puts the earlier file back, since nothing whole has taken its place. What was recorded stays beside it. */
  #bringBack(previous: string): void {
    if (this.#isAtPath()) renameSync(this.#path, freeName(this.#path, 'unfinished'));
    if (!existsSync(this.#path)) renameSync(previous, this.#path);
  }
}
