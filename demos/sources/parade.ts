import { encode } from 'fast-png';
import type { Entity, Scene } from 'reprise';
import seedrandom from 'seedrandom';
import { grove } from './nature.ts';
import { bothSides, box, group, onlySeen, type Point, rod, times, turned } from './parts.ts';
import { oldWood, steel } from './props.ts';
import { countries, floorHeight, valley, valleyFloor } from './valley.ts';

type Rgba = readonly [number, number, number, number];

/** A square image, from the colour at each place. X and Y run from −1 to 1, rightwards and down. */
function image(side: number, colorAt: (x: number, y: number) => Rgba): Uint8Array {
  const place = (index: number): number => (2 * index + 1) / side - 1;
  const pixels = times(side * side, (at) => [...colorAt(place(at % side), place(Math.floor(at / side)))]);
  return encode({ width: side, height: side, data: Uint8Array.from(pixels) });
}

const [gold, teal, clear]: Rgba[] = [
  [235, 185, 70, 255],
  [20, 115, 140, 255],
  [0, 0, 0, 0],
];

/** A compass rose of radius 1. */
function isRose(x: number, y: number): boolean {
  const isStar = (across: number, down: number): boolean => Math.sqrt(Math.abs(across)) + Math.sqrt(Math.abs(down)) < 1;
  return isStar(x, y) || isStar(x + y, x - y);
}

export const paradeImages = {
  'compass.png': () => image(256, (x, y) => (isRose(x, y) ? gold : clear)),
  'pennant.png': () =>
    image(256, (x, y) => {
      const inside = Math.min(1 - Math.abs(x), 0.6 + 0.4 * Math.abs(x) - y);
      if (inside < 0) return clear;
      return inside < 0.05 || Math.abs(x) > 0.9 || isRose(1.5 * x, 3 * (y + 0.25)) ? gold : teal;
    }),
};

const random = seedrandom.alea('parade');
const roadTop = 0.06;
/** Metres a second at which the feet of each clip stay put. */
const [walking, running] = [1.25, 3.6];
const startingShot = 6;

function figure(name: string, position: Point, yaw: number, animation: Entity['animation'], color: Point): Entity {
  return onlySeen({
    name,
    transform: { position, rotation: turned(yaw) },
    shape: { kind: 'mesh', src: 'figure.glb', bouncesLight: false },
    material: { color },
    animation: { blendTime: 0.4, ...animation },
  });
}

/** The forearm is raised on top of the clip, and a pole is attached to the hand. */
function carrying(bearer: string, length: number, top: Entity): Entity[] {
  const grip = `${bearer} grip`;
  return [
    { parent: bearer, articulation: { node: 'right forearm', rotation: turned(0, -75) } },
    {
      name: grip,
      parent: bearer,
      attachment: { node: 'right hand', position: [0, -0.07, 0], rotation: turned(0, 95) },
    },
    ...[onlySeen(rod([0, -0.25, 0], [0, length, 0], 0.016, oldWood)), top].map((part) => ({ parent: grip, ...part })),
  ];
}

const pennant = (position: Point, half: number): Entity =>
  onlySeen(box(position, [half, 2 * half, 0.002], { texture: 'pennant.png', roughness: 0.9 }));

const tints: Point[] = [
  [1, 0.45, 0.25],
  [0.35, 0.6, 1],
  [0.5, 0.85, 0.4],
  [1, 0.85, 0.25],
  [1, 1, 1],
];
const anyTint = (): Point => tints[Math.floor(random() * tints.length)];
const [troupes, files, ranks] = [3, 5, 5];
const walker = (troupe: number, index: number): string => `walker ${troupe}.${index}`;

function troupe(index: number): Entity[] {
  const [name, leader] = [`troupe ${index}`, walker(index, files * ranks)];
  const walkers = times(files * ranks + 1, (at) => {
    const place: Point =
      at < files * ranks
        ? [(at % files) - 2.2 + 0.4 * random(), 0, -1.3 * Math.floor(at / files) - 0.4 * random()]
        : [0, 0, 1.8];
    return figure(walker(index, at), place, 0, { clip: 'walk', offset: 1.1 * random() }, anyTint());
  });
  const body = { type: 'kinematic', velocity: [0, 0, walking] } as const;
  const shape = { kind: 'box', halfExtents: [2.3, 0.01, 1], visible: false, collides: false } as const;
  return [
    ...group(name, [0, roadTop, -2 - 9.5 * index], turned(0), walkers, { shape, body }),
    ...carrying(leader, 1.7, pennant([0, 1.15, 0.02], 0.26)),
    ...[0, files - 1].flatMap((at) =>
      carrying(walker(index, at), 0.5, { transform: { position: [0, 0.5, 0] }, fire: { size: 0.1, startTime: -3 } }),
    ),
  ];
}

const onlookers = bothSides((side) =>
  times(36, (index) => {
    const place: Point = [side * (4.7 + 0.9 * (index % 2) + 0.3 * random()), 0, 8 - 0.75 * index];
    const clip = { clip: random() < 0.55 ? 'wave' : 'idle', offset: 4 * random(), speed: 0.7 + 0.5 * random() };
    return figure(`onlooker ${side}.${index}`, place, -90 * side + 50 * (random() - 0.5), clip, anyTint());
  }),
);

const masts = bothSides((side) =>
  times(5, (index) => {
    const [x, z] = [side * 4.1, 6 - 7 * index];
    return [
      rod([x, 0, z], [x, 5.2, z], 0.045, steel),
      rod([x, 5, z], [x - side * 1.15, 5, z], 0.02, steel),
      pennant([x - side * 0.62, 4, z], 0.5),
    ];
  }),
);

/** Skinned figures that walk, wave, carry things, and break into a run at a starting shot. */
export const parade: Scene = {
  seed: 'parade',
  duration: 12,
  entities: [
    ...valley(valleyFloor, countries.downs),
    { sun: { direction: [0.7, 0.42, 0.55], color: [1, 0.86, 0.68], intensity: 5 } },
    { air: { wind: [0.6, 0, -0.3] } },
    { name: 'main', transform: { position: [2.6, 2.5, 11.5] }, camera: { target: [-0.6, 1.5, 0], fov: 45 } },
    { name: 'above', transform: { position: [13, 9, 16] }, camera: { target: [0, 0, -3], fov: 45 } },
    box([0, roadTop - 0.5, 0], [3.8, 0.5, 34], { surface: 'masonry' }),
    { transform: { position: [0, roadTop, 5] }, decal: { texture: 'compass.png', halfExtents: [2.2, 0.01, 2.2] } },
    ...grove(
      'parade',
      70,
      floorHeight,
      (x, z) => Math.abs(x) > 9 && x * x + z * z > 18 * 18 && x * x + z * z < 52 * 52,
    ),
    ...masts,
    ...onlookers,
    ...times(troupes, troupe),
  ],
  timeline: [
    { time: startingShot, spawn: { transform: { position: [-9, 11, -24] }, explosion: { chargeMass: 1 } } },
    ...times(troupes, (index) => [
      { time: startingShot + 0.4, set: { name: `troupe ${index}`, body: { velocity: [0, 0, running] } } },
      ...times(files * ranks + 1, (at) => ({
        time: startingShot + 0.15 + 0.3 * random(),
        set: { name: walker(index, at), animation: { clip: 'run' } },
      })),
    ]),
  ],
};
