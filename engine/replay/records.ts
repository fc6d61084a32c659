import { field, type Values } from '../fields/field.ts';
import type { PendingInputs } from '../history/history.ts';
import type { RecordedCall } from '../history/log.ts';
import type { RandomState } from '../random.ts';
import { setupFields } from '../setup.ts';
import type { Digest, Globals } from '../state.ts';

// What each kind of chunk holds. docs/formats.md describes the same.

const names = field.list(field.string(), { default: [], maxLength: 10_000 });

export const headerFields = {
  rulesVersion: field.integer({ min: 0 }),
  tickRate: setupFields.tickRate,
  /** Each component's name, with a hash of how its fields are stored. */
  components: names,
  resources: names,
  /** What the game added, such as `system damage`. */
  needs: names,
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

/** A part's place among those of the file; or those of a base and of a delta from it. */
export type PartIndex = number | readonly [number, number];
export type Parts = Readonly<Record<string, PartIndex>>;

/** The state at the end of a tick, its calls included. */
export interface KeyframeRecord {
  /** The recording starts, or starts again, here. */
  readonly first: boolean;
  readonly entities: number;
  readonly globals: Globals;
  readonly random: RandomState;
  readonly setup: PartIndex;
  readonly tables: Parts;
  readonly grids: Parts;
  readonly resources: Parts;
  readonly neutral: Parts;
  /** Only a saved checkpoint has them. */
  readonly pendingInputs?: PendingInputs;
}
