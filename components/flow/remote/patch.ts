import type { Area } from '../frame.ts';
import type { Plane } from '../planes.ts';
import type { Solver } from '../solver.ts';

/** The planes that both a tick's stages and the world write. */
export const sharedPlanes = ['depth', 'carry', 'velocityX', 'velocityZ', 'foam'] as const;
/** All that the stages write. Only these ever come back from other hardware. */
export const movingPlanes = [...sharedPlanes, 'depthBefore', 'wetUntil'] as const;
/** The planes that only the world writes. */
export const givenPlanes = ['ground', 'bed', 'displaced', 'supply', 'drain', 'thrustX', 'thrustZ'] as const;

const patchedPlanes: readonly Plane[] = [...movingPlanes, ...givenPlanes];

export type Write = readonly [Area, readonly Plane[]];

/** What the world has written in one tick. */
export interface Patch {
  readonly writes: readonly Write[];
  /** For each value, its place as if the moving and then the given planes lay end to end; and its bits. */
  readonly words: Uint32Array;
}

/** Reads the values of some writes as they are now. Of velocities, an area's far faces are taken too. */
export function takePatch(solver: Solver, writes: readonly Write[]): Patch {
  const farOf = (name: Plane): [number, number] => [Number(name === 'velocityZ'), Number(name === 'velocityX')];
  let count = 0;
  for (const [area, names] of writes)
    for (const name of names) {
      const [down, across] = farOf(name);
      count += (area[2] + down - area[0]) * (area[3] + across - area[1]);
    }
  const words = new Uint32Array(2 * count);
  const values = new Float32Array(words.buffer);
  let to = 0;
  for (const [area, names] of writes)
    for (const name of names) {
      const plane = solver.planes[name];
      const start = patchedPlanes.indexOf(name) * plane.length;
      const [down, across] = farOf(name);
      for (let row = area[0]; row < area[2] + down; row++)
        for (let index = solver.index(row, area[1]), end = solver.index(row, area[3] + across); index < end; index++) {
          words[to++] = start + index;
          values[to++] = plane[index];
        }
    }
  return { writes, words };
}

export function applyPatch(solver: Solver, { writes, words }: Patch): void {
  const values = new Float32Array(words.buffer);
  const planes = patchedPlanes.map((name) => solver.planes[name]);
  const { length } = planes[0];
  for (let at = 0; at < words.length; at += 2)
    planes[Math.floor(words[at] / length)][words[at] % length] = values[at + 1];
  for (const [area, names] of writes) solver.wrote(area, names);
}
