import { zipSync } from 'fflate';
import { RepriseError } from 'reprise';
import { baseName } from '../file-kinds.ts';
import { pathOf } from './scene-files.ts';

/** The scene and its files, from the deepest folder that holds them all, so that its paths still lead to them. */
export function zipScene(text: string, base: string, used: ReadonlyMap<string, Uint8Array>): Uint8Array {
  const files = [...used].filter(([url]) => url.startsWith('file:'));
  let root = new URL(base);
  while (root.href !== new URL('..', root).href && !files.every(([url]) => url.startsWith(root.href)))
    root = new URL('..', root);
  const inside = (url: string): string => {
    const path = pathOf(new URL(url)).slice(pathOf(root).length);
    if (/(^|[/\\])\.\.[/\\]|^[/\\]/.test(path))
      throw new RepriseError(`${path} would lie outside the archive's folder`);
    return path;
  };
  return zipSync({
    ...Object.fromEntries(files.map(([url, bytes]) => [inside(url), bytes])),
    [`${inside(base)}scene.json`]: new TextEncoder().encode(text),
  });
}

/** Says which files a scene that is saved without them needs. */
export function needsNotice(used: ReadonlyMap<string, Uint8Array>): string[] {
  const names = [...used.keys()].filter((url) => !url.startsWith('data:')).map((url) => baseName(pathOf(new URL(url))));
  return names.length ? [`It needs ${names.join(', ')}.`] : [];
}
