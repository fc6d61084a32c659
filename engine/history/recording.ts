import { deepFreeze } from '../patch.ts';
import type { RecordedCall } from './call.ts';
import type { History } from './history.ts';

/** What a world can seek within, and what that costs. */
export interface Recording {
  readonly firstTick: number;
  readonly lastTick: number;
  readonly keyframeTicks: readonly number[];
  readonly keyframeBytes: number;
  /** Frozen. They are unpacked when first read, at a cost that grows with their number. */
  readonly calls: readonly RecordedCall[];
  /** The bytes or the file that it is played from, if it came from a replay. */
  readonly source: object | undefined;
  /** For a replay from other rules: why it is played only approximately. */
  readonly approximate: string | undefined;
}

export function describeRecording(history: History): Recording {
  const { firstTick, lastTick, keyframes, log, inexactness, source } = history;
  const ticks = new Set([...keyframes.all, ...keyframes.stored].map(({ tick }) => tick));
  const listCalls = log.lister(firstTick);
  let calls: readonly RecordedCall[] | undefined;
  return Object.freeze({
    firstTick,
    lastTick,
    keyframeTicks: [...ticks].sort((a, b) => a - b),
    keyframeBytes: keyframes.bytes,
    get calls() {
      calls ??= deepFreeze(listCalls());
      return calls;
    },
    source,
    approximate: inexactness,
  });
}
