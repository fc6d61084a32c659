import { refuseValue } from '../error.ts';
import { type ByteSource, type Chunk, listChunks } from './chunks.ts';
import { Container } from './container.ts';
import { joinBytes } from './delta.ts';
import { lastSegmentOf, type Replay } from './replay.ts';
import { SegmentFinder } from './segment-finder.ts';

const blockBytes = 256 * 1024;

/** Bytes that are only ever appended to. They are kept in blocks, so that growing never copies them. */
class GrowingSource implements ByteSource {
  length = 0;
  readonly #blocks: Uint8Array[] = [];

  append(bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length; ) {
      const at = this.length % blockBytes;
      if (at === 0) this.#blocks.push(new Uint8Array(blockBytes));
      const piece = bytes.subarray(done, done + blockBytes - at);
      this.#blocks[this.#blocks.length - 1].set(piece, at);
      done += piece.length;
      this.length += piece.length;
    }
  }

  subarray(from: number, to: number): Uint8Array {
    const pieces: Uint8Array[] = [];
    for (let start = from - (from % blockBytes); start < to; start += blockBytes)
      pieces.push(this.#blocks[start / blockBytes].subarray(Math.max(from - start, 0), to - start));
    return pieces.length === 1 ? pieces[0] : joinBytes(pieces);
  }
}

/**
 * Reads a replay that may still be being written, and gives it as it stands each time that it has grown. It ends with the
 * replay's end mark, or with the stream.
 */
export async function* readReplayStream(stream: AsyncIterable<Uint8Array>): AsyncGenerator<Replay, void> {
  if (typeof stream?.[Symbol.asyncIterator] !== 'function')
    throw refuseValue(['stream'], stream, 'a ReadableStream, or any async iterable of bytes');
  const source = new GrowingSource();
  const chunks: Chunk[] = [];
  let finder: SegmentFinder | undefined;
  for await (const bytes of stream) {
    if (!(bytes instanceof Uint8Array)) throw refuseValue(['a piece of the stream'], bytes, 'a Uint8Array');
    if (bytes.length === 0) continue;
    source.append(bytes);
    const known = chunks.length;
    const kinds = listChunks(source, chunks)
      .slice(known)
      .map(({ kind }) => kind);
    if (!kinds.some((kind) => kind === 'KEYF' || (finder && (kind === 'TICK' || kind === 'DONE')))) continue;
    finder ??= new SegmentFinder(new Container(source, chunks));
    const replay = lastSegmentOf(finder);
    yield replay;
    if (replay.isComplete) return;
  }
  // This refuses a stream that ended before its first keyframe, as it would a file.
  if (!finder) new Container(source);
}
