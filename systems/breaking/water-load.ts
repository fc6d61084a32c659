import { centerOf, halfExtentsOf } from '../../engine/geometry/bounds.ts';
import { patchOf } from '../../engine/geometry/polygon.ts';
import { vec3 } from '../../engine/math/index.ts';
import { isWet } from '../../queries/water/surface.ts';
import type { Waters } from '../../queries/water/waters.ts';
import type { Subject } from './subject.ts';

/** Water against a face. */
export interface Thrust {
  readonly piece: number;
  /** In the world, in metres and newtons. */
  readonly point: vec3.Vec3;
  readonly force: vec3.Vec3;
}

interface Column {
  readonly density: number;
  readonly height: number;
  readonly bed: number;
  readonly velocity: vec3.Vec3;
}

/** A face that is flatter than this, by the sine of its slope, takes no thrust. */
const leastSteepness = 0.3;

/** The water beside one solid. Each column of it is read once. */
export class WaterBeside {
  readonly #columns = new Map<string, Column | undefined>();
  /** Metres between columns. */
  readonly #spacing: number;

  constructor(
    private readonly waters: Waters,
    private readonly subject: Subject,
  ) {
    this.#spacing = subject.form.pieces.size;
  }

  get mayBeWet(): boolean {
    const { presentBounds: box } = this.subject.solid;
    const [[x, , z], [width, , depth]] = [centerOf(box), halfExtentsOf(box)];
    return box[1] < this.waters.top && this.waters.mayWet(x, z, width + depth + 4 * this.#spacing);
  }

  /** On each steep face of its outside. Flowing water is dry in the cells that a solid stands in, so it is sought a little way out. */
  thrusts(gravity: number): Thrust[] {
    const { subject } = this;
    const { kept, cutting } = subject.form;
    const thrusts: Thrust[] = [];
    for (const piece of this.mayBeWet ? kept : []) {
      for (const { plane, corners } of cutting.pieces[piece].skin) {
        const [x, , z] = subject.directionToWorld(plane.normal);
        if (x * x + z * z < leastSteepness * leastSteepness) continue;
        const { area, center } = patchOf(corners);
        const point = subject.toWorld(center);
        const [near, far] = [1, 3].map((steps) => vec3.addScaled(point, [x, 0, z], steps * this.#spacing));
        const water = point[1] < this.waters.top ? (this.#columnAt(near) ?? this.#columnAt(far)) : undefined;
        if (!water || point[1] >= water.height) continue;
        const oncoming = Math.max(-vec3.dot(water.velocity, [x, 0, z]), 0);
        const pressure = water.density * (gravity * (water.height - point[1]) + (oncoming * oncoming) / 2);
        thrusts.push({ piece, point, force: vec3.scale([x, 0, z], -pressure * area) });
      }
    }
    return thrusts;
  }

  /** The greatest dynamic pressure of the water that runs past a piece, in Pa. */
  rushAt(piece: number): number {
    const { subject } = this;
    const center = subject.toWorld(subject.form.cutting.pieces[piece].center);
    let most = 0;
    for (const [x, z] of [
      [0, 0],
      [2, 0],
      [-2, 0],
      [0, 2],
      [0, -2],
    ]) {
      const water = this.#columnAt(vec3.addScaled(center, [x, 0, z], this.#spacing));
      if (water && center[1] < water.height + this.#spacing && center[1] > water.bed - this.#spacing)
        most = Math.max(most, (water.density * vec3.dot(water.velocity, water.velocity)) / 2);
    }
    return most;
  }

  #columnAt([x, y, z]: vec3.ReadonlyVec3): Column | undefined {
    const key = `${Math.round(x / this.#spacing)} ${Math.round(z / this.#spacing)}`;
    if (this.#columns.has(key)) return this.#columns.get(key);
    const surface = this.waters.findAt([x, Math.max(y, this.subject.solid.presentBounds[4]), z]);
    const { found } = this.waters;
    const { height, bed, velocityX, velocityZ } = found;
    const column: Column | undefined =
      surface && isWet(found)
        ? { density: surface.density, height, bed, velocity: [velocityX, 0, velocityZ] }
        : undefined;
    this.#columns.set(key, column);
    return column;
  }
}
