// When a train of waves reaches each place of a grid: the eikonal equation, solved by fast sweeping (Zhao 2005).
import type { vec3 } from '../../../engine/math/index.ts';

export interface SlownessGrid {
  /** Points along each side. */
  readonly side: number;
  /** Metres between them, along its rows and its columns. */
  readonly spacing: vec3.Vec2;
  /** One over the speed of crests at each, in s/m. */
  readonly slowness: Float64Array;
}

/**
 * The seconds that each metre along a line delays a train by, where the depth does not change across that line. The
 * train's slowness in deep water is `along` and `across` it, and keeps the second of those (Snell's law).
 */
export function delayPerMetre(slowness: number, along: number, across: number): number {
  return Math.sqrt(Math.max(slowness * slowness - across * across, 0)) - Math.abs(along);
}

function sweep({ side, spacing, slowness }: SlownessGrid, times: Float64Array, across: number, down: number): void {
  const [weightX, weightZ] = spacing.map((metres) => 1 / (metres * metres));
  const weight = weightX + weightZ;
  const last = side - 1;
  for (let row = down > 0 ? 0 : last; row >= 0 && row <= last; row += down)
    for (let column = across > 0 ? 0 : last; column >= 0 && column <= last; column += across) {
      const at = row * side + column;
      const a = Math.min(times[column > 0 ? at - 1 : at + 1], times[column < last ? at + 1 : at - 1]);
      const b = Math.min(times[row > 0 ? at - side : at + side], times[row < last ? at + side : at - side]);
      const own = slowness[at];
      let time = Math.min(a + own * spacing[0], b + own * spacing[1]);
      if (time > Math.max(a, b)) {
        const root = Math.sqrt(weight * own * own - weightX * weightZ * (a - b) * (a - b));
        time = (weightX * a + weightZ * b + root) / weight;
      }
      if (time < times[at]) times[at] = time;
    }
}

/**
 * The seconds by which a train reaches each point later than it would in deep water, where its slowness is `deep`. It
 * comes in undelayed over the deeper of the two edges that face it. Past the other, the bed is taken to go on unchanged.
 */
export function delaysOver(grid: SlownessGrid, deep: vec3.Vec2): Float64Array {
  const { side, spacing, slowness } = grid;
  const signs = deep.map((part) => (part < 0 ? -1 : 1));
  const strides = [signs[0], signs[1] * side];
  const corner = (signs[0] < 0 ? side - 1 : 0) + (signs[1] < 0 ? side * (side - 1) : 0);
  const undelayed = (at: number): number =>
    deep[0] * spacing[0] * (at % side) + deep[1] * spacing[1] * Math.floor(at / side);
  const edges = strides.map((stride) => Array.from({ length: side }, (_, step) => corner + step * stride));
  const [first, second] = edges.map((edge) => edge.reduce((sum, at) => sum + slowness[at], 0));
  const flank = first > second ? 0 : 1;
  const times = new Float64Array(side * side).fill(Infinity);
  for (const at of edges[1 - flank]) times[at] = undelayed(at);
  let delay = 0;
  for (const at of edges[flank].slice(1)) {
    delay += spacing[flank] * delayPerMetre(slowness[at], deep[flank], deep[1 - flank]);
    times[at] = undelayed(at) + delay;
  }
  for (let turn = 0; turn < 8; turn++)
    sweep(grid, times, turn & 1 ? -signs[0] : signs[0], turn & 2 ? -signs[1] : signs[1]);
  for (let at = 0; at < times.length; at++) times[at] -= undelayed(at);
  return times;
}
