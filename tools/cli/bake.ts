import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { bakeModel, RepriseError } from 'reprise';
import { refuseFile } from '../node/file-error.ts';
import { folderOf } from '../node/scene-file.ts';
import { counted, type Report } from './report.ts';

export async function bake(file: string, { out, resolution }: { out: string; resolution?: number }): Promise<Report> {
  if (!/\.glb$/i.test(out)) throw new RepriseError(`--out is ${JSON.stringify(out)}; it must end in .glb`);
  const { bytes, fields } = await bakeModel(basename(file), { base: folderOf(file), resolution });
  // `out` may be the model itself, which a write that fails half way must not destroy.
  const unfinished = `${out}.${process.pid}.part`;
  await mkdir(dirname(out), { recursive: true })
    .then(() => writeFile(unfinished, bytes))
    .then(() => rename(unfinished, out))
    .catch(async (error) => {
      await rm(unfinished, { force: true }).catch(() => undefined);
      refuseFile('write', out)(error);
    });
  const voxels = fields.reduce((sum, { distances }) => sum + distances.length, 0);
  return {
    data: { file: out, bytes: bytes.length, fields: fields.map(({ counts, voxelSize }) => ({ counts, voxelSize })) },
    text: `${out}: ${counted(fields.length, 'distance field')} of ${counted(voxels, 'voxel')}, ${counted(bytes.length, 'byte')} in all`,
  };
}
