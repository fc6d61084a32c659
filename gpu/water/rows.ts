import type { vec3 } from '../../engine/math/index.ts';
import type { Shore } from '../../queries/water/surf/shores.ts';
import { station, stationStride, type Wake } from '../../queries/water/wakes/wakes.ts';
import type { View } from '../core/view.ts';

/** Builds `waterRows` of body.wesl. Each call gives the first and the end of the rows that it added. */
export class WaterRows {
  readonly numbers: number[] = [];
  /** In the order in which their values must follow each other. */
  readonly shores: Shore[] = [];
  #points = 0;

  constructor(private readonly view: View) {}

  addShores(shores: readonly Shore[]): vec3.Vec2 {
    const [x, , z] = this.view.position;
    const first = this.numbers.length / 4;
    for (const shore of shores) {
      const { origin, axes, columns, rows, margin } = shore;
      this.numbers.push(origin[0] - x, origin[1] - z, columns - 1, rows - 1, ...axes[0], ...axes[1]);
      this.numbers.push(margin, this.#points, 0, 0);
      this.shores.push(shore);
      this.#points += columns * rows;
    }
    return [first, this.numbers.length / 4];
  }

  addWakes(wakes: readonly Wake[]): vec3.Vec2 {
    const { numbers } = this;
    const [x, , z] = this.view.position;
    const first = numbers.length / 4;
    for (const { center, axis, halfExtents, amplitude, stations } of wakes) {
      numbers.push(center[0] - x, center[1] - z, ...axis, ...halfExtents, amplitude, stations.length / stationStride);
      const start = numbers.length;
      for (let at = 0; at < stations.length; at++) numbers.push(stations[at]);
      for (let at = start; at < numbers.length; at += stationStride) {
        numbers[at + station.x] -= x;
        numbers[at + station.z] -= z;
      }
    }
    return [first, numbers.length / 4];
  }
}
