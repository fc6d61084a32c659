import { type Entity, math } from 'reprise';
import seedrandom from 'seedrandom';
import { model, type Point, turned } from './parts.ts';
import { hills, type Patch } from './terrain.ts';

const { lerp, vec3 } = math;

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

function plant(name: string, position: Point, [tall, spread]: readonly number[], color: Point, random: Random): Entity {
  const wide = tall * spread * lerp(0.85, 1.2, random());
  const rotation = turned(360 * random(), 3 * random());
  return model(name, { surface: 'foliage', color }, { position, rotation, scale: [wide, tall, wide] });
}

export function spruce(position: Point, random: Random, tall = lerp(5, 13, random())): Entity {
  return plant('spruce', position, [tall, 1], vec3.lerp([0.85, 0.95, 1.05], [1.35, 1.2, 0.9], random()), random);
}

/** Some have begun to turn. */
export function birch(position: Point, random: Random, tall = lerp(5, 9, random())): Entity {
  return plant(
    'birch',
    position,
    [tall, 1.15],
    vec3.lerp([0.8, 0.9, 0.9], [1.65, 1.15, 0.8], random() * random()),
    random,
  );
}

export function bush([x, y, z]: Point, random: Random, tall = lerp(1.4, 2.8, random())): Entity {
  return plant(
    'birch',
    [x, y - 0.36 * tall, z],
    [tall, 2.1],
    vec3.lerp([0.55, 0.7, 0.8], [1.1, 1, 0.8], random()),
    random,
  );
}

/** Spruces, with stands of birch and a few bushes among them. */
export function grove(
  seed: string,
  count: number,
  height: Patch['height'],
  suits: (x: number, z: number) => boolean,
): Entity[] {
  return scatter(seed, count, { height, suits }, (position, random) => {
    if (random() < 0.12) return bush(position, random);
    return (hills(position[0] / 14 + 20, position[2] / 14, 1) + 0.5 * random() > 0.42 ? birch : spruce)(
      position,
      random,
    );
  });
}

export function reeds(position: Point, random: Random, size = 1): Entity {
  return plant('reeds', position, [size * lerp(0.9, 1.7, random()), 1], [1, 1, 1], random);
}

export function boulder(position: Point, size: number, random: Random): Entity {
  return {
    transform: { position, rotation: turned(360 * random(), 30 * random()), scale: [size * 1.2, size * 0.75, size] },
    shape: { kind: 'mesh', src: 'boulder.glb' },
    material: { surface: 'rock', color: vec3.scale([0.2, 0.185, 0.155], lerp(0.65, 1.2, random())) },
  };
}
