import { type Body, body } from '../../components/body.ts';
import { type Area, cellInWorld, type GridFrame, isEmpty, overlap } from '../../components/flow/frame.ts';
import { wallHeight } from '../../components/flow/planes.ts';
import type { Pose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Solids } from '../../queries/solids/solids.ts';
import { isLandscape, type PlacedSolid, placeSolid, SolidRasterizer, type Spans } from './rasterizer.ts';
import type { FlowSolver } from './solver/solver.ts';
import { eachCell } from './solver/supply.ts';

/** The bodies that rest on the bed. */
export interface Resting {
  readonly areas: readonly Area[];
  /** For each, by id, the share of its outline that blocks the water. */
  readonly shares: Readonly<Record<number, number>>;
}

/** A dynamic body that is faster, in m/s, is being swept along, and pushes water aside as a floating one does. */
const restingSpeed = 0.3;

/** One that leaves less than this share of its weight to the bed is all but afloat, unless another lies on it. */
const restingWeight = 0.3;

type Borne = ReadonlyMap<number, number>;

/** A gap under a body is closed if it is less than these metres and this share of a cell together. */
const gap = { metres: 0.03, cells: 0.15 };

/** In cells: gaps between blocks that do not leak, and how broad a body must be to fill a cell, or to be a thin wall. */
const joint = 0.1;
const leastBreadth = 0.75;
const wallBreadth = 2;

/** Tops are rounded to this many steps in a metre, so that a body that trembles in place leaves the bed alone. */
const topSteps = 256;

/**
 * A cell that a driven body is about to fill, or has just left. Its water is pressed out by degrees, since a cell that
 * filled all at once would send out a wave each time.
 */
export interface Fringe {
  readonly body: number;
  readonly area: Area;
  readonly index: number;
  /** How much of it is filled, and up to what height. */
  readonly share: number;
  readonly top: number;
}

/** m/s at which a body has its full fringe. One that stands still has none. */
const fringeSpeed = 0.5;

/** Works out the bed: the ground, with the bodies that rest on it or on each other. */
export class Obstacles {
  resting: Resting = { areas: [], shares: {} };
  /** Laid out like a plane. It is valid in the areas that `update` last gave. */
  readonly floors: Float32Array;
  fringes: Fringe[] = [];
  readonly #rasterizer: SolidRasterizer;
  readonly #measured = new WeakMap<Pose, Spans>();
  readonly #cell: number;

  constructor(
    private readonly frame: GridFrame,
    private readonly solver: FlowSolver,
  ) {
    this.floors = new Float32Array(solver.planes.bed.length);
    this.#rasterizer = new SolidRasterizer(frame, joint);
    this.#cell = Math.max(...frame.cellSize);
  }

