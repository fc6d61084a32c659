import type { SceneSource } from 'reprise';

/** The reply to `scenes?open=`. */
export interface SceneList {
  /** The first is opened unless the page's address names another. */
  readonly names: readonly string[];
  /** This changes whenever one of the files of the scene that `open` names is saved. */
  readonly revision: number;
  /** Whether the server was given a file, beside which it can make a new scene. */
  readonly canCreate?: boolean;
}

/** The reply to `scene?name=`. Each file that it names is at `asset?scene=&url=`. */
export interface ServedScene {
  readonly source: SceneSource;
  readonly base: string;
  /** Is given if the server writes its files. `url` is the scene's own, unless it was made up round a model or an effect. */
  readonly writable?: { readonly url?: string };
  /** The names of the effect files that lie beside it. */
  readonly takenNames?: readonly string[];
}

/** The reply to `modules`: those given with `--module`, each with the name it was given by and where to import it. */
export type ServedModules = readonly { readonly name: string; readonly url: string }[];
