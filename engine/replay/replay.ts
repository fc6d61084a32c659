import type { AssetFiles } from '../assets/asset.ts';
import { refuseValue } from '../error.ts';
import type { Plain } from '../fields/parse.ts';
import type { RecordedCall } from '../history/call.ts';
import { refuseExtraArguments } from '../misuse.ts';
import { deepFreeze } from '../patch.ts';
import type { ByteSource } from './chunks.ts';
import { Container } from './container.ts';
import type { Header } from './records.ts';
import { SegmentFinder } from './segment-finder.ts';
import type { KeyframeEntry, Segment } from './segments.ts';

/** One segment of a replay file, which most files have only one of. */
export class Replay {
  readonly header: Header;
  /** False if the file was cut short, or its recorder never finished. It then ends at its last whole chunk. */
  readonly isComplete: boolean;
  readonly #container: Container;
  readonly #segment: Segment;
  readonly #segments: readonly Replay[];
  #calls: readonly RecordedCall[] | undefined;

  constructor(container: Container, segment: Segment, segments: readonly Replay[]) {
    this.#container = container;
    this.#segment = segment;
    this.#segments = segments;
    this.header = container.header;
    this.isComplete = container.chunks.at(-1)?.kind === 'DONE';
  }

  static insideOf(replay: Replay): { container: Container; segment: Segment } {
    return { container: replay.#container, segment: replay.#segment };
  }

  /** Every segment of the file, oldest first. A restore to a state that was never recorded starts a new one. */
  get segments(): readonly Replay[] {
    return this.#segments;
  }

  get firstTick(): number {
    return this.#segment.firstTick;
  }

  get lastTick(): number {
    return this.#segment.lastTick;
  }

  /** They are unpacked when first read. */
  get calls(): readonly RecordedCall[] {
    this.#calls ??= deepFreeze([...this.#segment.calls()]);
    return this.#calls;
  }

  get keyframes(): readonly KeyframeEntry[] {
    return this.#segment.keyframes;
  }

  /** Of the whole file. */
  get bytes(): number {
    return this.#container.source.length;
  }

  /** The hash that was recorded at the end of a tick, if one was. */
  hashAt(tick: number): string | undefined {
    return this.#segment.hashAt(tick);
  }

  /** The short hashes of its components and resources at that tick. */
  partsAt(tick: number): Readonly<Record<string, string>> | undefined {
    return this.#segment.partsAt(tick);
  }

  /** The scene that the world was made from. */
  scene(): Plain & { readonly entities: readonly never[] } {
    return this.#container.scene();
  }

  /** Every file that the world had loaded. */
  files(): AssetFiles[] {
    return this.#container.files();
  }
}

export const containerOf = (replay: Replay): Container => Replay.insideOf(replay).container;

export const segmentOf = (replay: Replay): Segment => Replay.insideOf(replay).segment;

/** The last segment of a file, as far as it has been written. */
export function lastSegmentOf(finder: SegmentFinder): Replay {
  const segments: Replay[] = [];
  for (const segment of finder.find()) segments.push(new Replay(finder.container, segment, segments));
  return Object.freeze(segments)[segments.length - 1];
}

export type ReplayInput = Replay | ByteSource | ArrayBuffer;

/** Checks a replay's bytes and gives its last segment. It makes no world, and needs none of a game's code. */
export function readReplay(input: ReplayInput): Replay {
  refuseExtraArguments('readReplay', 1, arguments);
  if (input instanceof Replay) return input;
  const source = input instanceof ArrayBuffer ? new Uint8Array(input) : input;
  if (typeof source?.subarray !== 'function') throw refuseValue(['replay'], input, 'a Uint8Array or an ArrayBuffer');
  return lastSegmentOf(new SegmentFinder(new Container(source)));
}
