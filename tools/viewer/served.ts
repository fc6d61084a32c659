import type { SceneSource } from 'reprise';

/** The reply to `scenes`. */
export interface SceneList {
  /** The first is opened unless the page's address names another. */
  readonly names: readonly string[];
}

/** The reply to `scene?name=`. Each file that it names is at `asset?scene=&url=`. */
export interface ServedScene {
  readonly source: SceneSource;
  readonly base: string;
}
