import { engulfment, type Flammable } from '../../components/flammable.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Outline } from '../../queries/burning/outline.ts';

/** The metres from its `origin` that fire has got over a thing. It grows without bound as the thing is engulfed. */
export function spreadOf(settings: Flammable, outline: () => Outline | undefined): number {
  const share = engulfment(settings);
  return share < 1
    ? (1.5 * vec3.length(outline()?.halfExtents ?? [0, 0, 0]) * (share + 1e-3)) / Math.sqrt(1 - share)
    : 1e30;
}
