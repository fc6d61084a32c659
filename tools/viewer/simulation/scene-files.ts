import { RepriseError } from 'reprise';
import { baseName } from '../file-kinds.ts';
import type { DroppedFile, Source } from '../protocol.ts';

export type Read = (url: URL) => Promise<Uint8Array>;

const root = 'dropped';

export const pathOf = (url: URL): string => decodeURIComponent(url.pathname);

export const blobOf = (bytes: Uint8Array): Blob => new Blob([bytes as Uint8Array<ArrayBuffer>]);

/** The URL that a scene's path leads to. */
export function urlOf(path: string, base: string): URL {
  if (/^(https?|file|data|blob):/i.test(path)) return new URL(path);
  const start = /^[\\/]/.test(path) ? '' : /^[a-z]:/i.test(path) ? '/' : './';
  return new URL(start + path.replaceAll('\\', '/').replace(/[%#?]/g, encodeURIComponent), base);
}

export function contentOf({ name, files }: Required<Source>): Blob {
  return (files.find(({ path }) => path === name) as DroppedFile).content;
}

/** The URL of the folder that a dropped file is taken to lie in. */
export function droppedFolder(path: string): string {
  return new URL('.', `file:///${root}/${path.split('/').map(encodeURIComponent).join('/')}`).href;
}

function sharedEnding(a: string, b: string): number {
  const [ours, theirs] = [a, b].map((path) => path.toLowerCase().split('/').reverse());
  const differs = ours.findIndex((part, index) => part !== theirs[index]);
  return differs < 0 ? ours.length : differs;
}

/** Files picked one by one have lost their folders, so each is found by as much of its path's end as fits. */
export function readDropped(
  files: readonly DroppedFile[],
  whyMissing = 'is missing. Drop it together with this file, or drop their folder',
): Read {
  return async (url) => {
    const wanted = pathOf(url);
    const fits = files.map(({ path }) => sharedEnding(wanted, `/${root}/${path}`));
    const best = fits.reduce((a, b) => Math.max(a, b), 1);
    const found = files.filter((_, index) => fits[index] === best);
    if (found.length === 0) throw new RepriseError(`${baseName(wanted)} ${whyMissing}`);
    if (found.length > 1) throw new RepriseError(`it could be ${found.map(({ path }) => path).join(' or ')}`);
    return new Uint8Array(await found[0].content.arrayBuffer());
  };
}

/** Makes a reader that also keeps what it reads, by URL. */
export function cachingInto(kept: Map<string, Uint8Array>, read: Read): Read {
  return async (url) => {
    const bytes = await read(url);
    if (!kept.has(url.href)) kept.set(url.href, bytes);
    return bytes;
  };
}

/** Where a world reads its assets from. */
export class SceneFiles {
  readonly #kept = new Map<string, Uint8Array>();
  #added: Read | undefined;

  constructor(
    readonly base: string,
    private readonly from: Read,
  ) {}

  readonly read = cachingInto(this.#kept, async (url) =>
    url.protocol === 'data:' ? new Uint8Array(await (await fetch(url)).arrayBuffer()) : (this.#added ?? this.from)(url),
  );

  /** Gives a second world the bytes that the first one read, even if the files have changed since. */
  readonly readCached: Read = async (url) => this.#kept.get(url.href) ?? this.read(url);

  /** The bytes that were read from a URL, if any were. */
  kept(url: string): Uint8Array | undefined {
    return this.#kept.get(url);
  }

  /** While `load` loads the file `src`, those that it names are read from the ones dropped with it. */
  async adding<T>(src: string, bytes: Uint8Array, files: readonly DroppedFile[], load: () => Promise<T>): Promise<T> {
    this.#added = readDropped(files);
    try {
      const loaded = await load();
      this.#kept.set(urlOf(src, this.base).href, bytes);
      return loaded;
    } finally {
      this.#added = undefined;
    }
  }
}
