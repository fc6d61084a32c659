import { RepriseError } from '../error.ts';

/** What a replay may hold. Each is checked against what the file declares, before anything is unpacked. */
export const replayLimits = Object.freeze({
  fileBytes: 8 * 1024 * 1024 * 1024,
  chunks: 2_000_000,
  /** Of one chunk. */
  chunkBytes: 512 * 1024 * 1024,
  /** Of all that is held at once: the scene and the files together, or one keyframe. */
  unpackedBytes: 1024 * 1024 * 1024,
  /** Of the calls, hashes and lists of parts, which are read a chunk at a time. */
  indexBytes: 32 * 1024 * 1024 * 1024,
  entities: 2_000_000,
  ticks: 20_000_000,
});

const units = {
  fileBytes: 'bytes',
  chunks: 'chunks',
  chunkBytes: 'unpacked bytes in one chunk',
  unpackedBytes: 'unpacked bytes',
  indexBytes: 'unpacked bytes of calls and hashes',
  entities: 'entities',
  ticks: 'ticks',
};

export function requireWithin(limit: keyof typeof replayLimits, count: number): void {
  if (!(count <= replayLimits[limit]))
    throw new RepriseError(`the replay has ${count} ${units[limit]}; the limit is ${replayLimits[limit]}`);
}
