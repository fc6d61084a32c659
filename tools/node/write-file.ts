import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { refuseFile } from './file-error.ts';

/** Writes a file, and makes its folder if need be. */
export async function writeWithFolder(path: string, content: Parameters<typeof writeFile>[1]): Promise<void> {
  await mkdir(dirname(path), { recursive: true })
    .then(() => writeFile(path, content))
    .catch(refuseFile('write', path));
}
