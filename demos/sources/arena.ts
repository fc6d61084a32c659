import { type Entity, math, type Scene } from 'reprise';
import seedrandom from 'seedrandom';
import { box, type Material, model, type Point, rod, times, turned, unseen } from './parts.ts';
import { countries, valley, valleyFloor } from './valley.ts';

const random = seedrandom.alea('arena');

function matt(color: Point): Material {
  return { color, roughness: 0.85, specular: 0.3 };
}

function onRing(radius: number, turns: number, y: number): Point {
  return [radius * math.cos(2 * Math.PI * turns), y, -radius * math.sin(2 * Math.PI * turns)];
}

const toyColors: Point[] = [
  [0.8, 0.1, 0.06],
  [0.9, 0.6, 0.1],
  [0.06, 0.26, 0.7],
  [0.8, 0.8, 0.75],
];

const plasma = [
  { at: 0, color: [10, 13, 15] },
  { at: 0.3, color: [0.8, 4.5, 9] },
  { at: 0.7, color: [0.5, 0.35, 2.5] },
  { at: 1, color: [0.06, 0.01, 0.14] },
];

const bays = times(16, (index) => [
  model('arena-bay', { surface: 'masonry' }, { rotation: turned(index * 22.5) }),
  unseen(box(onRing(17.4, index / 16, 1.3), [0.4, 1.3, 3.6], {}, turned(index * 22.5))),
  model('banner', matt(toyColors[2 * (index % 2)]), {
    position: onRing(22.6, index / 16, 8.4),
    rotation: turned(index * 22.5 + 90),
    scale: [1.7, 1.9, 1],
  }),
  model('banner', matt(toyColors[2 * ((index + 1) % 2)]), {
    position: onRing(17, (index + 0.3) / 16, 2.4),
    rotation: turned(index * 22.5 + 90),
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
      onRing(8.5, stack / 5, 0.42 + 0.8 * course),
      onRing(0.85 * place, stack / 5 + 0.25, 0),
    );
    return {
      ...box(
        position,
        [0.4, 0.4, 0.4],
        { surface: 'planks', color: math.vec3.scale(toyColors[(stack + block) % 4], 0.6) },
        turned(stack * 72),
      ),
      body: { density: 25 },
    };
  }),
);

export const arena: Scene = {
  seed: 'arena',
  duration: 14,
  defaults: { explosion: { style: 'stylized', smokeColor: [0.1, 0.085, 0.11], scorchLifetime: 3 } },
  entities: [
    ...valley(valleyFloor, countries.mesas),
    rod([0, -0.4, 0], [0, 0.02, 0], 24, { surface: 'soil', color: [0.33, 0.22, 0.11] }),
    rod([0, -0.4, 0], [0, 0.04, 0], 6, { surface: 'masonry', color: [0.36, 0.28, 0.19] }),
    { decal: { kind: 'ring', halfExtents: [5.4, 0.2, 5.4], color: [0.3, 0.06, 0.03], opacity: 0.75 } },
    { sun: { direction: [-0.78, 0.6, 0.2], color: [1, 0.88, 0.7], intensity: 4.6 } },
    { air: { wind: [0.8, 0, 0] } },
    { name: 'main', transform: { position: [2, 6.2, 21.5] }, camera: { target: [0, 3.4, 0] } },
    ...bays,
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
