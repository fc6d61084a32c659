import type { Component } from '../../engine/component.ts';
import { type Reader, requireReader } from '../../engine/context.ts';
import { within } from '../../engine/error.ts';
import { field } from '../../engine/fields/field.ts';
import { parseField } from '../../engine/fields/parse.ts';
import { clamp, exp, vec3 } from '../../engine/math/index.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { opaque } from './density.ts';
import { mediaOf } from './media.ts';
import { passedByPuffs } from './puffs.ts';

const isPoint = (point: unknown): point is vec3.Vec3 =>
  Array.isArray(point) && point.length === 3 && point.every(Number.isFinite);

const pointOf = (point: unknown, name: string): vec3.Vec3 =>
  isPoint(point) ? point : (within('visibility', [], () => parseField(field.vec3({}), point, [name])) as vec3.Vec3);

/**
 * The share of light that passes all smoke between two points, from 0 to 1: that of `smoke`, explosions, fires, gunfire
 * and effects. Solids do not count; `raycast` finds those. The result is the same on every machine, so a system may act on it.
 */
export function visibility<C extends Component>(
  source: Reader<C>,
  from: readonly number[],
  to: readonly number[],
): number {
  refuseExtraArguments('visibility', 3, arguments);
  requireReader(source);
  const start = pointOf(from, 'from');
  const span = vec3.subtract(pointOf(to, 'to'), start);
  const metres = vec3.length(span);
  if (metres === 0) return 1;
  const direction = vec3.scale(span, 1 / metres);
  let [depth, passed] = [0, 1];
  for (const one of mediaOf(source as unknown as Reader<Component>).sources) {
    const offset = vec3.subtract(one.position, start);
    const along = clamp(vec3.dot(offset, direction), 0, metres);
    if (vec3.length(vec3.addScaled(offset, direction, -along)) > one.reach) continue;
    const { clouds, puffs } = one.medium;
    for (const cloud of clouds) depth += cloud.depthAlong(start, direction, metres);
    if (depth >= opaque) return 0;
    passed *= passedByPuffs(puffs, start, direction, metres);
  }
  return passed * exp(-depth);
}
