import { randomUUID } from 'node:crypto';
import { constants, existsSync, mkdirSync } from 'node:fs';
import { access, chmod, open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, extname, join, resolve } from 'node:path';
import { refuseFile } from './file-error.ts';

/** Makes the folder that a file is to go in. Windows refuses to make a drive's root, even though it exists. */
export function makeFolderFor(path: string): void {
  if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true });
}

/** Where a write to `path` lands, through any links, and the permissions of the file that it would replace. */
async function prepareTarget(path: string): Promise<{ target: string; mode?: number }> {
  makeFolderFor(path);
  if (!existsSync(path)) return { target: path };
  const stats = await stat(path);
  if (!stats.isFile()) throw new Error(`it is ${stats.isDirectory() ? 'a directory' : 'not a regular file'}`);
  // A rename would replace a read-only file without complaint.
  await access(path, constants.W_OK);
  return { target: await realpath(path), mode: stats.mode };
}

/** Without this, a power cut soon after the rename could leave an empty file under the final name. */
async function flush(path: string): Promise<void> {
  const file = await open(path, 'r+');
  await file.sync().finally(() => file.close());
}

/**
 * Has `write` make a temporary file with the same ending, and then renames that to `path`. So whatever goes wrong,
 * `path` holds either all of the old file or all of the new one.
 */
export async function replaceFile(path: string, write: (temporary: string) => Promise<void>): Promise<void> {
  const refuse = refuseFile('write', path);
  const { target, mode } = await prepareTarget(resolve(path)).catch(refuse);
  const temporary = join(dirname(target), `.reprise-${randomUUID()}${extname(path)}`);
  try {
    await writeFile(temporary, '', { flag: 'wx' }).catch(refuse);
    await write(temporary);
    await flush(temporary).catch(refuse);
    if (mode !== undefined) await chmod(temporary, mode).catch(refuse);
    await rename(temporary, target).catch(refuse);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    throw error;
  }
}

/** Writes a file whole or not at all, and makes its folder if need be. */
export function writeWholeFile(path: string, content: Parameters<typeof writeFile>[1]): Promise<void> {
  return replaceFile(path, (temporary) => writeFile(temporary, content).catch(refuseFile('write', path)));
}
