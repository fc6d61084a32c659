import crc32 from 'crc-32';
import { deflateSync, Inflate } from 'fflate';
import { RepriseError } from '../error.ts';
import { joinBytes } from './delta.ts';
import { requireWithin } from './limits.ts';

export const replayFormat = 2;

/** Each kind of chunk, and what messages call it. */
const chunkKinds = {
  HEAD: 'header',
  SCEN: 'scene',
  FILE: 'asset',
  PART: 'part of a keyframe',
  KEYF: 'keyframe',
  TICK: 'run of ticks',
  NOTE: 'note',
  DONE: 'end mark',
};

export type ChunkKind = keyof typeof chunkKinds;

/** The limit that a kind of chunk counts towards. Parts count only in the keyframes that name them. */
export function limitOf(kind: ChunkKind): 'unpackedBytes' | 'indexBytes' | undefined {
  if (kind === 'PART') return undefined;
  return kind === 'TICK' || kind === 'KEYF' || kind === 'NOTE' ? 'indexBytes' : 'unpackedBytes';
}

/** Bytes that can be read at any place: a `Uint8Array`, or a file too large to hold. */
export interface ByteSource {
  readonly length: number;
  subarray(from: number, to: number): Uint8Array;
}

export interface Chunk {
  readonly kind: ChunkKind;
  /** Where its header starts in the file. */
  readonly offset: number;
  readonly packedBytes: number;
  readonly unpackedBytes: number;
  readonly check: number;
}

/** As in PNG, the high bit and the line ends show a file that has been treated as text. */
const signature = [0x89, 0x52, 0x50, 0x52, 0x0d, 0x0a, 0x1a, 0x0a];
const opening = { format: 8, check: 12, length: 16 };
const header = { packedBytes: 4, unpackedBytes: 8, contentCheck: 12, check: 16, length: 20 };
/** Deflate expands at most 1032 times, so this bounds what one push can allocate. */
const inflateStep = 32 * 1024;

