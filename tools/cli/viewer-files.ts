import { readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { RepriseError } from 'reprise';
import { refuseFile } from '../node/file-error.ts';
import { importFeatures } from '../scene/modules.ts';
import { emptySceneText } from '../scene/stages.ts';
import { kindOfFile } from '../viewer/file-kinds.ts';
import type { SceneList, ServedModules, ServedScene } from '../viewer/served.ts';
import { openScene } from './open-scene.ts';
import { moduleAddress, readModules } from './viewer-modules.ts';
import { type FileToWrite, writeFiles } from './viewer-saving.ts';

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

const pathsOf = (urls: Iterable<string>): string[] =>
  [...urls].flatMap((url) => (url.startsWith('file:') ? fileURLToPath(url) : []));

/**
 * All that the viewer may read and write. A request to read can only pick among the listed scenes, the files that
 * loading one of them has read, and the game's modules. Each is read afresh, so that an edit shows.
 */
export class ViewerFiles {
  readonly #assets = new Map<string, ReadonlyMap<string, Uint8Array>>();
  readonly #watches = new Map<string, FileWatcher>();
  /** For each of the user's own scenes that has been opened, the files that may be replaced. */
  readonly #writable = new Map<string, Set<string>>();
  #modules: ReadonlyMap<string, string> = new Map();
  #lastWrite: Promise<unknown> = Promise.resolve();

  constructor(
    /** The user's own files, by name. */
    private readonly own: Map<string, string>,
    /** Gives the demos, by name. They are never written, since the next build or install would replace them. */
    private readonly demos: () => [string, string][],
    private readonly moduleFiles: readonly string[],
  ) {}

  list(open: string): SceneList {
    const scenes = this.#scenes;
    const file = scenes.get(open);
    const revision = file ? this.#watch(open, file).poll() : 0;
    return { names: [...scenes.keys()], revision, canCreate: this.own.size > 0 };
  }

  /** Writes files of one of the user's own scenes. */
  async save(name: string, files: readonly FileToWrite[]): Promise<SceneList> {
    // The page may be older than this server.
    if (this.own.has(name) && !this.#writable.has(name)) await this.scene(name);
    const writable = this.#writable.get(name);
    if (!writable) throw new RepriseError(`${name} is not one of the scenes that this server writes`);
    await this.#write(files, writable);
    for (const { path } of files) writable.add(path);
    this.#watch(name, this.own.get(name) as string).add(writable);
    return this.list(name);
  }

  /** Makes an empty scene beside the user's own file. */
  async create(name: string): Promise<SceneList> {
    const [first] = this.own.values();
    if (!first) throw new RepriseError('the server was given no file, and so has no folder to write in');
    if (name !== basename(name) || kindOfFile(name) !== 'scene')
      throw new RepriseError(`"${name}" must be the name of a .json file, with no folder`);
    const path = join(dirname(resolve(first)), name);
    await this.#write([{ path, bytes: Buffer.from(emptySceneText), replaces: '' }], new Set([resolve(first)]));
    this.own.set(name, path);
    return this.list(name);
  }

  async scene(name: string): Promise<ServedScene | undefined> {
    const file = this.#scenes.get(name);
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
    watch.add(pathsOf(assets.keys()));
    const kind = kindOfFile(file);
    if (!this.own.has(name) || kind === 'archive') return { source, base };
    this.#writable.set(name, new Set([...(this.#writable.get(name) ?? []), resolve(file), ...pathsOf(assets.keys())]));
    const url = kind === 'model' || kind === 'effect' ? undefined : pathToFileURL(file).href;
    const takenNames = readdirSync(dirname(file)).filter((other) => kindOfFile(other) === 'effect');
    return { source, base, writable: { url }, takenNames };
  }

  async replay(name: string): Promise<Uint8Array | undefined> {
    const file = this.#scenes.get(name);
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

  /** The user's own come first, and win over a demo of the same name. */
  get #scenes(): Map<string, string> {
    return new Map([...this.own, ...this.demos(), ...this.own]);
  }

  /** One write at a time, so that two pages cannot both pass the check for a change on disk. */
  #write(files: readonly FileToWrite[], served: ReadonlySet<string>): Promise<void> {
    const write = (): Promise<void> => writeFiles(files, served);
    const done = this.#lastWrite.then(write, write);
    this.#lastWrite = done;
    return done;
  }

  #watch(name: string, file: string): FileWatcher {
    const watch = this.#watches.get(file) ?? new FileWatcher();
    this.#watches.set(file, watch);
    // A replay that is still being recorded grows all the time.
    watch.add([...(kindOfFile(name) === 'replay' ? [] : [file]), ...this.#modules.keys()]);
    return watch;
  }
}
