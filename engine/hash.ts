import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

const digestBytes = 16;

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** 128 bits of SHA-256, in hex, over typed arrays (as bytes) and JSON values (whatever their key order). */
export function hashOf(...parts: unknown[]): string {
  const hasher = sha256.create();
  for (const part of parts) {
    const bytes = ArrayBuffer.isView(part)
      ? new Uint8Array(part.buffer, part.byteOffset, part.byteLength)
      : utf8ToBytes(JSON.stringify(part ?? null, withSortedKeys));
    hasher.update(utf8ToBytes(`${bytes.length}:`)).update(bytes);
  }
  return bytesToHex(hasher.digest().subarray(0, digestBytes));
}
