export type ReadFile = (url: URL) => Promise<Uint8Array>;

// Node's modules are looked up at run time, so that no bundler has to know of them.
function isNode(): boolean {
  return globalThis.process?.getBuiltinModule !== undefined;
}

function hasScheme(text: string): boolean {
  return /^(https?|file|data|blob):/i.test(text);
}

/** The URL of the folder that paths are relative to; `base` may also be a scene file in it. */
export function folderOf(base: string | URL = '.'): URL {
  const url =
    typeof base === 'string' && !hasScheme(base) && isNode()
      ? process.getBuiltinModule('node:url').pathToFileURL(base)
      : new URL(base, globalThis.location?.href);
  if (!/(\/|\.jsonc?)$/i.test(url.pathname)) url.pathname += '/';
  return url;
}

/** `src` is a URL, or a path as people write it: not percent-encoded, and with either kind of slash. */
export function resolveSource(src: string, folder: URL): URL {
  if (hasScheme(src)) return new URL(src);
  const rooted = /^[a-z]:[\\/]/i.test(src) ? `/${src}` : `${/^[\\/]/.test(src) ? '' : './'}${src}`;
  return new URL(rooted.replace(/[%#?]/g, encodeURIComponent).replaceAll('\\', '/'), folder);
}

export async function readFile(url: URL): Promise<Uint8Array> {
  if (url.protocol === 'file:' && isNode())
    return new Uint8Array(await process.getBuiltinModule('node:fs/promises').readFile(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.status} ${response.statusText} from ${url}`);
  return new Uint8Array(await response.arrayBuffer());
}
