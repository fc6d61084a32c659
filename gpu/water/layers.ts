import type { View } from '../core/view.ts';
import type { DrawnBody } from './bounds.ts';

/** Levels that differ by less than this many metres are the same. */
const sameLevel = 0.01;

/**
 * Chooses the bodies that other water may be seen through: the one that holds the camera; or else those that lie higher
 * than the lowest; or else the nearest that has sides.
 */
export function nearLayerOf(
  { position }: View,
  bodies: readonly DrawnBody[],
  holding: DrawnBody | undefined,
): DrawnBody[] {
  if (holding) return [holding];
  const lowest = Math.min(...bodies.map(({ center, crest, flow }) => center[1] + (flow ? crest : 0)));
  const higher = bodies.filter(({ center, crest, flow }) => center[1] + (flow ? crest : 0) > lowest + sameLevel);
  if (higher.length) return higher;
  const distance = ({ center, shape }: DrawnBody): number =>
    shape === 'ocean' ? Number.MAX_VALUE : Math.hypot(center[0] - position[0], center[2] - position[2]);
  return bodies.toSorted((a, b) => distance(a) - distance(b)).slice(0, 1);
}
