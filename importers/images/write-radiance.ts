import type { Panorama } from '../../components/sky.ts';
import { refuseValue } from '../../engine/error.ts';
import { ln, pow } from '../../engine/math/scalar.ts';

/** A panorama, or an `'hdr'` capture, as the bytes of a Radiance `.hdr` file. */
export function encodeHdr(picture: Panorama): Uint8Array {
  const { width, height, data } = picture ?? {};
  if (!(data instanceof Float32Array) || data.length === 0 || data.length !== width * height * 4)
    throw refuseValue(['picture'], picture, 'RGBA floats with their size, as captureProbe() or an "hdr" capture gives');
  const header = new TextEncoder().encode(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${height} +X ${width}\n`);
  const bytes = new Uint8Array(header.length + data.length);
  bytes.set(header);
  // A pixel's greatest byte is at least 128, so that none is taken for the start of a run.
  const pixels = new Uint8ClampedArray(bytes.buffer, header.length);
  for (let at = 0; at < data.length; at += 4) {
    const brightest = Math.min(Math.max(data[at], data[at + 1], data[at + 2]), 1e38);
    if (!(brightest > 1e-38)) continue;
    const exponent = Math.floor(ln(brightest) / ln(2)) + 1;
    const scale = pow(2, 8 - exponent);
    for (let channel = 0; channel < 3; channel++) pixels[at + channel] = data[at + channel] * scale;
    pixels[at + 3] = exponent + 128;
  }
  return bytes;
}
