import type { Entity, Scene } from 'reprise';
import { buoy } from './boats.ts';
import { group, model, type Point, turned } from './parts.ts';
import { paint } from './props.ts';

const course: Point = [8, 0, 0];
const { material } = model('patrol-hull', { ...paint([1, 1, 1]), roughness: 0.5 });

/** A camera that keeps station on the boat, and does not roll with it. */
const escort = (name: string, position: Point, yaw: number, pitch: number): Entity => ({
  name,
  transform: { position, rotation: turned(yaw, pitch) },
  camera: {},
  body: { type: 'kinematic', velocity: course },
});

export const gale: Scene = {
  seed: 'gale',
  duration: 40,
  entities: [
    {
      name: 'sea',
      water: {
        sea: { windSpeed: 20, fetch: 90_000, windAngleRadians: 3.6 },
        absorption: [0.45, 0.1, 0.09],
        scattering: [0.025, 0.06, 0.062],
      },
    },
    { sun: { direction: [-0.6, 0.3, -0.74], color: [1, 0.86, 0.68], intensity: 3.5 } },
    { sky: { clouds: 0.75, fogDensity: 0.0007 } },
    { air: { wind: [-18, 0, 9] } },
    ...group('patrol boat', [0, 0, 0], turned(0), [model('patrol-topsides', material ?? {})], {
      shape: { kind: 'mesh', src: 'patrol-hull.glb' },
      material,
      // In place of an engine and a helmsman, a long spring draws it on, and it cannot be turned off its course.
      body: {
        mass: 52_000,
        dryInside: true,
        centerOfMass: [-1.4, -0.3, 0],
        velocity: course,
        waterDrag: [0, 1, 2],
        lockPosition: [false, false, true],
        lockRotation: [false, true, false],
      },
    }),
    { name: 'pacer', transform: { position: [200, 0, 0] }, body: { type: 'kinematic', velocity: course } },
    { joint: { kind: 'spring', a: 'patrol boat', b: 'pacer', anchor: [200, 0, 0], stiffness: 8000, damping: 30_000 } },
    escort('main', [20, 6.5, 24], 45, -9),
    escort('astern', [-52, 17, 14], -72, -17),
    escort('above', [-10, 70, 55], 10, -52),
    ...buoy('buoy', [110, 0, -16], [0.42, 0.04, 0.02]),
  ],
};
