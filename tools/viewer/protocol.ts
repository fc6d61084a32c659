// What passes between the page and the worker that simulates. All of it can be cloned.
import type { Camera, Component, SnapshotMessage, Vec3 } from 'reprise';

export interface Ray {
  readonly origin: Vec3;
  readonly direction: Vec3;
}

export interface DroppedFile {
  /** Its name, after those of any folders that it was dropped in. */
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

export interface Progress {
  /** Where the world stands. */
  readonly tick: number;
  /** The furthest tick of the current branch. */
  readonly recorded: number;
  /** The events of the ticks just run. */
  readonly marks: readonly Mark[];
  /** Left out if the last one sent is as near to what was asked for. */
  readonly picture?: SnapshotMessage;
  /** Given when the history has a new branch from `tick`: its length, and the marks known without running it. */
  readonly branch?: { readonly end: number; readonly marks: readonly Mark[] };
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
}

export type SavedKind = 'replay' | 'json' | 'zip';

export interface Requests {
  /** `aspect` is the picture's width over its height. */
  open(source: Source, aspect: number): Opened;
  /** Works towards a tick for a moment. Ask again until it is there. */
  reach(tick: number): Progress;
  /** `id` is the entity changed or made; there is none if a ray met no surface. */
  change(tick: number, change: Change): Progress & { readonly id?: number };
  undo(): Progress;
  save(kind: SavedKind): Saved;
}

export interface Request {
  readonly method: keyof Requests;
  readonly parameters: readonly unknown[];
}

/** Replies come in the order of the requests. */
export type Reply = { readonly result: unknown } | { readonly error: string };

/** Sent before a reply that is long in coming: how much of the work is done, from 0 to 1. */
export interface Share {
  readonly share: number;
}
