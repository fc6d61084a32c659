import type { Scene } from 'reprise';
import { grove } from './nature.ts';
import { box, turned, worn } from './parts.ts';
import { blastWall, concrete, container, crate, drum, fence, sandbags, tank, watchtower } from './props.ts';
import { hills } from './terrain.ts';
import { floorHeight, valley } from './valley.ts';

export const outpost: Scene = {
  seed: 'outpost',
  duration: 20,
  entities: [
    ...valley(),
    ...grove('outpost', 70, floorHeight, (x, z) => x * x + z * z > 27 * 27 && hills(x / 22, z / 22, 2) > 0.08),
    { sun: { direction: [-0.85, 0.33, 0.41], color: [1, 0.82, 0.6], intensity: 5.6 } },
    { name: 'air', air: { wind: [1.1, 0, -0.4] } },
    { name: 'main', transform: { position: [-2.5, 1.9, 17] }, camera: { target: [0.5, 3.6, 0] } },
    { name: 'above', transform: { position: [-17, 15, 19] }, camera: { target: [1, 2, -2] } },
    { name: 'backlit', transform: { position: [14, 1.4, -6] }, camera: { target: [0, 4, 2], fov: 60 } },
    worn('earth', [0, 0, -0.5], [11, 9]),
    worn('earth', [8, 0, -6], [9, 7]),
    worn('earth', [-9, 0, -6], [8, 5], -35),
    worn('ruts', [16, 0, -1.7], [14, 2.4], 205),
    worn('ruts', [-0.5, 0, 14], [17, 1.6], 80),
    ...blastWall('wall', [-7.5, 0, -5.5], 28, 5),
    ...container('red container', [6.5, 0, -8.5], -14, [0.17, 0.035, 0.02]),
    ...container('blue container', [8.5, 0, -11.4], -9, [0.045, 0.1, 0.16]),
    ...watchtower('tower', [-13, 0, -11], 20),
    ...tank('tank', [9, 0, 1.6], 205),
    ...sandbags('sandbags', [-5.4, 0, 8.6], 195, 7),
    ...fence('fence', [-20, 0, -15], [5, 0, -20], 11),
    box([-4.6, 0.05, 2.4], [1.5, 0.07, 1.2], concrete, turned(12)),
    crate([-4.2, 0.12, 2.2], 0.45, 8),
    crate([-5.2, 0.12, 2.6], 0.45, 20),
    crate([-4.7, 1.02, 2.4], 0.38, -12),
    crate([2.3, 0, 1.2], 0.35, 35),
    crate([1.7, 0, -1.6], 0.42, -10),
    crate([-1.6, 0, 1.7], 0.28, 50),
    ...drum('drum 1', [2.9, 0, -0.3], [0.3, 0.045, 0.025]),
    ...drum('drum 2', [3.5, 0, 0.2], [0.3, 0.045, 0.025]),
    ...drum('drum 3', [-2.2, 0, -1.1], [0.04, 0.11, 0.2]),
    ...drum('drum 4', [4.6, 0, 7.5], [0.09, 0.11, 0.05]),
  ],
  timeline: [
    { time: 1, spawn: { transform: { position: [0, 0.25, 0] }, explosion: { chargeMass: 6, crater: true } } },
    { time: 6, set: { name: 'air', air: { wind: [-1.4, 0, -0.9] } } },
    { time: 7.5, spawn: { transform: { position: [-6, 7, -3] }, explosion: { chargeMass: 2 } } },
    { time: 10, spawn: { transform: { position: [4, 0.2, -3] }, explosion: { chargeMass: 3, crater: true } } },
    { time: 10.2, spawn: { transform: { position: [4, -0.2, -3] }, fire: { size: 0.8, duration: 9 } } },
  ],
};
