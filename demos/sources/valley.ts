import { type Entity, math } from 'reprise';
import { onlySeen } from './parts.ts';
import { blend, hills, type Patch, terrain } from './terrain.ts';

const { lerp, smoothstep } = math;

const floorEdge = 64;
const hillCell = 16;

/** From 0 to about 1. Each octave is folded into crests, and counts for less in the last one's hollows (Musgrave 1994). */
function ridges(x: number, z: number, octaves: number): number {
  if (octaves === 0) return 0;
  const crest = 1 - Math.abs(1.8 * hills(x, z, 1));
  return (
    crest * crest * 0.56 + (0.24 + 0.26 * crest) * ridges(1.7 * x + 1.2 * z + 11, 1.7 * z - 1.2 * x + 5, octaves - 1)
  );
}

/** The height of the far country at a place, and at its distance from the middle. */
type Skyline = (x: number, z: number, distance: number) => number;

/** Foothills, then peaks all round but to the south-west, where the valley opens to the evening sun. */
const peaks: Skyline = (x, z, distance) => {
  const closed = lerp(1, 0.3, smoothstep(0, 0.8, (0.5 * z - 0.85 * x) / distance));
  const foothills = 85 * smoothstep(110, 620, distance) * (0.55 + hills(x / 330 + 2, z / 330 + 7, 3));
  const [across, down] = [
    x / 800 + 5 + 0.25 * hills(x / 420, z / 420, 2),
    z / 800 + 9 + 0.25 * hills(z / 420, x / 420, 2),
  ];
  const summits = 560 * smoothstep(420, 1800, distance) * ridges(across, down, 5);
  return closed * (foothills + summits);
};

/** Long, low hills. */
const downs: Skyline = (x, z, distance) =>
  120 * smoothstep(110, 1500, distance) * (0.5 + hills(x / 520 + 4, z / 520 + 1, 3));

/** Tablelands in two steps, with cliffs between. */
const mesas: Skyline = (x, z, distance) => {
  const rise = hills(x / 620 + 8, z / 620 + 3, 4) + 0.5 * smoothstep(400, 1500, distance) - 0.3;
  const steps =
    55 * smoothstep(-0.12, 0.04, rise) + 60 * smoothstep(0.04, 0.09, rise) + 70 * smoothstep(0.3, 0.36, rise);
  return steps * smoothstep(300, 600, distance);
};

function landscape(x: number, z: number, skyline = peaks): number {
  const distance = Math.sqrt(x * x + z * z);
  const rolling = 9 * smoothstep(35, 170, distance) * (0.6 + hills(x / 75, z / 75, 3));
  if (distance < 110) return rolling;
  return rolling + skyline(x, z, distance) * smoothstep(2048, 1720, Math.max(Math.abs(x), Math.abs(z)));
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
function hillHeight(x: number, z: number, skyline: Skyline): number {
  const cellsInside = (floorEdge - Math.max(Math.abs(x), Math.abs(z))) / hillCell;
  return landscape(x, z, skyline) - 1.5 * Math.max(cellsInside, 0) ** 1.5;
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

const countryWith = (src: string, skyline: Skyline): Patch => ({
  src,
  size: [4096, 4096],
  cell: hillCell,
  lowest: -16,
  range: 1024,
  height: (x, z) => hillHeight(x, z, skyline),
});

export const countries = {
  mountains: countryWith('valley-hills.png', peaks),
  downs: countryWith('downs.png', downs),
  mesas: countryWith('mesas.png', mesas),
};

function sceneryOf(country: Patch): Entity {
  const scenery = onlySeen(terrain('hills', country));
  return { ...scenery, shape: { ...scenery.shape, castsShadow: false }, material: { surface: 'highland' } };
}

export const mountains: Entity = sceneryOf(countries.mountains);

export function valley(floor = valleyFloor, country = countries.mountains): Entity[] {
  return [terrain('ground', floor), sceneryOf(country)];
}

/** The same floor, with a hole for a swimming pool. */
export const pit: Patch = {
  ...valleyFloor,
  src: 'pool-floor.png',
  cell: 1,
  height: (x, z) => (Math.abs(x) < 7.5 && Math.abs(z) < 4.5 ? -2.5 : floorHeight(x, z)),
};
