import { checkImageSize, damaged, type ImageSize } from './faults.ts';

export interface ImageHeader extends ImageSize {
  readonly format: 'png' | 'jpeg' | 'webp' | 'ktx2';
}

function jpegSize(view: DataView): ImageSize {
  const isFrame = (marker: number): boolean => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);
  for (let at = 2; ; ) {
    const marker = view.getUint8(at + 1);
    // Some writers leave stray bytes between segments.
    if (view.getUint8(at) !== 0xff || marker === 0xff || marker === 0) at++;
    else if (isFrame(marker)) return { width: view.getUint16(at + 7), height: view.getUint16(at + 5) };
    else at += 2 + view.getUint16(at + 2);
  }
}

/** The first chunk is that of a lossy picture, of a lossless one, or of one that has more chunks. */
function webpSize(view: DataView, chunk: string): ImageSize {
  const bits = (at: number, first: number, count: number): number =>
    (view.getUint32(at, true) >>> first) & ((1 << count) - 1);
  if (chunk === 'VP8 ') return { width: bits(26, 0, 14), height: bits(26, 16, 14) };
  if (chunk === 'VP8L') return { width: bits(21, 0, 14) + 1, height: bits(21, 14, 14) + 1 };
  return { width: bits(24, 0, 24) + 1, height: bits(26, 8, 24) + 1 };
}

function headerOf(view: DataView, start: string): ImageHeader | undefined {
  if (start.startsWith('\x89PNG')) return { format: 'png', width: view.getUint32(16), height: view.getUint32(20) };
  if (start.startsWith('\xff\xd8')) return { format: 'jpeg', ...jpegSize(view) };
  if (/^RIFF.{4}WEBP/s.test(start)) return { format: 'webp', ...webpSize(view, start.slice(12)) };
  if (!start.startsWith('\xabKTX 20')) return undefined;
  return { format: 'ktx2', width: view.getUint32(20, true), height: view.getUint32(24, true) };
}

/** What an image is, by its content. One that is too large is refused here, before any of it is decoded. */
export function readImageHeader(bytes: Uint8Array): ImageHeader {
  let header: ImageHeader | undefined;
  try {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    header = headerOf(view, String.fromCharCode(...bytes.subarray(0, 16)));
  } catch {
    throw damaged();
  }
  if (!header) throw new Error('it is not a PNG, JPEG, WebP or KTX2 image');
  checkImageSize(header);
  return header;
}
