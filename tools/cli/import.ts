import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { RepriseError } from 'reprise';
import { writeWholeFile } from '../node/write-file.ts';
import { convertQuarks } from '../quarks/convert.ts';
import { checkOutputs } from './outputs.ts';
import { counted, type Report } from './report.ts';

export const effectEnding = '.effect.json';

export async function importEffect(file: string, { out }: { readonly out: string }): Promise<Report> {
  const stem = basename(out).slice(0, -effectEnding.length);
  // Decoding drops a byte-order mark.
  const { definition, images, notes } = await readFile(file)
    .then((bytes) => convertQuarks(JSON.parse(new TextDecoder().decode(bytes)), stem))
    .catch((cause) => {
      throw new RepriseError(`${file} cannot be imported: ${cause.message}`, { cause });
    });
  const outputs = new Map<string, string | Uint8Array>(
    [...images].map(([name, bytes]) => [join(dirname(out), name), bytes]),
  );
  outputs.set(out, `${JSON.stringify(definition, null, 2)}\n`);
  await checkOutputs('--out', [...outputs.keys()], { file });
  for (const [path, content] of outputs) await writeWholeFile(path, content);
  const summary = `${out}: ${counted(definition.layers.length, 'layer')} and ${counted(images.size, 'image')}`;
  return {
    data: { file: out, images: [...images.keys()], notes },
    text: [
      summary,
      ...(notes.length > 0 ? ['Not carried over as it was:'] : []),
      ...notes.map((note) => `  ${note}`),
    ].join('\n'),
  };
}
