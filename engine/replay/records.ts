import { field, type Values } from '../fields/field.ts';
import type { InputValues, RecordedCall } from '../history/call.ts';
import type { PendingInputs } from '../history/history.ts';
import type { RandomState } from '../random.ts';
import { gameVersionField, setupFields } from '../setup.ts';
import type { Digest, Globals } from '../state.ts';

// What each kind of chunk holds. docs/formats.md describes the same.

const names = field.list(field.string(), { default: [], maxLength: 10_000 });

export const rulesFields = {
  rulesVersion: field.integer({ min: 0 }),
  gameVersion: gameVersionField,
  tickRate: setupFields.tickRate,
  /** Each component's name, with a hash of how its fields are stored. */
  components: names,
  resources: names,
  /** What the game added, such as `system damage`. */
  needs: names,
};

export type RulesDescription = Values<typeof rulesFields>;

export const headerFields = {
  ...rulesFields,
  modules: names,
  /** It was saved from a world that was playing a replay approximately. */
  approximate: field.boolean({ default: false }),
};

export type Header = Values<typeof headerFields>;

export interface TicksRecord {
  /** What earlier chunks say of this tick and later ones no longer holds. */
  readonly from: number;
  /** One for each tick, at its end; empty where none was taken. */
  readonly hashes: readonly string[];
  /** Beside each hash, the parts of its digest. */
  readonly parts?: readonly (Digest['parts'] | null)[];
  readonly calls: readonly RecordedCall[];
}

/** A moment at which the game took a checkpoint, so that a later restore of it can be joined to what led there. */
export interface Mark {
  readonly tick: number;
  readonly hash: string;
  /** Those of its tick that had been made. */
  readonly calls: readonly RecordedCall[];
}

/** Additions to ticks that are already in the file. They change no state. */
export interface NotesRecord {
  readonly marks: readonly Mark[];
  /** The inputs of ticks that have gained a late one which was rightly predicted. */
  readonly inputs: readonly { readonly tick: number; readonly values: InputValues }[];
}

/** A restore to a state that the ticks before it in the file did not lead to. */
export interface Jump {
  readonly hash: string;
  /** The world did not know the state, so the calls of this tick that follow leave out those that it includes. */
  readonly isNewRecording: boolean;
}

/** A part's place among those of the file; or those of a whole part and of deltas, each from the result of the last. */
export type PartIndex = number | readonly number[];

/** The most parts in such a list. Each delta makes a seek a few milliseconds slower. */
export const longestChain = 10;
export type Parts = Readonly<Record<string, PartIndex>>;

/** The state at the end of a tick, its calls included. */
export interface KeyframeRecord {
  /** It comes before the calls of its tick, and replaces all that the file has from that tick on. */
  readonly first: boolean;
  readonly jump?: Jump;
  readonly entities: number;
  readonly globals: Globals;
  readonly random: RandomState;
  readonly setup: PartIndex;
  readonly tables: Parts;
  /** A large table has a part for each page in place of one in `tables`. */
  readonly pages?: Readonly<Record<string, readonly number[]>>;
  readonly grids: Parts;
  readonly resources: Parts;
  readonly neutral: Parts;
  /** Only a saved checkpoint has these two. */
  readonly pendingInputs?: PendingInputs;
  readonly callCount?: number;
}
