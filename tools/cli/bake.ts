import { basename } from 'node:path';
import { bakeModel, RepriseError } from 'reprise';
import { folderOf } from '../node/scene-file.ts';
import { writeWholeFile } from '../node/write-file.ts';
import { readingInto } from './open-scene.ts';
import { checkOutputs } from './outputs.ts';
import { counted, type Report } from './report.ts';

export async function bake(file: string, { out, resolution }: { out: string; resolution?: number }): Promise<Report> {
  if (!/\.glb$/i.test(out)) throw new RepriseError(`--out is ${JSON.stringify(out)}; it must end in .glb`);
  const assets = new Map<string, Uint8Array>();
  const read = readingInto(assets);
  const { bytes, fields } = await bakeModel(basename(file), { base: folderOf(file), read, resolution });
  // A .glb may replace itself, since the result holds all that it did. The model is the first file that was read.
  const replaceable = /\.glb$/i.test(file) ? 1 : 0;
  await checkOutputs('--out', [out], { assets: [...assets.keys()].slice(replaceable) });
  await writeWholeFile(out, bytes);
  const voxels = fields.reduce((sum, { distances }) => sum + distances.length, 0);
  return {
    data: { file: out, bytes: bytes.length, fields: fields.map(({ counts, voxelSize }) => ({ counts, voxelSize })) },
    text: `${out}: ${counted(fields.length, 'distance field')} of ${counted(voxels, 'voxel')}, ${counted(bytes.length, 'byte')} in all`,
  };
}
