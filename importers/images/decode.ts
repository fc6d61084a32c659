import { type Image, rgbaOf, type Samples } from '../../components/image.ts';
import { damaged } from './faults.ts';
import { readImageHeader } from './header.ts';

/** Each is loaded with the first image that needs it. */
const rgbaReaders = {
  jpeg: async () => (await import('./jpeg.ts')).readJpeg,
  webp: async () => (await import('./webp.ts')).readWebp,
  ktx2: async () => (await import('./ktx2.ts')).readKtx2,
};

/** A PNG, JPEG, WebP or KTX2 image, with all the precision that it has. */
export async function readSamples(bytes: Uint8Array): Promise<Samples> {
  const { format, width: columns, height: rows } = readImageHeader(bytes);
  if (format === 'png') return (await import('./png.ts')).readPng(bytes);
  const samples = await (await rgbaReaders[format]())(bytes);
  if (samples.length !== rows * columns * 4) throw damaged('its pixels do not match its size');
  return { rows, columns, channels: 4, white: 255, samples };
}

/** The same, as RGBA bytes. */
export async function readImage(bytes: Uint8Array): Promise<Image> {
  return rgbaOf(await readSamples(bytes));
}
