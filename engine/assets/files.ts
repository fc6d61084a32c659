export type ReadFile = (url: URL) => Promise<Uint8Array>;

// Node's modules are looked up at run time, so that no bundler has to know of them.
function isNode(): boolean {
  return globalThis.process?.getBuiltinModule !== undefined;
}

export function hasScheme(text: string): boolean {
  return /^(https?|file|data|blob):/i.test(text);
}

/** A worker that was made from a `blob:` URL lies in no folder, so its paths start from the root of its site. */
function ownAddress(): string | undefined {
  const { protocol, origin, href } = globalThis.location ?? {};
  if (protocol !== 'blob:' && protocol !== 'data:') return href;
  return origin === 'null' ? undefined : origin;
}

/** The URL of the folder that paths are relative to; `base` may also be a scene file in it. */
function folderOf(base: string | URL = '.'): URL {
  const url =
    typeof base === 'string' && !hasScheme(base) && isNode()
      ? process.getBuiltinModule('node:url').pathToFileURL(base)
      : new URL(base, ownAddress());
  if (!/(\/|\.jsonc?)$/i.test(url.pathname)) url.pathname += '/';
  return url;
}

/**
 * The URLs that a `src` may mean, in the order to try them. A path is first read as people write it, so that `%`, `#`
 * and `?` are part of a name, and then as bundlers write it, with escapes and a query. Either kind of slash will do.
 */
export function urlsOf(src: string, base?: string | URL): URL[] {
  if (hasScheme(src)) return [new URL(src)];
  const folder = folderOf(base);
  const rooted = /^[a-z]:[\\/]/i.test(src) ? `/${src}` : `${/^[\\/]/.test(src) ? '' : './'}${src}`;
  const path = rooted.replaceAll('\\', '/');
  // macOS may write an accent in a name as two characters, where other systems write one, and tell them apart.
  const names = [path, path.normalize('NFC'), path.normalize('NFD')];
  const spellings = [...names.map((name) => name.replace(/[%#?]/g, encodeURIComponent)), path];
  const urls = new Set(spellings.map((spelling) => new URL(spelling, folder).href));
  return Array.from(urls, (href) => new URL(href));
}

export async function readFile(url: URL): Promise<Uint8Array> {
  if (url.protocol === 'file:' && isNode())
    return new Uint8Array(await process.getBuiltinModule('node:fs/promises').readFile(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.status} ${response.statusText} from ${url}`);
  return new Uint8Array(await response.arrayBuffer());
}
