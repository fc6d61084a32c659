import { effectSchema, sceneSchema } from 'reprise';
import { writeWholeFile } from '../node/write-file.ts';
import { type GameOptions, importGame } from './open-run.ts';
import { checkOutputs } from './outputs.ts';
import type { Report } from './report.ts';

export async function schema({
  out,
  effect,
  ...options
}: GameOptions & { readonly out: string; readonly effect?: boolean }): Promise<Report> {
  const text = `${JSON.stringify(effect ? effectSchema() : sceneSchema(await importGame(options)), null, 2)}\n`;
  await checkOutputs('--out', [out], options);
  await writeWholeFile(out, text);
  return { data: { file: out }, text: `${out}: name it in ${effect ? 'an effect' : 'a scene'}'s "$schema"` };
}
