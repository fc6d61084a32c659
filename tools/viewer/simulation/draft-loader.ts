import { loadedAssets, loadScene, loadSceneText, type MadeAsset, type Scene, type World } from 'reprise';
import { baseName } from '../file-kinds.ts';
import type { Plain } from '../json-text.ts';
import type { Draft, DraftFiles } from '../protocol.ts';
import { type LoadedFile, record } from './loading.ts';
import { replaceFields } from './references.ts';
import { cachingInto, type Read, urlOf } from './scene-files.ts';

/** Copies a scene, with each file that it names replaced. */
export function replaceFiles(scene: Scene, components: World['components'], replace: (src: string) => unknown): Scene {
  const inPatch = (patch: unknown): Plain => replaceFields(patch as Plain, components, 'asset', replace);
  const inEntry = (entry: Plain): Plain =>
    Object.fromEntries(
      Object.entries(entry).map(([key, part]) => [key, typeof part === 'object' ? inPatch(part) : part]),
    );
  const { defaults = {}, entities, timeline = [] } = scene;
  return {
    ...scene,
    defaults: inPatch(defaults),
    entities: entities.map(inPatch),
    timeline: timeline.map(inEntry),
  } as unknown as Scene;
}

/** Makes worlds from drafts of one scene. Decoding is most of the cost of a load, so each file is decoded only once. */
export class DraftLoader {
  readonly #decoded: Map<string, MadeAsset>;
  readonly #components: World['components'];

  constructor(private readonly file: LoadedFile) {
    this.#decoded = loadedAssets(file.world);
    this.#components = file.world.components;
  }

  /** The file as it was last decoded, unless it has changed since. */
  decoded(src: string): MadeAsset | undefined {
    return this.#decoded.get(src);
  }

  /** Lets go of what was decoded from any of these files. */
  forget(paths: readonly string[]): void {
    const names = new Set(paths.map(baseName));
    for (const [src, { files }] of this.#decoded)
      if ([src, ...Object.keys(files.beside).map(decodeURIComponent)].some((path) => names.has(baseName(path))))
        this.#decoded.delete(src);
  }

  /** Reads a draft's own files, and any other as it was when the scene was opened. */
  reader(files: DraftFiles): Read {
    const { base, readCached } = this.file.files;
    const byUrl = new Map(Object.entries(files).map(([path, content]) => [urlOf(path, base).href, content]));
    return async (url) => {
      const content = byUrl.get(url.href);
      if (content === undefined) return readCached(url);
      return typeof content === 'string'
        ? new TextEncoder().encode(content)
        : new Uint8Array(await content.blob.arrayBuffer());
    };
  }

  async load(scene: Scene, files: DraftFiles): Promise<World> {
    const given = replaceFiles(scene, this.#components, (src) => this.#decoded.get(src) ?? src);
    const world = await loadScene(given, { ...this.#options(this.reader(files)), record });
    for (const [src, asset] of loadedAssets(world)) this.#decoded.set(src, asset);
    return world;
  }

  /** Loads a draft from its text, as a command would, and gives each file that this reads, by URL. */
  async filesOf({ text, files }: Draft): Promise<Map<string, Uint8Array>> {
    const used = new Map<string, Uint8Array>();
    const options = { ...this.#options(cachingInto(used, this.reader(files))), record: false };
    (await loadSceneText({ file: 'the scene', text }, options)).dispose();
    return used;
  }

  #options(read: Read) {
    return { ...this.file.game.features, base: this.file.files.base, read };
  }
}
