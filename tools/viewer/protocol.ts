// What passes between the page and the worker that simulates. All of it can be cloned.
import type { Camera, Component, SnapshotMessage, Vec3 } from 'reprise';

export interface Ray {
  readonly origin: Vec3;
  readonly direction: Vec3;
}

export interface DroppedFile {
  /** Its path within the folder that was dropped, or else just its name. */
  readonly path: string;
  readonly content: Blob;
}

/** A scene that the server lists, or with `files`, the path of one of them. */
export interface Source {
  readonly name: string;
  readonly files?: readonly DroppedFile[];
}

export interface Mark {
  readonly tick: number;
  /** An event's type; `fire` or `timeline` for an entry of the scene's timeline; `call` for a recorded call. */
  readonly kind: string;
}

/** A call that could not be made again, because of an edit before it. It stays in the history, and undo revives it. */
export interface SkippedCall {
  readonly tick: number;
  readonly reason: string;
}

export interface EditState {
  /** Identifies the current set of edits. Undo and redo return to earlier numbers. */
  readonly revision: number;
  readonly undoCount: number;
  readonly redoCount: number;
}

/** Says that the history has been rewritten. */
export interface Branch {
  /** The tick of the edit. What was simulated after it no longer holds. */
  readonly from: number;
  /** The last tick of the timeline. */
  readonly end: number;
  /** The marks that are known without simulating. */
  readonly marks: readonly Mark[];
  readonly edits: EditState;
}

export interface Progress {
  /** Where the world stands. */
  readonly tick: number;
  /** The furthest tick of the current branch. */
  readonly recorded: number;
  /** The events of the ticks just run. */
  readonly marks: readonly Mark[];
  /** The calls that have been skipped since the last reply. */
  readonly skipped: readonly SkippedCall[];
  /** It is left out if the page already has one that is as near to the tick that it asked for. */
  readonly snapshot?: SnapshotMessage;
  readonly branch?: Branch;
  /** Why the world could go no further. */
  readonly failure?: string;
}

export type ComponentSpec = Pick<Component, 'name' | 'description' | 'fields'>;

export interface Opened {
  readonly tickRate: number;
  readonly start: number;
  readonly components: readonly ComponentSpec[];
  /** A view of everything, for a scene with no camera. */
  readonly framing: Camera;
  /** What the user should know about the file. */
  readonly notices: readonly string[];
  readonly progress: Progress;
}

export type Change =
  | { readonly kind: 'tool'; readonly tool: string; readonly size: string; readonly ray: Ray }
  | { readonly kind: 'model'; readonly source: Required<Source>; readonly ray: Ray }
  | { readonly kind: 'set'; readonly id: number; readonly changes: Readonly<Record<string, unknown>> }
  | { readonly kind: 'remove'; readonly id: number };

export interface Saved {
  readonly content: Blob;
  readonly notices: readonly string[];
  /** Says what the file leaves out of the edited history, if anything. */
  readonly losses: readonly string[];
}

export type SavedKind = 'replay' | 'json' | 'zip';

export interface Requests {
  /** `aspect` is the picture's width over its height. */
  open(source: Source, aspect: number): Opened;
  /** Works towards a tick for a moment. Ask again until it is there. The page has the snapshot of `shown`. */
  reach(tick: number, shown: number): Progress;
  /** `id` is the entity changed or made; there is none if a ray met no surface. */
  change(tick: number, change: Change): Progress & { readonly id?: number };
  undo(): Progress;
  redo(): Progress;
  save(kind: SavedKind): Saved;
}

export interface Request {
  readonly method: keyof Requests;
  readonly parameters: readonly unknown[];
}

/** Replies come in the order of the requests. */
export type Reply = { readonly result: unknown } | { readonly error: string };

/** Is sent during a save, to say how much of the work is done, from 0 to 1. */
export interface SaveProgress {
  readonly fraction: number;
}
