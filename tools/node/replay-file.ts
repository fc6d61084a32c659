import { appendFileSync, closeSync, mkdirSync, openSync, readSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import {
  type ByteSource,
  type Component,
  loadReplay,
  type Recorder,
  type RecorderOptions,
  type Replay,
  type ReplayOptions,
  RepriseError,
  readReplay,
  recordReplay,
  type World,
} from 'reprise';
import { refuseFile } from './file-error.ts';

function attempt<Result>(verb: 'read' | 'write', path: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    return refuseFile(verb, path)(cause as Error);
  }
}

function readRange(path: string, from: number, to: number): Uint8Array {
  const bytes = new Uint8Array(to - from);
  const file = openSync(path, 'r');
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, from));
  } finally {
    closeSync(file);
  }
}

/** A file that is read piece by piece, so that its size does not count against memory. */
export function fileBytes(path: string): ByteSource {
  return {
    length: attempt('read', path, () => statSync(path).size),
    subarray: (from, to) => attempt('read', path, () => readRange(path, from, to)),
  };
}

/** Makes a `catch` handler that puts a file's name before a refusal. */
export function inFile(path: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof RepriseError) || error.message.startsWith(`cannot read ${path}`)) throw error;
    throw new RepriseError(`${path}: ${error.message}`, { cause: error.cause });
  };
}

/** `readReplay` for a file. Its keyframes stay on disk until they are needed. */
export function readReplayFile(path: string): Replay {
  try {
    return readReplay(fileBytes(path));
  } catch (error) {
    return inFile(path)(error);
  }
}

export async function loadReplayFile<Own extends Component = never>(
  path: string,
  options?: ReplayOptions<Own>,
): Promise<World<Own>> {
  return loadReplay(readReplayFile(path), options).catch(inFile(path));
}

/** `recordReplay` to a file, which is replaced. Each chunk is written as soon as it is ready. */
export function recordReplayFile<Own extends Component>(
  world: World<Own>,
  path: string,
  options?: RecorderOptions,
): Recorder {
  let isStarted = false;
  const write = (bytes: Uint8Array): void => {
    if (!isStarted) mkdirSync(dirname(path), { recursive: true });
    (isStarted ? appendFileSync : writeFileSync)(path, bytes);
    isStarted = true;
  };
  return recordReplay(world, (bytes) => attempt('write', path, () => write(bytes)), options);
}
