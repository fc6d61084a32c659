import crc32 from 'crc-32';

/**
 * Bytes told as changes to earlier ones. Most of a large part stays the same between keyframes but shifts, as the
 * shapes in Rapier's snapshot do, so it is matched in pieces whose ends are chosen by their content.
 */
export interface Delta {
  /** Pairs of an offset and a length, in the base followed by `fresh`. */
  readonly copies: Uint32Array;
  readonly fresh: Uint8Array;
}

/** What a delta makes is at most this many times its base, so that a reader knows the cost beforehand. */
export const mostGrowth = 2;
const shortestPiece = 512;
/** A piece ends where this many bits of a rolling hash are 0: about every 2 KiB. */
const boundaryBits = 11;
/** 2³² over the golden ratio, which spreads a byte over all bits. */
const spread = 0x9e3779b1;

export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array {
  const all = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}

function piecesOf(bytes: Uint8Array): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  for (let [at, start, rolling] = [0, 0, 0]; at < bytes.length; at++) {
    rolling = ((rolling << 1) + Math.imul(bytes[at] + 1, spread)) | 0;
    if ((rolling >>> (32 - boundaryBits) || at - start < shortestPiece) && at < bytes.length - 1) continue;
    pieces.push(bytes.subarray(start, at + 1));
    start = at + 1;
  }
  return pieces;
}

/** Makes a function that tells bytes as changes to `base`, or gives `undefined` if most of them are new. */
export function deltasFrom(base: Uint8Array): (bytes: Uint8Array) => Delta | undefined {
  const known = new Map(piecesOf(base).map((piece) => [crc32.buf(piece), piece]));
  return (bytes) => {
    if (bytes.length > mostGrowth * base.length) return undefined;
    const copies: number[] = [];
    const fresh: Uint8Array[] = [];
    let freshBytes = 0;
    for (const piece of piecesOf(bytes)) {
      const match = known.get(crc32.buf(piece));
      if (match && sameBytes(match, piece)) copies.push(match.byteOffset - base.byteOffset, piece.length);
      else {
        copies.push(base.length + freshBytes, piece.length);
        fresh.push(piece);
        freshBytes += piece.length;
        if (freshBytes > bytes.length / 2) return undefined;
      }
    }
    return { copies: Uint32Array.from(copies), fresh: joinBytes(fresh) };
  };
}

export function applyDelta(base: Uint8Array, { copies, fresh }: Delta): Uint8Array {
  const size = copies.reduce((sum, value, index) => sum + (index % 2) * value, 0);
  if (!(size <= mostGrowth * base.length)) throw new Error(`it makes ${size} bytes from a base of ${base.length}`);
  const bytes = new Uint8Array(size);
  for (let [index, at] = [0, 0]; index < copies.length; at += copies[index + 1], index += 2) {
    const [source, from] = copies[index] < base.length ? [base, copies[index]] : [fresh, copies[index] - base.length];
    if (from + copies[index + 1] > source.length) throw new Error('it copies from beyond its base');
    bytes.set(source.subarray(from, from + copies[index + 1]), at);
  }
  return bytes;
}
