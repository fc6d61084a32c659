import { type Entity, math } from 'reprise';
import { blend, hills, type Patch, terrain } from './terrain.ts';

const { lerp, smoothstep } = math;

const floorEdge = 64;
const hillCell = 16;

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

/** 1 over most of the floor, and 0 at its edge: what is added to the floor is multiplied by this. */
export function inland(x: number, z: number): number {
  return smoothstep(floorEdge, floorEdge - 22, Math.max(Math.abs(x), Math.abs(z)));
}

/** Under the floor it dips out of the way of craters. */
function hillHeight(x: number, z: number): number {
  const cellsInside = (floorEdge - Math.max(Math.abs(x), Math.abs(z))) / hillCell;
  return landscape(x, z) - 1.5 * Math.max(cellsInside, 0) ** 1.5;
}

/** A fine patch to dig craters in, set into a coarse landscape that reaches the horizon. */
export const valleyFloor: Patch = {
  src: 'valley-floor.png',
  size: [2 * floorEdge, 2 * floorEdge],
  cell: 0.5,
  lowest: -4,
  range: 16,
  height: floorHeight,
};
export const valleyHills: Patch = {
  src: 'valley-hills.png',
  size: [2048, 2048],
  cell: hillCell,
  lowest: -16,
  range: 320,
  height: hillHeight,
};

export function valley(floor = valleyFloor): Entity[] {
  return [terrain('ground', floor), terrain('hills', valleyHills, true)];
}

/** The same floor, with a hole for a swimming pool. */
export const pit: Patch = {
  ...valleyFloor,
  src: 'pool-floor.png',
  cell: 1,
  height: (x, z) => (Math.abs(x) < 7.5 && Math.abs(z) < 4.5 ? -2.5 : floorHeight(x, z)),
};
