import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { encode } from 'fast-png';
import { RepriseError } from 'reprise';
import type { Picture } from 'reprise/gpu';
import { refuseFile } from './file-error.ts';

/** A `'color'` capture as the bytes of a PNG file. */
export function encodePng({ width, height, data }: Picture<Uint8Array>): Uint8Array {
  if (data.BYTES_PER_ELEMENT !== 1 || data.length === 0 || data.length !== width * height * 4)
    throw new RepriseError(
      `a PNG is made from RGBA bytes, as a "color" capture gives; this is a ${data.constructor.name} of ${data.length} for ${width} × ${height} pixels`,
    );
  return encode({ width, height, data, channels: 4, depth: 8 });
}

/** Writes a `'color'` capture, and makes its folder if need be. */
export async function writePng(path: string, picture: Picture<Uint8Array>): Promise<void> {
  const bytes = encodePng(picture);
  await mkdir(dirname(path), { recursive: true }).catch(refuseFile('write', path));
  await writeFile(path, bytes).catch(refuseFile('write', path));
}
