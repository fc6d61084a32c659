import { type Entity, math, type Scene } from 'reprise';
import seedrandom from 'seedrandom';
import { box, type Material, type Point, rod, times, turned } from './parts.ts';

const random = seedrandom.alea('arena');

function matt(color: Point): Material {
  return { color, roughness: 0.85, specular: 0.3 };
}

function onRing(radius: number, turns: number, y: number): Point {
  return [radius * math.cos(2 * Math.PI * turns), y, -radius * math.sin(2 * Math.PI * turns)];
}

const toyColors: Point[] = [
  [0.8, 0.2, 0.12],
  [0.9, 0.6, 0.1],
  [0.1, 0.4, 0.7],
  [0.8, 0.8, 0.75],
];

const plasma = [
  { at: 0, color: [10, 13, 15] },
  { at: 0.3, color: [0.8, 4.5, 9] },
  { at: 0.7, color: [0.5, 0.35, 2.5] },
  { at: 1, color: [0.06, 0.01, 0.14] },
];

const walls = times(16, (index) => [
  box(onRing(17, (index + 0.5) / 16, 0.55), [0.35, 0.55, 3.3], matt([0.16, 0.22, 0.3]), turned((index + 0.5) * 22.5)),
  rod(onRing(17.3, index / 16, 0), onRing(17.3, index / 16, 2.2), 0.7, matt([0.75, 0.72, 0.66])),
  rod(onRing(17.3, index / 16, 2.2), onRing(17.3, index / 16, 2.45), 0.55, {
    color: [0, 0, 0],
    emissive: [0.3, 2.4, 3],
  }),
]);

const stacks = times(5, (stack) =>
  times(6, (block): Entity => {
    const [course, place] = [
      [0, -1],
      [0, 0],
      [0, 1],
      [1, -0.5],
      [1, 0.5],
      [2, 0],
    ][block];
    const position = math.vec3.add(
      onRing(8.5, stack / 5, 0.4 + 0.8 * course),
      onRing(0.85 * place, stack / 5 + 0.25, 0),
    );
    return {
      ...box(position, [0.4, 0.4, 0.4], matt(toyColors[(stack + block) % 4]), turned(stack * 72)),
      body: { density: 25 },
    };
  }),
);

export const arena: Scene = {
  seed: 'arena',
  duration: 14,
  defaults: { explosion: { style: 'stylized', smokeColor: [0.1, 0.085, 0.11], scorchLifetime: 3 } },
  entities: [
    {
      name: 'ground',
      transform: { position: [0, -0.4, 0] },
      shape: { kind: 'plane' },
      material: matt([0.025, 0.11, 0.15]),
    },
    rod([0, -0.4, 0], [0, 0, 0], 18.5, matt([0.36, 0.22, 0.1])),
    ...[4, 13].map(
      (radius): Entity => ({ decal: { kind: 'ring', halfExtents: [radius, 0.05, radius], color: [0.5, 0.36, 0.18] } }),
    ),
    { sun: { direction: [-0.6, 0.7, 0.35], color: [1, 0.95, 0.86], intensity: 3.6 } },
    { sky: { clouds: 0.25, fogDensity: 0.0008 } },
    { air: { wind: [0.8, 0, 0] } },
    { name: 'main', transform: { position: [0, 9, 22] }, camera: { target: [0, 1, 1] } },
    ...walls,
    ...stacks,
  ],
  timeline: times(44, (index) => ({
    time: 0.5 + index * 0.25 + 0.15 * random(),
    spawn: {
      transform: { position: onRing(12 * Math.sqrt(random()), random(), index % 4 === 3 ? 2 + 3 * random() : 0.5) },
      explosion: { chargeMass: 0.4 + 3 * random() * random(), gradient: index % 5 === 2 ? plasma : undefined },
    },
  })),
};