  /** Gives the areas in which the bed may change: those of `reshaped` ground, and of bodies now and before. */
  update(context: Context<Component>, solids: Solids | undefined, borne: Borne, reshaped: readonly Area[]): Area[] {
    const { floors, solver } = this;
    const { ground } = solver.planes;
    const candidates = solids ? this.#candidates(context, solids, borne) : [];
    const before = [...reshaped, ...this.resting.areas];
    for (const area of [...before, ...candidates.map((placed) => placed.area)])
      for (let row = area[0]; row < area[2]; row++)
        for (let index = solver.index(row, area[1]), end = solver.index(row, area[3]); index < end; index++)
          floors[index] = ground[index];
    const areas: Area[] = [];
    this.fringes = [];
    const counts = new Map<number, { filled: number; blocked: number }>();
    for (const placed of candidates) {
      const count = counts.get(placed.solid.body) ?? { filled: 0, blocked: 0 };
      counts.set(placed.solid.body, count);
      if (!this.#lay(placed, count)) continue;
      areas.push(placed.area);
      this.#fringe(context, placed);
    }
    const shares = [...counts].flatMap(([id, { filled, blocked }]) => (blocked ? [[id, blocked / filled]] : []));
    this.resting = { areas, shares: Object.fromEntries(shares) };
    return [...before, ...areas];
  }

  /** The parts of bodies that are slow enough and heavy enough to rest, lowest first, since one may lie on another. */
  #candidates(context: Context<Component>, solids: Solids, borne: Borne): PlacedSolid[] {
    const { numbers, stride, offsets, rowOf } = context.peek(body);
    const found: PlacedSolid[] = [];
    for (const [index, solid] of solids.all.entries()) {
      if (!solid.body || !solid.shape.formsBed || isLandscape(solid)) continue;
      const at = rowOf(solid.body) * stride;
      const from = at + offsets.velocity;
      const speed = vec3.length([numbers[from], numbers[from + 1], numbers[from + 2]]);
      const isDynamic = numbers[at + offsets.type] === 0;
      if (isDynamic && speed > restingSpeed * this.#leeway(solid.body)) continue;
      const placed = placeSolid(this.frame, solid, solids.tree.boxes, 6 * index);
      if (!isEmpty(placed.area) && placed.breadth >= leastBreadth * this.#cell) found.push(placed);
    }
    const isAfloat = ({ solid }: PlacedSolid): boolean =>
      (borne.get(solid.body) ?? 0) > 1 - restingWeight / this.#leeway(solid.body);
    const isLaden = ({ solid, top, area }: PlacedSolid): boolean =>
      found.some(
        (other) =>
          other.solid.body !== solid.body &&
          Math.abs(other.bottom - top) < 2 * gap.metres &&
          !isEmpty(overlap(area, other.area)),
      );
    return found
      .filter((placed) => !isAfloat(placed) || isLaden(placed))
      .sort((a, b) => a.bottom - b.bottom || a.solid.id - b.solid.id);
  }

  /** It takes more to stop resting than to begin, so that a body on the brink does not flicker. */
  #leeway(id: number): number {
    return this.resting.shares[id] ? 2 : 1;
  }

  /** Raises the floor under a solid wherever it closes the gap, and says whether it did. */
  #lay(placed: PlacedSolid, count: { filled: number; blocked: number }): boolean {
    const { floors, solver } = this;
    const { solid, area } = placed;
    const level = this.frame.center[1];
    const closed = (gap.metres + gap.cells * this.#cell) * this.#leeway(solid.body);
    let isNear = false;
    eachCell(solver, area, (index) => {
      isNear ||= floors[index] < wallHeight && level + floors[index] + closed > placed.bottom;
    });
    if (!isNear) return false;
    const { bottoms, tops } = this.#columnsOf(placed);
    const before = count.blocked;
    let at = 0;
    eachCell(solver, area, (index) => {
      const [bottom, top] = [bottoms[at] - level, Math.round((tops[at++] - level) * topSteps) / topSteps];
      if (top <= floors[index]) return;
      count.filled++;
      if (bottom > floors[index] + closed) return;
      count.blocked++;
      floors[index] = Math.min(top, wallHeight / 4) + 0;
    });
    return count.blocked > before;
  }

  #fringe(context: Context<Component>, placed: PlacedSolid): void {
    const { floors, frame, solver } = this;
    const { solid, area, breadth } = placed;
    const { numbers, stride, offsets, rowOf } = context.peek(body);
    if (numbers[rowOf(solid.body) * stride + offsets.type] === 0) return;
    const { velocity, angularVelocity } = context.view(solid.body, body) as Body;
    const speed = vec3.length([velocity[0], 0, velocity[2]]) + (vec3.length(angularVelocity) * breadth) / 2;
    if (speed === 0) return;
    const { tops } = this.#columnsOf(placed);
    const topOf = (row: number, column: number): number =>
      row < area[0] || column < area[1] || row >= area[2] || column >= area[3]
        ? -Infinity
        : tops[(row - area[0]) * (area[3] - area[1]) + column - area[1]];
    eachCell(solver, area, (index, row, column) => {
      if (topOf(row, column) > -Infinity) return;
      let [share, top] = [0, 0];
      for (const next of [
        [row, column - 1],
        [row, column + 1],
        [row - 1, column],
        [row + 1, column],
      ] as const) {
        const height = floors[solver.index(...next)];
        if (topOf(...next) === -Infinity || height <= floors[index]) continue;
        const y = frame.center[1] + Math.min(floors[index] + this.#cell, (floors[index] + height) / 2);
        const filled =
          1 - this.#rasterizer.gapTo(solid, cellInWorld(frame, row, column), cellInWorld(frame, ...next), y);
        if (filled > share) [share, top] = [filled, height];
      }
      if (share > 0)
        this.fringes.push({ body: solid.body, area, index, share: share * Math.min(speed / fringeSpeed, 1), top });
    });
  }

  #columnsOf(placed: PlacedSolid): Spans {
    const rasterizer = this.#rasterizer;
    const { pose } = placed.solid;
    let columns = this.#measured.get(pose);
    if (columns) return columns;
    columns = rasterizer.measure(placed, placed.area, -Infinity, Infinity);
    if (placed.breadth >= wallBreadth * this.#cell && rasterizer.maySlip(placed))
      rasterizer.seal(placed, columns, -Infinity, Infinity);
    this.#measured.set(pose, columns);
    return columns;
  }
}
