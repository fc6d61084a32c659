import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { sceneSchema } from 'reprise';
import { refuseFile } from '../node/file-error.ts';
import { type GameOptions, importGame } from './open-run.ts';
import type { Report } from './report.ts';

export async function schema({ out, ...options }: GameOptions & { readonly out: string }): Promise<Report> {
  const text = `${JSON.stringify(sceneSchema(await importGame(options)), null, 2)}\n`;
  await mkdir(dirname(out), { recursive: true })
    .then(() => writeFile(out, text))
    .catch(refuseFile('write', out));
  return { data: { file: out }, text: `${out}: name it in a scene's "$schema"` };
}
