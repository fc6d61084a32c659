import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { lstatSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { RepriseError } from 'reprise';
import { attempt, refuseFile } from '../node/file-error.ts';
import { replaceFile } from '../node/write-file.ts';

/** A file that the page wants written. */
export interface FileToWrite {
  readonly path: string;
  readonly bytes: Uint8Array;
  /** The SHA-256 of what the page last knew to be there, in hexadecimal; empty for a new file. */
  readonly replaces: string;
}

/** A new file is a scene or something that one can name, and is neither hidden nor a tool's settings. */
const newName =
  /^(?!\.|(package(-lock)?|[tj]sconfig)\.json$)[^:\\]+\.(jsonc?|glb|gltf|bin|png|jpe?g|webp|ktx2|hdr|exr|r16|raw|rsdf|wgsl)$/i;

const hashOf = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

/** Says whether a file still has to be written, and refuses it if what is there is not what the page knows of. */
function isDue({ path, bytes, replaces }: FileToWrite): boolean {
  // A file that has been deleted is written again, since that loses nothing.
  if (!lstatSync(path, { throwIfNoEntry: false })) return true;
  const present = attempt('read', path, () => readFileSync(path));
  if (present.equals(bytes)) return false;
  if (hashOf(present) === replaces) return true;
  if (!replaces) throw new RepriseError(`${path} exists already, with other content`);
  const isUnreadable = /\.jsonc?$/i.test(path) && !isUtf8(present);
  throw new RepriseError(`${path} ${isUnreadable ? 'is not UTF-8 text' : 'has changed on disk since it was opened'}`);
}

/**
 * Writes files in order, each whole or not at all. Each must be one of `served`, or a new one in the same folder as one
 * of those. All are checked before the first is written, and each again just before it takes its place.
 */
export async function writeFiles(files: readonly FileToWrite[], served: ReadonlySet<string>): Promise<void> {
  const folders = new Set(Array.from(served, (path) => dirname(path)));
  const checked = files.map((file) => {
    if (served.has(file.path)) return file;
    if (folders.has(dirname(file.path)) && newName.test(basename(file.path))) return { ...file, replaces: '' };
    throw new RepriseError(`${file.path} is neither a file that is served, nor a scene or an asset beside one`);
  });
  for (const file of checked.filter(isDue))
    await replaceFile(file.path, async (temporary) => {
      await writeFile(temporary, file.bytes, { flush: true }).catch(refuseFile('write', file.path));
      isDue(file);
    });
}
