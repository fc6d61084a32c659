import { encode } from 'fast-png';
import { type Entity, math } from 'reprise';
import seedrandom from 'seedrandom';

const { lerp, smoothstep } = math;

/** A fine patch to dig craters in, set into a coarse landscape that reaches the horizon. Metres. */
const patches = {
  'valley-floor.png': { size: 128, vertices: 257, lowest: -4, range: 16 },
  'valley-hills.png': { size: 2048, vertices: 129, lowest: -16, range: 320 },
};
const floorEdge = patches['valley-floor.png'].size / 2;
const hillCell = 16;

const lattice = Array.from({ length: 64 * 64 }, seedrandom.alea('valley'));

function blend(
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
function hills(x: number, z: number, octaves: number): number {
  if (octaves === 0) return 0;
  const first = blend(
    x,
    z,
    (column, row) => 2 * lattice[(row & 63) * 64 + (column & 63)] - 1,
    (share) => smoothstep(0, 1, share),
  );
  return 0.55 * first + 0.47 * hills(1.6 * x + 1.2 * z + 7, 1.6 * z - 1.2 * x + 3, octaves - 1);
}

function landscape(x: number, z: number): number {
  const distance = Math.sqrt(x * x + z * z);
  const ridges = 1 - Math.abs(1.7 * hills(x / 420 + 5, z / 420 + 9, 5));
  const rolling = 9 * smoothstep(35, 170, distance) * (0.6 + hills(x / 75, z / 75, 3));
  return (
    rolling + 190 * smoothstep(140, 850, distance) * ridges * ridges * (0.65 + 0.6 * hills(x / 700, z / 700 + 4, 2))
  );
}

/** Level in the middle, where props stand, and meeting the landscape's own triangles at its edge. */
export function floorHeight(x: number, z: number): number {
  const inside = smoothstep(floorEdge, floorEdge - hillCell, Math.max(Math.abs(x), Math.abs(z)));
  const coarse = blend(
    x / hillCell,
    z / hillCell,
    (column, row) => landscape(column * hillCell, row * hillCell),
    (share) => share,
  );
  const mounds = 1.3 * smoothstep(24, 40, Math.sqrt(x * x + z * z)) * (0.35 + hills(x / 11, z / 11, 4));
  return lerp(coarse, landscape(x, z) + mounds, inside);
}

/** Under the floor it dips out of the way of craters. */
function hillHeight(x: number, z: number): number {
  const cellsInside = (floorEdge - Math.max(Math.abs(x), Math.abs(z))) / hillCell;
  return landscape(x, z) - 1.5 * Math.max(cellsInside, 0) ** 1.5;
}

export function valleyFiles(): Record<string, Uint8Array> {
  const files = Object.entries(patches).map(([src, { size, vertices, lowest, range }], index) => {
    const place = (vertex: number): number => (vertex / (vertices - 1) - 0.5) * size;
    const data = Uint16Array.from({ length: vertices * vertices }, (_, pixel) => {
      const height = [floorHeight, hillHeight][index](place(pixel % vertices), place(Math.floor(pixel / vertices)));
      return Math.round(((height - lowest) / range) * 0xffff);
    });
    return [src, encode({ width: vertices, height: vertices, channels: 1, depth: 16, data })];
  });
  return Object.fromEntries(files);
}

export const valley: Entity[] = Object.entries(patches).map(([src, { size, lowest, range }], index) => ({
  name: ['ground', 'hills'][index],
  transform: { position: [0, lowest, 0] },
  shape: { kind: 'terrain', src, size: [size, size], heightScale: range, collides: index === 0 },
}));
