// The wind's past, as rows of a time and the wind from then on, oldest first.
import { longestHistory } from '../../components/effects/effect.ts';
import { lerp, vec3 } from '../../engine/math/index.ts';
import { firstWhere } from '../../engine/search.ts';

const rowSize = 4;
/** The oldest wind is taken to have blown for this many seconds. */
const longAgo = 1e5;

const windOf = (gusts: Float64Array, at: number): vec3.Vec3 => [gusts[at + 1], gusts[at + 2], gusts[at + 3]];
const endsWith = (gusts: Float64Array, wind: vec3.ReadonlyVec3): boolean =>
  wind.every((part, axis) => part === gusts[gusts.length - 3 + axis]);

/** Makes room by joining the older half in pairs. Each pair takes its mean, so what has drifted stays where it is. */
function thinned(gusts: Float64Array): number[] {
  const half = (rowSize * longestHistory) / 2;
  const rows: number[] = [];
  for (let at = 0; at < half; at += 2 * rowSize) {
    const share = (gusts[at + 2 * rowSize] - gusts[at + rowSize]) / (gusts[at + 2 * rowSize] - gusts[at] || 1);
    rows.push(gusts[at], ...[1, 2, 3].map((part) => lerp(gusts[at + part], gusts[at + rowSize + part], share)));
  }
  return [...rows, ...gusts.subarray(half)];
}

/** The same array if the wind has not changed. */
export function withGust(gusts: Float64Array, time: number, wind: vec3.ReadonlyVec3): Float64Array {
  if (endsWith(gusts, wind)) return gusts;
  const earlier = gusts.length < rowSize * longestHistory ? gusts : thinned(gusts);
  const longer = new Float64Array(earlier.length + rowSize);
  longer.set(earlier);
  longer.set([time, ...wind], earlier.length);
  return longer;
}

export function agedGusts(gusts: Float64Array, seconds: number): Float64Array {
  return gusts.map((value, at) => (at % rowSize ? value : value - seconds));
}

/**
 * The curve from seconds before `now` to how far the wind has blown since, as kernel/past.wesl reads it. It is empty if
 * the wind has never changed. After `time`, which is the world's, the present `wind` blows.
 */
export function driftEntries(
  gusts: Float64Array | undefined,
  wind: vec3.ReadonlyVec3,
  time: number,
  now: number,
): Float64Array {
  if (!gusts?.length || (gusts.length === rowSize && endsWith(gusts, wind))) return new Float64Array(0);
  const entries = [0, 0, 0, 0];
  let [drift, reached]: [vec3.Vec3, number] = [[0, 0, 0], now];
  const blow = (blowing: vec3.ReadonlyVec3, since: number): void => {
    if (!(since < reached)) return;
    drift = vec3.addScaled(drift, blowing, reached - since);
    reached = since;
    entries.push(...drift, now - since);
  };
  blow(wind, time);
  const oldest = Math.max(gusts.length - rowSize * longestHistory, 0);
  for (let at = gusts.length - rowSize; at >= oldest; at -= rowSize)
    blow(windOf(gusts, at), at > oldest ? gusts[at] : reached - longAgo);
  return Float64Array.from(entries);
}

/** How far the wind has blown in the last seconds, from `driftEntries`. */
export function driftAgo(drifts: Float64Array, wind: vec3.ReadonlyVec3, seconds: number): vec3.Vec3 {
  if (drifts.length === 0) return vec3.scale(wind, seconds);
  const key = firstWhere(drifts.length / rowSize - 1, (index) => drifts[index * rowSize + 3] > seconds);
  const [before, after] = [Math.max(key - 1, 0) * rowSize, key * rowSize];
  const share = (seconds - drifts[before + 3]) / (drifts[after + 3] - drifts[before + 3] || 1);
  return [0, 1, 2].map((axis) => lerp(drifts[before + axis], drifts[after + axis], share)) as vec3.Vec3;
}

/** The greatest speed that the wind has had, from `driftEntries`. */
export function strongestGust(drifts: Float64Array): number {
  let strongest = 0;
  for (let at = rowSize; at < drifts.length; at += rowSize) {
    const [x, y, z, seconds] = [0, 1, 2, 3].map((part) => drifts[at + part] - drifts[at + part - rowSize]);
    strongest = Math.max(strongest, vec3.length([x, y, z]) / seconds);
  }
  return strongest;
}
