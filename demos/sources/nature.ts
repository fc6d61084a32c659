import { type Entity, math } from 'reprise';
import seedrandom from 'seedrandom';
import { type Point, turned } from './parts.ts';
import type { Patch } from './terrain.ts';

type Random = () => number;

/** `count` things at random places on the ground that `suits` accepts, within `reach` metres of the origin. */
export function scatter(
  seed: string,
  count: number,
  { height, suits, reach = 60 }: { height: Patch['height']; suits: (x: number, z: number) => boolean; reach?: number },
  make: (position: Point, random: Random) => Entity,
): Entity[] {
  const random = seedrandom.alea(seed);
  const things: Entity[] = [];
  while (things.length < count) {
    const [x, z] = [(2 * random() - 1) * reach, (2 * random() - 1) * reach];
    if (suits(x, z)) things.push(make([x, height(x, z), z], random));
  }
  return things;
}

function plant(src: string, position: Point, tall: number, random: Random): Entity {
  const wide = tall * math.lerp(0.85, 1.25, random());
  return {
    transform: { position, rotation: turned(360 * random()), scale: [wide, tall, wide] },
    shape: { kind: 'mesh', src, collides: false, formsBed: false },
    material: { specular: 0.1 },
  };
}

export function grove(
  seed: string,
  count: number,
  height: Patch['height'],
  suits: (x: number, z: number) => boolean,
): Entity[] {
  return scatter(seed, count, { height, suits }, (position, random) =>
    plant('spruce.glb', position, math.lerp(4.5, 11, random()), random),
  );
}

export function reeds(position: Point, random: Random, size = 1): Entity {
  return plant('reeds.glb', position, size * math.lerp(0.9, 1.7, random()), random);
}

export function boulder(position: Point, size: number, random: Random): Entity {
  return {
    transform: { position, rotation: turned(360 * random(), 30 * random()), scale: [size * 1.2, size * 0.75, size] },
    shape: { kind: 'mesh', src: 'boulder.glb' },
    material: { surface: 'rock', color: [0.2, 0.19, 0.17] },
  };
}
