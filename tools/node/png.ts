import { readFile } from 'node:fs/promises';
import { decode, encode } from 'fast-png';
import { RepriseError } from 'reprise';
import type { Picture } from 'reprise/gpu';
import { refuseFile } from './file-error.ts';
import { writeWholeFile } from './write-file.ts';

/** A `'color'` capture as the bytes of a PNG file. */
export function encodePng({ width, height, data }: Picture<Uint8Array>): Uint8Array {
  if (data.BYTES_PER_ELEMENT !== 1 || data.length === 0 || data.length !== width * height * 4)
    throw new RepriseError(
      `a PNG is made from RGBA bytes, as a "color" capture gives; this is a ${data.constructor.name} of ${data.length} for ${width} × ${height} pixels`,
    );
  return encode({ width, height, data, channels: 4, depth: 8 });
}

/** Reads a PNG of 8-bit RGB or RGBA, as `writePng` and most editors save, in the form of a `'color'` capture. */
export async function readPng(path: string): Promise<Picture<Uint8Array>> {
  const { width, height, data, channels, depth } = await readFile(path).then(decode).catch(refuseFile('read', path));
  if (depth !== 8 || channels < 3) throw new RepriseError(`cannot read ${path}: it must be 8-bit RGB or RGBA`);
  const channelAt = (_: unknown, at: number): number =>
    at % 4 < channels ? data[(at >> 2) * channels + (at % 4)] : 255;
  return { width, height, data: Uint8Array.from({ length: width * height * 4 }, channelAt) };
}

/** Writes a `'color'` capture, and makes its folder if need be. */
export async function writePng(path: string, picture: Picture<Uint8Array>): Promise<void> {
  await writeWholeFile(path, encodePng(picture));
}
