import { math, type Scene } from 'reprise';
import { rowingBoat } from './boats.ts';
import { boulder, reeds, scatter } from './nature.ts';
import { turned } from './parts.ts';
import { crate } from './props.ts';
import { hills, type Patch, terrain } from './terrain.ts';
import { mountains } from './valley.ts';

const { cos, smoothstep } = math;

/** Metres up the beach from the mean waterline, which curves round a bay. */
const inshore = (x: number, z: number): number => x + 16 * (1 - cos(z / 62)) + 5 * hills(x / 40, z / 28, 2);

function shore(x: number, z: number): number {
  const up = inshore(x, z);
  const bar = 0.45 * smoothstep(-70, -50, up) * smoothstep(-30, -50, up) * (1 + hills(3, z / 35, 1));
  const dunes = smoothstep(16, 42, up) * (2.4 + 2.6 * hills(x / 15, z / 19, 3));
  return 0.035 * Math.min(up, 0) + 0.07 * Math.min(Math.max(up, 0), 30) + bar + dunes - 16 * smoothstep(-90, -250, x);
}

export const beachFloor: Patch = {
  src: 'beach-floor.png',
  size: [512, 640],
  cell: 2,
  lowest: -28,
  range: 40,
  height: shore,
};

const between = (from: number, to: number): Parameters<typeof scatter>[2] => ({
  height: shore,
  suits: (x, z) => inshore(x, z) > from && inshore(x, z) < to,
});

export const beach: Scene = {
  seed: 'beach',
  duration: 60,
  entities: [
    {
      name: 'sea',
      water: {
        sea: { windSpeed: 5, windAngleRadians: -0.5, swell: 1.8, swellPeriod: 9, swellAngleRadians: 0.35 },
        absorption: [0.45, 0.085, 0.07],
        scattering: [0.03, 0.06, 0.07],
      },
    },
    { ...terrain('beach', beachFloor), material: { surface: 'sand' } },
    { ...mountains, name: 'headland', transform: { position: [300, -110, -3300], rotation: turned(150) } },
    { sun: { direction: [-0.72, 0.4, 0.57], color: [1, 0.9, 0.74], intensity: 4.5 } },
    { sky: { clouds: 0.3, fogDensity: 0.0002 } },
    { air: { wind: [4.4, 0, 2.4] } },
    { name: 'main', transform: { position: [9, 3.4, 22] }, camera: { target: [-18, 0, -12] } },
    { name: 'breakers', transform: { position: [-22, 2.8, 32] }, camera: { target: [-42, 0.5, 5] } },
    { name: 'above', transform: { position: [35, 55, 85] }, camera: { target: [-30, 0, 0] } },
    ...rowingBoat('boat', [-38, 0.2, -8], 20),
    crate([-20, 0, 4], 0.35, 30, 330),
    ...scatter('rocks', 9, between(-8, 9), (position, random) =>
      boulder(position, 0.3 + 1.3 * random() * random(), random),
    ),
    ...scatter('dune grass', 160, between(22, 50), (position, random) => reeds(position, random, 0.6)),
  ],
};
