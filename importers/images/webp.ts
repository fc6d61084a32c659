import start, { wasmBase64 } from 'codec:webp';
import { Codec } from '../codecs/codec.ts';
import { damaged } from './faults.ts';

const libwebp = new Codec(start, wasmBase64);

export function readWebp(bytes: Uint8Array): Promise<Uint8Array> {
  return libwebp.use((decoder) => {
    const picture = decoder.decode(bytes);
    if (!picture) throw damaged('or it is an animation');
    return new Uint8Array(picture.data.buffer);
  });
}
