// Sprites of smoke, as balls that hide as much as their patterns in gpu/particles do on average.
import type { Layer } from '../../components/effects/layer-types.ts';
import { clamp, smoothstep, vec3 } from '../../engine/math/index.ts';
import { firstBarrier } from '../barriers/barriers.ts';
import type { Barrier } from '../barriers/standing.ts';

export interface Puff {
  /** In the world. */
  readonly position: vec3.ReadonlyVec3;
  readonly radius: number;
  readonly opacity: number;
  readonly erosion: number;
  readonly look: Layer['look'];
  /** For one that barriers cut off: those, and the point that it is in sight of. */
  readonly held?: { readonly barriers: readonly Barrier[]; readonly center: vec3.ReadonlyVec3 };
}

const smokyLooks: readonly Layer['look'][] = ['puff', 'soft', 'wisp', 'jet'];

/** Whether a layer's particles hide what is behind them as smoke does. Flames, glows, solid pieces and details do not count. */
export const isSmoky = ({ kind, blend, look, visible, detail }: Layer): boolean =>
  visible && !detail && (kind === 'sprite' || kind === 'ribbon') && blend !== 'additive' && smokyLooks.includes(look);

/** Three heights of billows that stand for all, with equal weights. */
const billowHeights = [-0.17, 0, 0.17];

/** `body` is 1 through the middle of a puff, and 0 at its rim. */
function coverOf({ look, erosion }: Puff, body: number): number {
  if (look === 'solid') return smoothstep(0, 0.3, body);
  if (look !== 'puff') return body * body * (look === 'soft' ? 1 : 0.4) * (1 - 0.8 * erosion);
  let cover = 0;
  for (const height of billowHeights) {
    const thickness = 0.66 * body - 0.16 - 0.14 * erosion + height * (1 + 0.5 * erosion);
    cover += smoothstep(0, 1, clamp(thickness / (0.22 + 0.6 * erosion * erosion), 0, 1) * smoothstep(0, 0.3, body));
  }
  return cover / billowHeights.length;
}

/** The share of light that passes some puffs, along a unit direction for some metres. */
export function passedByPuffs(
  puffs: readonly Puff[],
  from: vec3.ReadonlyVec3,
  direction: vec3.ReadonlyVec3,
  metres: number,
): number {
  let passed = 1;
  for (const puff of puffs) {
    const { position, radius, opacity } = puff;
    const [x, y, z] = [position[0] - from[0], position[1] - from[1], position[2] - from[2]];
    const along = x * direction[0] + y * direction[1] + z * direction[2];
    const body = 1 - (x * x + y * y + z * z - along * along) / (radius * radius);
    if (body <= 0) continue;
    const half = radius * Math.sqrt(body);
    const crossed = (Math.min(along + half, metres) - Math.max(along - half, 0)) / (2 * half);
    if (crossed <= 0) continue;
    const { held } = puff;
    const nearest = held && vec3.addScaled(from, direction, clamp(along, 0, metres));
    if (held && nearest && firstBarrier(held.barriers, held.center, vec3.subtract(nearest, held.center))) continue;
    passed *= 1 - (held ? 1 : crossed) * Math.min(opacity, 1) * coverOf(puff, body);
  }
  return passed;
}
