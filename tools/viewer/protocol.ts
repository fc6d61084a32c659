// What passes between the page and the worker that simulates. All of it can be cloned.
import type { Camera, Component, Layer, RayHit, SnapshotMessage, Vec3 } from 'reprise';
import type { Plain } from './json-text.ts';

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

/** A file's text, or its bytes with an id that tells them from any others. */
export type DraftContent = string | { readonly id: string; readonly blob: Blob };

/** The files that have been edited or dropped, by their paths from the scene. */
export type DraftFiles = Readonly<Record<string, DraftContent>>;

/** A scene as it has been edited. */
export interface Draft {
  readonly text: string;
  readonly files: DraftFiles;
}

export function differingFiles(a: DraftFiles, b: DraftFiles): string[] {
  const keyOf = (content?: DraftContent): string | undefined => (typeof content === 'object' ? content.id : content);
  return Object.keys({ ...a, ...b }).filter((path) => keyOf(a[path]) !== keyOf(b[path]));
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
  /** Only a replay's edits are kept by the worker. */
  readonly edits?: EditState;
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
  /**
   * Is given if the picture is not yet that of the edited world: how many milliseconds the page may wait for another
   * edit, before it has the world catch up.
   */
  readonly catchUpDelay?: number;
  /** The world's `adjustments`, if they are not those that were last sent. */
  readonly adjustments?: readonly string[];
  /** Why the world could go no further. */
  readonly failure?: string;
}

export type ComponentSpec = Pick<Component, 'name' | 'description' | 'fields' | 'unique'>;

export interface Opened {
  readonly tickRate: number;
  readonly start: number;
  readonly components: readonly ComponentSpec[];
  /** A view of everything, for a scene with no camera. */
  readonly framing: Camera;
  /** What the user should know about the file. */
  readonly notices: readonly string[];
  /** A scene's text. A replay has none. */
  readonly text?: string;
  /** Whether the server writes the files that the scene names, and the scene itself. */
  readonly savesBack: 'nothing' | 'files' | 'all';
  /** The names of the effect files that lie beside it. */
  readonly takenNames: readonly string[];
  readonly progress: Progress;
}

/** A change to a replay. */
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

/** What the server has written, and its count of changes after that. */
export interface Written {
  readonly names: readonly string[];
  readonly revision?: number;
}

/** What an effect comes to with its parameters' defaults. */
export interface EffectReport {
  readonly lifespan: number;
  readonly layers: readonly { readonly layer: Layer; readonly particles: number; readonly cost: number }[];
}

export type SavedKind = 'replay' | 'json' | 'zip';

export interface Requests {
  /** `aspect` is the picture's width over its height. */
  open(source: Source, aspect: number): Opened;
  /** Works towards a tick for a moment. Ask again until it is there. The page has the snapshot of `shown`. */
  reach(tick: number, shown: number): Progress;
  /** `id` is the entity changed or made; there is none if a ray met no surface. */
  change(tick: number, change: Change, joinsLast: boolean): Progress & { readonly id?: number };
  undo(): Progress;
  redo(): Progress;
  /** A scene needs its `draft`. */
  save(kind: SavedKind, draft?: Draft): Saved;

  // The rest are for a scene.
  revise(tick: number, draft: Draft): Progress;
  /** Shows changes to entities, which the next `revise` or `reach` takes back. */
  preview(tick: number, sets: readonly (readonly [id: number, changes: Plain])[]): Progress;
  aim(tick: number, ray: Ray): RayHit | undefined;
  /** What a tool would spawn. */
  aimTool(tick: number, tool: string, size: string, ray: Ray): Plain | undefined;
  /** The middle of a model's underside. */
  measureBase(src: string, files: DraftFiles): Vec3;
  readText(src: string): string;
  describeEffect(src: string): EffectReport;
  saveBack(draft: Draft): Written;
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
