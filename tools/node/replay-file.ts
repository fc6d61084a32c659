import {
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
import { FileSink } from './file-sink.ts';
import { FileSource } from './file-source.ts';

/** Makes a `catch` handler that puts a file's name before a refusal. */
export function inFile(path: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof RepriseError) || error.message.startsWith(`cannot read ${path}`)) throw error;
    throw new RepriseError(`${path}: ${error.message}`, { cause: error.cause });
  };
}

/** `readReplay` for a file. Its keyframes stay on disk until they are needed. */
export function readReplayFile(path: string): Replay {
  const source = new FileSource(path);
  try {
    return readReplay(source);
  } catch (error) {
    source.close();
    return inFile(path)(error);
  }
}

export async function loadReplayFile<Own extends Component = never>(
  path: string,
  options?: ReplayOptions<Own>,
): Promise<World<Own>> {
  return loadReplay(readReplayFile(path), options).catch(inFile(path));
}

/** `recordReplay` to a file. Each chunk is written as soon as it is ready, and an earlier file is kept until the end. */
export function recordReplayFile<Own extends Component>(
  world: World<Own>,
  path: string,
  options?: RecorderOptions,
): Recorder {
  if (typeof path !== 'string' || !path) throw new RepriseError(`the path to record to is ${JSON.stringify(path)}`);
  const source = world?.recording?.source;
  if (source instanceof FileSource && source.isAt(path))
    throw new RepriseError(`cannot write ${path}: this world is being played from it; record to another name`);
  return recordReplay(world, new FileSink(path), options);
}
