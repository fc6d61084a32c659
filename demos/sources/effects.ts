import type { Entity, PresetName, Scene } from 'reprise';
import { box, type Point, times } from './parts.ts';
import { concrete } from './props.ts';

const duration = 20;

const playing = (preset: PresetName, position: Point, more: Entity['effect'] = {}, rotation?: number[]): Entity => ({
  transform: { position, rotation },
  effect: { preset, startTime: -10, ...more },
});

const once = (time: number, preset: PresetName, position: Point, parameters = {}) => ({
  time,
  spawn: { transform: { position }, effect: { preset, parameters } },
});

/** It climbs away over the yard, and bursts into plasma where it comes down. */
const rocket = (time: number) => ({
  time,
  spawn: {
    transform: { position: [-17, 1, -7] },
    effect: { preset: 'rocketTrail' },
    projectile: { velocity: [15, 12, -3], mass: 3, tracer: false, explosion: { effect: 'plasmaBlast', force: false } },
  } satisfies Entity,
});

const pool = { center: [0, 0.3, 5], halfExtents: [13, 4.5] } as const;
const paving = { ...concrete, color: [0.2, 0.2, 0.21] };

/** Every preset that is not part of an explosion or a shot, in a yard at dusk, behind a pool that mirrors them. */
export const effects: Scene = {
  seed: 'effects',
  duration,
  entities: [
    { sun: { direction: [-0.8, 0.035, 0.6], color: [1, 0.6, 0.4], intensity: 0.7 } },
    { sky: { kind: 'uniform', color: [0.018, 0.028, 0.06] } },
    { air: { wind: [0.7, 0, -0.2] } },
    { name: 'main', transform: { position: [0, 1.7, 12] }, camera: { target: [0, 3.6, -3], fov: 55 } },
    { name: 'portal', transform: { position: [3.5, 1.4, 5] }, camera: { target: [0, 1.9, -1] } },
    { name: 'workshop', transform: { position: [4, 1.6, 3.5] }, camera: { target: [8, 1.3, -1.5] } },
    { name: 'snow', transform: { position: [-46, 1.6, 6] }, camera: { target: [-50, 1.8, 0] } },
    { name: 'rain', transform: { position: [46, 1.2, 5] }, camera: { target: [50, 1, 0] } },
    { shape: { kind: 'plane' }, material: paving },
    {
      transform: { position: pool.center },
      water: { preset: 'calmLake', shape: 'rectangle', halfExtents: pool.halfExtents, depth: 0.3 },
    },
    ...[-1, 1].flatMap((side) => [
      box([0, 0.18, pool.center[2] + side * 4.7], [13.4, 0.18, 0.2], concrete),
      box([side * 13.2, 0.18, pool.center[2]], [0.2, 0.18, 4.5], concrete),
    ]),
    box([0, 1.4, -14], [30, 1.4, 0.3], { surface: 'masonry' }),
    box([0, 0.25, -1], [1.6, 0.25, 0.7], concrete),
    playing('portal', [0, 2.3, -1]),
    box([-11, 0.75, -2], [0.25, 0.75, 0.25], concrete),
    playing('flamethrower', [-11, 1.6, -2], {}, [0, 0, -0.643, 0.766]),
    box([5, 0.25, -1.5], [0.7, 0.25, 0.7], concrete),
    playing('embers', [5, 0.5, -1.5]),
    box([8.5, 0.5, -1], [0.6, 0.5, 0.4], { color: [0.3, 0.32, 0.35], metallic: 1, roughness: 0.5 }),
    playing('weldingSparks', [8.5, 1.03, -1]),
    box([11, 0.3, -3], [0.15, 0.3, 0.15], concrete),
    playing('steam', [11, 0.6, -3], { parameters: { size: 1.3 } }),
    ...[-22, 20].map((x) => playing('fireworks', [x, 0, -60])),
    ...(['snow', 'rain'] as const).flatMap((preset, side): Entity[] => {
      const x = side ? 50 : -50;
      return [
        playing(preset, [x, 0, 0], { startTime: -20, parameters: { radius: 7 } }),
        box([x, 1.6, 0], [0.05, 1.6, 0.05], concrete),
        { transform: { position: [x, 3.4, 0] }, light: { color: [1, 0.85, 0.6], intensity: 40 } },
      ];
    }),
  ],
  timeline: times(4, (round) => [
    once(5 * round + 0.9, 'plasmaBlast', [-6, 6.5, -9], { color: [0.1, 1, 0.45] }),
    once(5 * round + 3, 'shockRing', [0, 0, -7]),
    once(5 * round + 3, 'chips', [0, 0.2, -7], { size: 0.25, speed: 9 }),
    rocket(5 * round + 4.6),
  ]),
};
