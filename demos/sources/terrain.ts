import { encode } from 'fast-png';
import { type Entity, math } from 'reprise';
import seedrandom from 'seedrandom';

const { lerp, smoothstep } = math;

/** A rectangle of terrain about the origin, kept as a 16-bit PNG. Metres. */
export interface Patch {
  readonly src: string;
  readonly size: readonly [number, number];
  readonly cell: number;
  readonly lowest: number;
  readonly range: number;
  height(x: number, z: number): number;
}

const lattice = Array.from({ length: 64 * 64 }, seedrandom.alea('valley'));

export function blend(
  x: number,
  z: number,
  at: (column: number, row: number) => number,
  ease: (share: number) => number,
): number {
  const [column, row] = [Math.floor(x), Math.floor(z)];
  const along = (down: number): number => lerp(at(column, row + down), at(column + 1, row + down), ease(x - column));
  return lerp(along(0), along(1), ease(z - row));
}

/** Value noise from −1 to 1, each octave turned against the last. */
export function hills(x: number, z: number, octaves: number): number {
  if (octaves === 0) return 0;
  const first = blend(
    x,
    z,
    (column, row) => 2 * lattice[(row & 63) * 64 + (column & 63)] - 1,
    (share) => smoothstep(0, 1, share),
  );
  return 0.55 * first + 0.47 * hills(1.6 * x + 1.2 * z + 7, 1.6 * z - 1.2 * x + 3, octaves - 1);
}

export function heightMap({ size, cell, lowest, range, height }: Patch): Uint8Array {
  const [columns, rows] = size.map((side) => Math.round(side / cell) + 1);
  const at = (pixel: number): number =>
    height((pixel % columns) * cell - size[0] / 2, Math.floor(pixel / columns) * cell - size[1] / 2);
  const data = Uint16Array.from({ length: columns * rows }, (_, pixel) =>
    Math.round(((at(pixel) - lowest) / range) * 0xffff),
  );
  return encode({ width: columns, height: rows, channels: 1, depth: 16, data });
}

export function terrain(name: string, { src, size, lowest, range }: Patch): Entity {
  return {
    name,
    transform: { position: [0, lowest, 0] },
    shape: { kind: 'terrain', src, size, heightScale: range },
  };
}
