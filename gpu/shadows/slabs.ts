// An orthographic picture is the same from anywhere along its axis, so its cascades go where there is something to
// shade. Each takes one slab of a row that is fixed in the world.
import { vec3 } from '../../engine/math/index.ts';
import { defineList } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import { cascadeCount } from './cascades.wesl';
import { shadowSettings } from './settings.ts';

/** Metres along the view axis between which something is in the picture. */
export interface DepthSpan {
  readonly from: number;
  readonly to: number;
  /** Solids come first, since the ground may run on far past all that stands on it. */
  readonly isSolid: boolean;
}

/** Passes add to this only if the view is orthographic. */
export const shadedSpans = defineList<DepthSpan>('depths to shade');

/** Slabs are made thicker to take everything in, up to this many times the way from the picture's middle to its corner. */
const thickestSlab = 4;

/** The numbers of the nearest slabs that the spans touch, from `start` on. It stops at one more than there are cascades. */
function slabsOf(spans: readonly DepthSpan[], slabAt: (depth: number) => number, start = -Infinity): number[] {
  const slabs: number[] = [];
  for (let next = start; slabs.length <= cascadeCount; ) {
    let nearest = Infinity;
    for (const { from, to } of spans) if (slabAt(to) >= next) nearest = Math.min(nearest, Math.max(slabAt(from), next));
    if (nearest === Infinity) break;
    slabs.push(nearest);
    next = nearest + 1;
  }
  return slabs;
}

/** The depths at which each cascade of an orthographic view starts and ends. */
export function chooseSlabs(frame: Frame): vec3.Vec2[] {
  const { view } = frame;
  const spans = frame.get(shadedSpans);
  const standing = spans.filter(({ isSolid }) => isSolid);
  const eye = vec3.dot(view.position, view.forward);
  let thickness = frame.settings(shadowSettings).shadowDistance / cascadeCount;
  const slabAt = (depth: number): number => Math.floor((eye + depth) / thickness);
  const thickest = thickestSlab * Math.hypot(...view.extent);
  while (2 * thickness <= thickest && slabsOf(spans, slabAt).length > cascadeCount) thickness *= 2;

  const first = slabsOf(standing, slabAt);
  const all = slabsOf(spans, slabAt);
  const near = all.length > cascadeCount && first.length > 0 ? slabsOf(spans, slabAt, first[0] - 1) : all;
  const chosen = new Set([...first, ...near]);
  // Any that are left over go behind the rest, where there may be water or a host's ground.
  for (let next = near.at(-1) ?? slabAt(0); chosen.size < cascadeCount; next++) chosen.add(next);
  return [...chosen]
    .slice(0, cascadeCount)
    .sort((a, b) => a - b)
    .map((slab) => [slab * thickness - eye, (slab + 1) * thickness - eye]);
}
