import start, { wasmBase64 } from 'codec:jpeg';
import { Codec } from '../codecs/codec.ts';
import { decoded } from './faults.ts';

const mozjpeg = new Codec(start, wasmBase64);

/** MozJPEG cannot turn CMYK into RGB, and paints what it finds damaged grey. This slower decoder reads or refuses those. */
async function readUnusual(bytes: Uint8Array): Promise<Uint8Array> {
  const { decode } = await import('jpeg-js');
  return decoded(() => decode(bytes, { useTArray: true, maxMemoryUsageInMB: 2048 }).data);
}

export function readJpeg(bytes: Uint8Array): Promise<Uint8Array> {
  return mozjpeg
    .use((decoder, messages) => {
      const picture = decoder.decode(bytes, false);
      if (!picture || messages.length > 0) throw new Error(messages[0]);
      return new Uint8Array(picture.data.buffer);
    })
    .catch(() => readUnusual(bytes));
}
