import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildScript } from './script.ts';

export const sceneFolder = 'demos/scenes';
const stampFile = 'build/scenes.json';

/** What the last build wrote, and the digest of the bundled code that made it. */
interface Stamp {
  readonly digest: string;
  readonly names: readonly string[];
}

/** Writes demos/scenes from demos/sources, unless it is up to date. Other files in that folder are left alone. */
export async function buildScenes(): Promise<void> {
  const generator = `build/scenes-${process.pid}.mjs`;
  await buildScript('demos/sources/files.ts', generator, { sourcemap: false });
  try {
    const digest = createHash('sha256')
      .update(await readFile(generator))
      .digest('hex');
    const last: Stamp = existsSync(stampFile) ? JSON.parse(await readFile(stampFile, 'utf8')) : { names: [] };
    if (last.digest === digest && last.names.every((name) => existsSync(join(sceneFolder, name)))) return;
    const { sceneFiles } = await import(`${pathToFileURL(generator)}?${digest}`);
    const files: Record<string, string | Uint8Array> = await sceneFiles();
    await mkdir(sceneFolder, { recursive: true });
    for (const name of last.names) if (!(name in files)) await rm(join(sceneFolder, name), { force: true });
    for (const [name, content] of Object.entries(files)) await writeFile(join(sceneFolder, name), content);
    await writeFile(stampFile, JSON.stringify({ digest, names: Object.keys(files) } satisfies Stamp));
  } finally {
    await rm(generator);
  }
}
