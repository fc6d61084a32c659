import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/** Gives 128 bits, in hex, over typed arrays (as bytes) and JSON values (whatever their key order). */
export type HashFunction = (...parts: unknown[]) => string;

const digestBytes = 16;

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const keys = Object.keys(value);
  if (keys.every((key, index) => index === 0 || keys[index - 1] < key)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

const bytesOf = (view: ArrayBufferView): Uint8Array => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

function nameFrom<Hasher extends { update(bytes: Uint8Array): unknown }>(
  hasher: Hasher,
  parts: readonly unknown[],
  finish: (hasher: Hasher) => Uint8Array,
): string {
  for (const part of parts) {
    const bytes = ArrayBuffer.isView(part) ? bytesOf(part) : utf8ToBytes(JSON.stringify(part ?? null, withSortedKeys));
    hasher.update(utf8ToBytes(`${bytes.length}:`));
    hasher.update(bytes);
  }
  return bytesToHex(finish(hasher).subarray(0, digestBytes));
}

/**
 * From SHA-256, for names: those of files, grids and other boxed values. Stored replays and models refer to things by
 * these, so the function must never change.
 */
export const hashOf: HashFunction = (...parts) => nameFrom(sha256.create(), parts, (hasher) => hasher.digest());

/** `hashOf`, from WebAssembly, which is faster for anything as large as a file. */
export async function loadFileHash(): Promise<HashFunction> {
  const shared = await (await import('./sha256.ts')).sha256;
  return (...parts) => nameFrom(shared.init(), parts, (hasher) => hasher.digest('binary'));
}

/** From XXH128, which is fifty times as fast, for states. It finds accidents, and is no defence against a forger. */
export async function loadDigest(): Promise<HashFunction> {
  const hasher = await (await import('./xxh128.ts')).xxh128;
  return (...parts) => {
    // The arrays come first, and then one text with their lengths and all else, since each update has a fixed cost.
    let text = '';
    hasher.init();
    for (const part of parts) {
      if (ArrayBuffer.isView(part)) {
        hasher.update(bytesOf(part));
        text += `${part.byteLength} bytes,`;
      } else text += `${JSON.stringify(part ?? null, typeof part === 'object' ? withSortedKeys : undefined)},`;
    }
    return hasher.update(text).digest('hex');
  };
}
