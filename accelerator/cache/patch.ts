import type { Area } from '../../components/flow/frame.ts';
import type { Plane } from '../../components/flow/planes.ts';
import type { FlowSolver } from '../../systems/flow/solver/solver.ts';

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
export function takePatch(solver: FlowSolver, writes: readonly Write[]): Patch {
  let count = 0;
  for (const [area, names] of writes) count += names.length * (area[2] + 1 - area[0]) * (area[3] + 1 - area[1]);
  const words = new Uint32Array(2 * count);
  const values = new Float32Array(words.buffer);
  const { pitch } = solver;
  let to = 0;
  for (const [area, names] of writes)
    for (const name of names) {
      const plane = solver.planes[name];
      const start = patchedPlanes.indexOf(name) * plane.length;
      const width = area[3] - area[1] + (name === 'velocityX' ? 1 : 0);
      const end = solver.index(area[2] + (name === 'velocityZ' ? 1 : 0), area[1]);
      for (let first = solver.index(area[0], area[1]); first < end; first += pitch)
        for (let index = first; index < first + width; index++) {
          words[to++] = start + index;
          values[to++] = plane[index];
        }
    }
  return { writes, words: words.subarray(0, to) };
}

export function applyPatch(solver: FlowSolver, { writes, words }: Patch): void {
  const values = new Float32Array(words.buffer);
  const planes = patchedPlanes.map((name) => solver.planes[name]);
  const { length } = planes[0];
  for (let at = 0; at < words.length; at += 2)
    planes[Math.floor(words[at] / length)][words[at] % length] = values[at + 1];
  for (const [area, names] of writes) solver.wrote(area, names);
}
