import type { Scene } from 'reprise';
import { arena } from './arena.ts';
import { beach, beachFloor } from './beach.ts';
import { breach } from './breach.ts';
import { bunker } from './bunker.ts';
import { creek, creekBed, creekFloor } from './creek.ts';
import { crossing, crossingFloor } from './crossing.ts';
import { dam, damFloor } from './dam.ts';
import { demolition } from './demolition.ts';
import { effects } from './effects.ts';
import { gale } from './gale.ts';
import { figureGlb } from './models/figure.ts';
import { modelFiles } from './models/index.ts';
import { outpost } from './outpost.ts';
import { parade, paradeImages } from './parade.ts';
import { pond, pondFloor } from './pond.ts';
import { pool } from './pool.ts';
import { range } from './range.ts';
import { room } from './room.ts';
import { sea } from './sea.ts';
import { heightMap } from './terrain.ts';
import { town, townFloor } from './town.ts';
import { countries, pit, valleyFloor } from './valley.ts';
import { prairieDowns, prairieFloor, wildfire } from './wildfire.ts';

function rounded(_key: string, value: unknown): unknown {
  return typeof value === 'number' ? Number(value.toFixed(4)) : value;
}

/** JSON with a line for each entity and each timeline entry. */
function sceneText(scene: Scene): string {
  const members = Object.entries({ format: 1, ...scene }).map(([key, value]) => {
    const text = Array.isArray(value)
      ? `[\n${value.map((item) => `    ${JSON.stringify(item, rounded)}`).join(',\n')}\n  ]`
      : JSON.stringify(value);
    return `  "${key}": ${text}`;
  });
  return `{\n${members.join(',\n')}\n}\n`;
}

const scenes = {
  outpost,
  range,
  arena,
  sea,
  gale,
  beach,
  pool,
  pond,
  creek,
  dam,
  town,
  room,
  bunker,
  crossing,
  parade,
  demolition,
  breach,
  effects,
  wildfire,
};
const patches = [
  valleyFloor,
  ...Object.values(countries),
  pit,
  beachFloor,
  pondFloor,
  crossingFloor,
  creekFloor,
  creekBed,
  damFloor,
  townFloor,
  prairieFloor,
  prairieDowns,
];

/** Every file of demos/scenes, by name. */
export async function sceneFiles(): Promise<Record<string, string | Uint8Array>> {
  return Object.fromEntries([
    ...Object.entries(scenes).map(([name, scene]) => [`${name}.json`, sceneText(scene)]),
    ...patches.map((patch) => [patch.src, heightMap(patch)]),
    ...Object.entries(paradeImages).map(([name, make]) => [name, make()]),
    ['figure.glb', await figureGlb()],
    ...(await modelFiles()),
  ]);
}
