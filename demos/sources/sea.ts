import type { Scene } from 'reprise';
import seedrandom from 'seedrandom';
import { buoy } from './boats.ts';
import { type Point, times, turned } from './parts.ts';
import { container, crate, drum } from './props.ts';
import { mountains } from './valley.ts';

const random = seedrandom.alea('sea');
const adrift = (): Point => [22 * random() - 9, -0.4, 19 * random() - 13];
const drumColors: Point[] = [
  [0.3, 0.045, 0.025],
  [0.04, 0.11, 0.2],
  [0.36, 0.25, 0.03],
];

export const sea: Scene = {
  seed: 'sea',
  duration: 24,
  entities: [
    {
      name: 'sea',
      water: {
        preset: 'ocean',
        spectrum: {
          waveCount: 28,
          windAngleRadians: -0.9,
          maxWavelength: 30,
          maxAmplitude: 0.26,
          longWaveSteepness: 0.07,
          shortWaveSteepness: 0.07,
          maxSteepnessSum: 1.9,
        },
        rippleDirection: [0.6, 0.8],
        crestFoamThreshold: 0.66,
        crestFoamStrength: 0.8,
      },
    },
    { sun: { direction: [-0.92, 0.21, -0.33], color: [1, 0.72, 0.44], intensity: 5.4 } },
    { sky: { clouds: 0.42, fogDensity: 0.00022 } },
    { air: { wind: [1.5, 0, 1.8] } },
    { name: 'main', transform: { position: [8, 3.4, 15] }, camera: { target: [-3, 2.8, -4] } },
    { name: 'under water', transform: { position: [4, -3.4, 5] }, camera: { target: [-2, -0.6, -3], fov: 70 } },
    { name: 'sunlit', transform: { position: [-22, 5, 0] }, camera: { target: [0, 2.5, -5] } },
    { ...mountains, name: 'coast', transform: { position: [1500, -110, -3900], rotation: turned(150) } },
    ...buoy('buoy', [-5.5, 0, 6], [0.42, 0.04, 0.02]),
    ...container('container', [6.5, -1.5, -15], 32, [0.27, 0.06, 0.035], {
      body: { density: 620, centerOfMass: [0.7, 0.7, 0.1] },
    }),
    ...times(14, () => crate(adrift(), 0.3 + 0.3 * random(), 90 * random(), 330)),
    ...times(9, (index) => drum(`drum ${index + 1}`, adrift(), drumColors[index % 3], 110)),
  ],
  timeline: [
    { time: 2, spawn: { transform: { position: [-1, -3, -6] }, explosion: { chargeMass: 5 } } },
    ...times(8, (round) => ({
      time: 10 + 0.12 * round,
      spawn: {
        transform: { position: [30, 9, 6] },
        projectile: { velocity: [-280 + 9 * round, -84, -20 - 4 * round], mass: 0.25, diameter: 0.02 },
      },
    })),
    { time: 14, spawn: { transform: { position: [-6, 5, -9] }, explosion: { chargeMass: 6 } } },
  ],
};
