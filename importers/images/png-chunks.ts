export interface Chunk {
  readonly name: string;
  /** Its name and its data, which `crc` is of. */
  readonly checked: Uint8Array;
  readonly crc: number | undefined;
}

const signatureLength = 8;

/** The last may be cut short, and then has no `crc`. */
export function chunksOf(bytes: Uint8Array): Chunk[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const chunks: Chunk[] = [];
  for (let at = signatureLength; at + 8 <= bytes.length && chunks.at(-1)?.name !== 'IEND'; ) {
    const end = at + 8 + view.getUint32(at);
    const name = String.fromCharCode(bytes[at + 4], bytes[at + 5], bytes[at + 6], bytes[at + 7]);
    chunks.push({
      name,
      checked: bytes.subarray(at + 4, end),
      crc: end + 4 <= bytes.length ? view.getInt32(end) : undefined,
    });
    at = end + 4;
  }
  return chunks;
}

/** The image's data, piece by piece. It ends early at damage, which is left for the library to name. */
export async function* inflated(chunks: readonly Chunk[]): AsyncGenerator<Uint8Array> {
  const packed = chunks.flatMap(({ name, checked }) => (name === 'IDAT' ? [checked.subarray(4) as BlobPart] : []));
  const reader = new Blob(packed).stream().pipeThrough(new DecompressionStream('deflate')).getReader();
  const next = async () => (await reader.read().catch(() => undefined))?.value;
  try {
    for (let piece = await next(); piece; piece = await next()) yield piece;
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}