function checksum(bytes: Uint8Array, seed = 0): number {
  return crc32.buf(bytes, seed | 0) >>> 0;
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

const [samples, sampleBytes] = [16, 512];

/** Judges large content by samples from all over it. Coded tiles and images would take long to deflate, for nothing. */
function isIncompressible(content: Uint8Array): boolean {
  if (content.length < 8 * samples * sampleBytes) return false;
  const starts = Array.from({ length: samples }, (_, index) => Math.floor(((index + 0.5) * content.length) / samples));
  const sample = joinBytes(starts.map((start) => content.subarray(start, start + sampleBytes)));
  return deflateSync(sample, { level: 2 }).length > 0.97 * sample.length;
}

/** Appends chunks to a file, one call of `write` each. */
export class ChunkWriter {
  bytes = 0;
  #count = 0;

  constructor(private readonly write: (bytes: Uint8Array) => void) {
    const start = new Uint8Array(opening.length);
    start.set(signature);
    viewOf(start).setUint32(opening.format, replayFormat, true);
    viewOf(start).setUint32(opening.check, checksum(start.subarray(0, opening.check)), true);
    this.#append(start);
  }

  add(kind: ChunkKind, content: Uint8Array): void {
    requireWithin('chunkBytes', content.length);
    requireWithin('chunks', ++this.#count);
    const packed = deflateSync(content, { level: isIncompressible(content) ? 0 : 2 });
    const chunk = new Uint8Array(header.length + packed.length);
    const view = viewOf(chunk);
    chunk.set(new TextEncoder().encode(kind));
    view.setUint32(header.packedBytes, packed.length, true);
    view.setUint32(header.unpackedBytes, content.length, true);
    view.setUint32(header.contentCheck, checksum(packed), true);
    // Seeded with its place, so that a chunk that is lost or moved shows too.
    view.setUint32(header.check, checksum(chunk.subarray(0, header.check), this.bytes), true);
    chunk.set(packed, header.length);
    this.#append(chunk);
  }

  #append(bytes: Uint8Array): void {
    requireWithin('fileBytes', this.bytes + bytes.length);
    this.bytes += bytes.length;
    this.write(bytes);
  }
}

/** Whether bytes begin as a replay or a saved checkpoint does. */
export function isReplay(bytes: ByteSource): boolean {
  const start = bytes.subarray(0, Math.min(bytes.length, 4));
  return start.length > 0 && start.every((byte, index) => byte === signature[index]);
}

function damaged(what: string, offset: number, reason: string, cause?: unknown): RepriseError {
  return new RepriseError(`the replay is damaged: the ${what} at byte ${offset} ${reason}`, { cause });
}

/** Checks how a file begins, and gives its format number. */
export function formatOf(source: ByteSource): number {
  if (!isReplay(source))
    throw new RepriseError(source.length ? 'this is not a replay: it does not begin as one' : 'the replay is empty');
  if (source.length < opening.length) return replayFormat;
  const start = source.subarray(0, opening.length);
  if (signature.some((byte, index) => byte !== start[index]))
    throw damaged('signature', 0, 'has changed, as when a file is copied as text');
  if (viewOf(start).getUint32(opening.check, true) !== checksum(start.subarray(0, opening.check)))
    throw damaged('format number', opening.format, 'fails its checksum');
  const format = viewOf(start).getUint32(opening.format, true);
  if (format > replayFormat)
    throw new RepriseError(
      `the replay has format ${format}, from a newer Reprise; this one reads up to ${replayFormat}`,
    );
  return format;
}

const endOf = ({ offset, packedBytes }: Chunk): number => offset + header.length + packedBytes;

/** Every whole chunk, checked but not unpacked. For a source that has grown, it adds to the `chunks` that it gave before. */
export function listChunks(source: ByteSource, chunks: Chunk[] = []): Chunk[] {
  requireWithin('fileBytes', source.length);
  formatOf(source);
  const last = chunks.at(-1);
  for (let offset = last ? endOf(last) : opening.length; offset + header.length <= source.length; ) {
    const bytes = source.subarray(offset, offset + header.length);
    const read = (at: number): number => viewOf(bytes).getUint32(at, true);
    const kind = String.fromCharCode(...bytes.subarray(0, header.packedBytes)) as ChunkKind;
    const failure = 'fails its checksum; a copy cut at that byte holds all that comes before';
    if (read(header.check) !== checksum(bytes.subarray(0, header.check), offset))
      throw damaged('chunk header', offset, failure);
    const [packedBytes, unpackedBytes, check] = [header.packedBytes, header.unpackedBytes, header.contentCheck].map(
      read,
    );
    const chunk = { kind, offset, packedBytes, unpackedBytes, check };
    requireWithin('chunkBytes', Math.max(chunk.unpackedBytes, chunk.packedBytes / 2));
    const end = endOf(chunk);
    if (end > source.length) break;
    if (check !== checksum(source.subarray(offset + header.length, end)))
      throw damaged(chunkKinds[kind] ?? 'chunk', offset, failure);
    requireWithin('chunks', chunks.push(chunk));
    offset = end;
  }
  return chunks;
}

function inflate(packed: Uint8Array, size: number): Uint8Array {
  const content = new Uint8Array(size);
  let filled = 0;
  const stream = new Inflate((part) => {
    if (filled + part.length > size) throw new Error(`it holds more than the ${size} bytes that it declares`);
    content.set(part, filled);
    filled += part.length;
  });
  for (let at = 0; at < packed.length; at += inflateStep)
    stream.push(packed.subarray(at, at + inflateStep), at + inflateStep >= packed.length);
  if (filled < size) throw new Error(`it holds fewer than the ${size} bytes that it declares`);
  return content;
}

/** Whatever goes wrong in `work` is laid to a chunk. */
export function blaming<Result>(chunk: Chunk, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw damaged(chunkKinds[chunk.kind], chunk.offset, `cannot be read: ${(cause as Error).message}`, cause);
  }
}

/** Inflates a chunk and hands it to `use`. */
export function readChunk<Result>(source: ByteSource, chunk: Chunk, use: (content: Uint8Array) => Result): Result {
  return blaming(chunk, () => {
    const packed = source.subarray(chunk.offset + header.length, endOf(chunk));
    if (checksum(packed) !== chunk.check) throw new Error('it has changed since the replay was opened');
    return use(inflate(packed, chunk.unpackedBytes));
  });
}
