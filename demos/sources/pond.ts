import { math, type Scene } from 'reprise';
import { jetty, rowingBoat } from './boats.ts';
import { boulder, grove, reeds, scatter } from './nature.ts';
import { worn } from './parts.ts';
import { crate } from './props.ts';
import { hills, type Patch } from './terrain.ts';
import { floorHeight, valley, valleyFloor } from './valley.ts';

const level = -0.35;

function height(x: number, z: number): number {
  const out = Math.sqrt((x / 19) * (x / 19) + (z / 13) * (z / 13)) + 0.3 * hills(x / 9, z / 9, 3);
  return floorHeight(x, z) - 2.6 * math.smoothstep(1.1, 0.35, out);
}

export const pondFloor: Patch = { ...valleyFloor, src: 'pond-floor.png', height };

const between = (low: number, high: number): Parameters<typeof scatter>[2] => ({
  height,
  reach: 24,
  suits: (x, z) => height(x, z) > level + low && height(x, z) < level + high && (x > -9 || z < 0),
});

export const pond: Scene = {
  seed: 'pond',
  duration: 16,
  entities: [
    ...valley(pondFloor),
    {
      name: 'pond',
      transform: { position: [0, level, 0] },
      water: {
        preset: 'calmLake',
        shape: 'rectangle',
        halfExtents: [23, 17],
        depth: 2.6,
        absorption: [0.36, 0.15, 0.24],
        scattering: [0.06, 0.08, 0.06],
        rippleStrength: 0.14,
        spectrum: { maxAmplitude: 0.005, maxWavelength: 3 },
      },
    },
    { sun: { direction: [0.3, 0.33, 0.9], color: [1, 0.84, 0.62], intensity: 5.6 } },
    { name: 'main', transform: { position: [-15, 1.2, 8.8] }, camera: { target: [-2, 1.2, -1] } },
    { name: 'under water', transform: { position: [-4.8, -1.4, 5.4] }, camera: { target: [-8, -0.6, 3.2], fov: 70 } },
    ...grove(
      'pond',
      80,
      height,
      (x, z) => (x / 24) * (x / 24) + (z / 18) * (z / 18) > 1 && x * x + z * z < 48 * 48 && z < 14,
    ),
    ...scatter('reeds', 90, between(-0.3, 0.05), reeds),
    ...scatter('stones', 24, between(-0.7, 0.2), (position, random) =>
      boulder(position, 0.25 + 0.7 * random() * random(), random),
    ),
    worn('earth', [0, -4.6, 0], [25, 18], 0, [0.13, 0.11, 0.06]),
    ...jetty('jetty', [-17, level + 0.5, 3], 4, 5),
    ...rowingBoat('boat', [-8.6, level + 0.14, 5], 200),
    crate([-8.2, level + 0.53, 2.2], 0.25, 20),
  ],
  timeline: [
    { time: 3, spawn: crate([-3, 4, 3], 0.3, 30, 400) },
    { time: 7, spawn: { transform: { position: [2, level - 0.6, -2] }, explosion: { chargeMass: 1 } } },
  ],
};
