import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';
import { codecNotices } from './codecs.ts';

/** The folders of the packages that have code in a build. */
export function bundledPackages({ outputs }: Metafile): string[] {
  const files = Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs));
  return files.flatMap((path) => /^[^:]*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
}

/** A package's licence and notice files; or, if it has none, the licence section of its README. */
async function licenceTexts(folder: string): Promise<string[]> {
  const names = await readdir(folder);
  const read = (pattern: RegExp): Promise<string[]> =>
    Promise.all(names.filter((name) => pattern.test(name)).map((name) => readFile(join(folder, name), 'utf8')));
  const files = await read(/^(licen[cs]e|notice|copying)/i);
  if (files.length) return files;
  return (await read(/^readme/i)).flatMap((text) => /^(?:#+ *)?licen[cs]e\b[\s\S]*/im.exec(text) ?? []);
}

/** The notices of the packages in these folders. A text that several share is given once. */
export async function thirdPartyNotices(folders: readonly string[]): Promise<string> {
  const holders = new Map<string, string[]>();
  const add = (holder: string, text: string): unknown =>
    holders.set(text.trim(), [...(holders.get(text.trim()) ?? []), holder]);
  for (const folder of new Set(folders.toSorted())) {
    const { name, version, license, author } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
    const texts = await licenceTexts(folder);
    if (texts.length === 0) texts.push(`By ${author?.name ?? author}, under the ${license} licence.`);
    for (const text of texts) add(`${name} ${version} (${license})`, text);
  }
  for (const [holder, text] of await codecNotices()) add(holder, text);
  const sections = Array.from(holders, ([text, names]) => `${names.join('\n')}\n\n${text}\n`);
  return [
    'Reprise includes code from these packages. The source of each is published on npm, under its name and version.\n',
    ...sections,
  ].join(`\n${'='.repeat(80)}\n\n`);
}
