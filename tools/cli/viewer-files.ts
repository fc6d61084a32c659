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

/** Gives a string that changes when a file is saved, whether the editor writes in place or renames another file over it. */
function versionOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.mtimeMs} ${stats?.size} ${stats?.ino}`;
}

/** The file that could not be read, if that is what a failure comes from. */
function unreadFile(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  return 'path' in error && typeof error.path === 'string' ? [error.path] : unreadFile(error.cause);
}

/** Counts the changes to the files that one scene is made from. */
class FileWatcher {
  readonly #versions = new Map<string, string>();
  #revision = 0;

  add(files: Iterable<string>): void {
    for (const file of files) if (!this.#versions.has(file)) this.#versions.set(file, versionOf(file));
  }

  poll(): number {
    for (const [file, seen] of this.#versions) {
      const version = versionOf(file);
      if (version !== seen) this.#revision++;
      this.#versions.set(file, version);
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
  readonly #watches = new Map<string, FileWatcher>();
  #modules: ReadonlyMap<string, string> = new Map();

  constructor(
    /** Gives the files that can be opened, by name. */
    private readonly scenes: () => ReadonlyMap<string, string>,
    private readonly moduleFiles: readonly string[],
  ) {}

  list(open: string): SceneList {
    const scenes = this.scenes();
    const file = scenes.get(open);
    return { names: [...scenes.keys()], revision: file ? this.#watch(open, file).poll() : 0 };
  }

  async scene(name: string): Promise<ServedScene | undefined> {
    const file = this.scenes().get(name);
    if (!file || kindOfFile(name) === 'replay') return undefined;
    const watch = this.#watch(name, file);
    // Node caches a module by its URL, so each version of the file gets a URL of its own.
    const game = await importFeatures(
      this.moduleFiles.map((path) => ({ name: path, url: `${pathToFileURL(path)}?${versionOf(path)}` })),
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

  #watch(name: string, file: string): FileWatcher {
    const watch = this.#watches.get(file) ?? new FileWatcher();
    this.#watches.set(file, watch);
    // A replay that is still being recorded grows all the time.
    watch.add([...(kindOfFile(name) === 'replay' ? [] : [file]), ...this.#modules.keys()]);
    return watch;
  }
}
