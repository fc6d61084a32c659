import { quat } from '../../engine/math/index.ts';
import { firstWhere } from '../../engine/search.ts';
import type { Track } from './rig.ts';

/** A track's value at a time, as appendix C of the glTF specification has it. gpu/animation/sample.wesl does the same. */
export function sampleTrack({ interpolation, times, values }: Track, time: number, isRotation: boolean): number[] {
  const isSpline = interpolation === 'CUBICSPLINE';
  const stride = values.length / times.length;
  const width = isSpline ? stride / 3 : stride;
  const next = firstWhere(times.length, (key) => times[key] > time);
  const from = Math.max(next - 1, 0) * stride + (isSpline ? width : 0);
  const value: number[] = [];
  for (let part = 0; part < width; part++) value.push(values[from + part]);
  if (next > 0 && next < times.length && interpolation !== 'STEP') {
    const span = times[next] - times[next - 1];
    const t = (time - times[next - 1]) / span;
    const to = from + stride;
    if (isRotation && !isSpline) {
      const end = quat.normalize([values[to], values[to + 1], values[to + 2], values[to + 3]]);
      return quat.slerp(quat.normalize(value as quat.Quat), end, t);
    }
    const share = isSpline ? t * t * (3 - 2 * t) : t;
    for (let part = 0; part < width; part++) {
      value[part] += share * (values[to + part] - value[part]);
      if (isSpline)
        value[part] += span * t * (1 - t) * ((1 - t) * values[from + width + part] - t * values[to - width + part]);
    }
  }
  if (!isRotation) return value;
  // A spline between two opposite quaternions passes through zero.
  return value.some(Boolean) ? quat.normalize(value as quat.Quat) : [0, 0, 0, 1];
}

/** The least and the greatest that each part of a track's value can be. */
export function trackRange({ interpolation, times, values }: Track): { low: number[]; high: number[] } {
  const isSpline = interpolation === 'CUBICSPLINE';
  const stride = values.length / times.length;
  const width = isSpline ? stride / 3 : stride;
  const [low, high] = [new Array<number>(width).fill(Infinity), new Array<number>(width).fill(-Infinity)];
  for (let key = 0; key < times.length; key++) {
    for (let part = 0, at = key * stride + (isSpline ? width : 0); part < width; part++, at++) {
      // A cubic stays among its Bézier points, which lie a third of a span along each tangent.
      const before = isSpline && key > 0 ? ((times[key - 1] - times[key]) * values[at - width]) / 3 : 0;
      const after = isSpline && key + 1 < times.length ? ((times[key + 1] - times[key]) * values[at + width]) / 3 : 0;
      low[part] = Math.min(low[part], values[at] + Math.min(before, after, 0));
      high[part] = Math.max(high[part], values[at] + Math.max(before, after, 0));
    }
  }
  return { low, high };
}
