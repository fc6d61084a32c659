import type { Entity } from 'reprise';
import {
  bothSides,
  box,
  group,
  type Material,
  model,
  onlySeen,
  type Point,
  rod,
  times,
  turned,
  unseen,
} from './parts.ts';
import { oldWood, paint, painted } from './props.ts';

const pile: Material = { surface: 'concrete', color: [0.13, 0.1, 0.07] };

/** It faces +X, and is dry inside. `tint` multiplies its colours. */
export function rowingBoat(name: string, position: Point, yaw: number, tint: Point = [1, 1, 1]): Entity[] {
  const { material } = model('rowing-boat', { ...paint(tint), roughness: 0.45 });
  const body = { mass: 260, dryInside: true, waterDrag: [0.3, 1, 2], centerOfMass: [-0.15, -0.12, 0] } as const;
  return group(name, position, turned(yaw), [], { shape: { kind: 'mesh', src: 'rowing-boat.glb' }, material, body });
}

/** It runs along +X from `position`, which is the level of its deck. */
export function jetty(name: string, position: Point, yaw: number, bays: number): Entity[] {
  const deck = times(bays * 9, (board) =>
    box([board * 0.222 + 0.1, 0.004 * ((board * 7) % 3), 0.02 * ((board * 5) % 3)], [0.1, 0.025, 0.85], {
      ...oldWood,
      color: [0.2 + 0.02 * ((board * 3) % 4), 0.16, 0.115],
    }),
  );
  const frame = bothSides((side) => [
    box([bays, -0.11, side * 0.62], [bays, 0.08, 0.05], oldWood),
    ...times(bays + 1, (post) =>
      rod([post * 1.97, -3.2, side * 0.78], [post * 1.97, 0.35 + 0.1 * (post % 2), side * 0.78], 0.08, pile),
    ),
  ]);
  return group(name, position, turned(yaw), [...deck, ...frame]);
}

/** A channel marker, kept upright by a weight under it. */
export function buoy(name: string, position: Point, color: Point): Entity[] {
  const lamp: Material = { color: [0, 0, 0], emissive: [9, 1.2, 0.4] };
  const parts = [
    unseen(rod([0, -0.45, 0], [0, 0.4, 0], 0.9, {})),
    model('buoy', painted(color)),
    onlySeen(rod([0, 2.5, 0], [0, 2.68, 0], 0.08, lamp)),
  ];
  return group(name, position, turned(20), parts, { body: { density: 480, centerOfMass: [0, -0.7, 0] } });
}
