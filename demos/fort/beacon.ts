import { defineEffect } from 'reprise';

const fade = [
  [0, 0],
  [0.15, 1],
  [0.6, 0.7],
  [1, 0],
] as const;

/** What each fort guards: a glowing core, under a spiral of sparks that shows over the walls. It fails with its `vigour`. */
export const beaconEffect = defineEffect({
  parameters: { color: [1, 0.2, 0.05], vigour: 1 },
  layers: [
    { name: 'core', rate: 6, lifetime: 1, size: '1.6 + vigour', color: 'color * 5 + 0.3', opacity: { curve: fade } },
    {
      name: 'sparks',
      rate: '30 + 130 * vigour',
      lifetime: { min: 1.6, max: 3.2 },
      shape: { kind: 'disc', radius: 0.9, thickness: 0.3 },
      velocity: [0, '1.5 + 2.5 * vigour', 0],
      orbit: { speed: 170 },
      noise: {
        amount: {
          curve: [
            [0, 0],
            [1, 0.5],
          ],
        },
      },
      size: { min: 0.07, max: 0.16 },
      facing: 'velocity',
      stretch: 0.12,
      color: 'color * 22 + 0.6',
      opacity: { curve: fade },
    },
    {
      name: 'pulse',
      kind: 'ring',
      rate: 1.2,
      lifetime: 2.4,
      velocity: [0, '1 + 2.5 * vigour', 0],
      size: {
        curve: [
          [0, 1.4],
          [1, 5],
        ],
      },
      thickness: 0.12,
      color: 'color * 7',
      opacity: { curve: fade },
    },
    {
      name: 'glow',
      kind: 'light',
      rate: 2,
      lifetime: 1,
      position: [0, 1, 0],
      size: 1.5,
      color: 'color * 8',
      opacity: {
        curve: [
          [0, 0],
          [0.5, 1],
          [1, 0],
        ],
      },
    },
  ],
});
