import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { refuseFile } from '../node/file-error.ts';
import { importFeatures } from '../scene/modules.ts';
import { kindOfFile } from '../viewer/file-kinds.ts';
import type { SceneList, ServedModules, ServedScene } from '../viewer/served.ts';
import { openScene } from './open-scene.ts';
import { moduleAddress, readModules } from './viewer-modules.ts';

/** Differs after a save, whether the editor writes in place or renames another file over it. */
function stampOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.mtimeMs} ${stats?.size} ${stats?.ino}`;
}

/** The file that could not be read, if that is what a failure comes from. */
function unreadFile(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  return 'path' in error && typeof error.path === 'string' ? [error.path] : unreadFile(error.cause);
}

/** The files behind one scene, as they were last seen. */
class Watch {
  readonly #stamps = new Map<string, string>();
  #revision = 0;

  add(files: Iterable<string>): void {
    for (const file of files) if (!this.#stamps.has(file)) this.#stamps.set(file, stampOf(file));
  }

  look(): number {
    for (const [file, seen] of this.#stamps) {
      const stamp = stampOf(file);
      if (stamp !== seen) this.#revision++;
      this.#stamps.set(file, stamp);
    }
    return this.#revision;
  }
}

/**
 * All that the viewer may read. Nothing in a request becomes a path: it can only pick among the listed scenes, the
 * files that loading one of them has read, and the game's modules. Each is read afresh, so that an edit shows.
 */
export class ViewerFiles {
  readonly #assets = new Map<string, ReadonlyMap<string, Uint8Array>>();
  readonly #watches = new Map<string, Watch>();
  #modules: ReadonlyMap<string, string> = new Map();

  constructor(
    /** Gives the files that can be opened, by name. */
    private readonly scenes: () => ReadonlyMap<string, string>,
    private readonly moduleFiles: readonly string[],
  ) {}

  list(open: string): SceneList {
    const scenes = this.scenes();
    const file = scenes.get(open);
    return { names: [...scenes.keys()], revision: file ? this.#watch(open, file).look() : 0 };
  }

  async scene(name: string): Promise<ServedScene | undefined> {
    const file = this.scenes().get(name);
    if (!file || kindOfFile(name) === 'replay') return undefined;
    const watch = this.#watch(name, file);
    // Node keeps a module by its URL, so each version gets another.
    const game = await importFeatures(
      this.moduleFiles.map((path) => ({ name: path, url: `${pathToFileURL(path)}?${stampOf(path)}` })),
    );
    const { world, source, base, assets } = await openScene(file, game).catch((error) => {
      watch.add(unreadFile(error));
      throw error;
    });
    world.dispose();
    this.#assets.set(name, assets);
    watch.add([...assets.keys()].flatMap((url) => (url.startsWith('file:') ? fileURLToPath(url) : [])));
    return { source, base };
  }

  async replay(name: string): Promise<Uint8Array | undefined> {
    const file = this.scenes().get(name);
    return file && kindOfFile(name) === 'replay' ? readFile(file).catch(refuseFile('read', file)) : undefined;
  }

  asset(scene: string, url: string): Uint8Array | undefined {
    return this.#assets.get(scene)?.get(url);
  }

  async modules(): Promise<ServedModules> {
    this.#modules = await readModules(this.moduleFiles.map((name) => resolve(name)));
    return this.moduleFiles.map((name) => ({ name, url: moduleAddress(resolve(name)) }));
  }

  module(file: string): string | undefined {
    return this.#modules.get(file);
  }

  #watch(name: string, file: string): Watch {
    const watch = this.#watches.get(file) ?? new Watch();
    this.#watches.set(file, watch);
    // A replay that is still being recorded grows all the time.
    watch.add([...(kindOfFile(name) === 'replay' ? [] : [file]), ...this.#modules.keys()]);
    return watch;
  }
}
