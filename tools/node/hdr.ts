import { encodeHdr, type Panorama } from 'reprise';
import { writeWholeFile } from './write-file.ts';

/** Writes a panorama or an `'hdr'` capture as a Radiance file, and makes its folder if need be. */
export async function writeHdr(path: string, picture: Panorama): Promise<void> {
  await writeWholeFile(path, encodeHdr(picture));
}
