import start, { wasmBase64 } from 'codec:basis';
import { Codec } from '../codecs/codec.ts';
import { damaged, decoded } from './faults.ts';

const transcoder = new Codec(async (options) => {
  const basis = await start(options);
  basis.initializeBasis();
  return basis;
}, wasmBase64);

/** Basis Universal's number for four bytes a pixel, which every device can sample. */
const rgba32 = 13;
const [formatOffset, layersOffset, facesOffset] = [12, 32, 36];

/** The largest level of a texture in ETC1S or UASTC. */
export function readKtx2(bytes: Uint8Array): Promise<Uint8Array> {
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const word = (offset: number): number => decoded(() => header.getUint32(offset, true));
  if (word(formatOffset) !== 0) throw new Error('it is KTX2 in a format other than ETC1S and UASTC');
  if (word(layersOffset) > 1 || word(facesOffset) > 1) throw new Error('it is an array or a cube map, not one picture');
  return transcoder.use((basis) => {
    const file = new basis.KTX2File(bytes);
    if (!file.isValid() || !file.startTranscoding()) throw damaged();
    const pixels = new Uint8Array(file.getImageTranscodedSizeInBytes(0, 0, 0, rgba32));
    if (!file.transcodeImage(pixels, 0, 0, 0, rgba32, 0, -1, -1)) throw damaged();
    file.close();
    file.delete();
    return pixels;
  });
}
