import { type Body, body } from '../../components/body.ts';
import { type Area, cellInWorld, eachCell, isEmpty, overlap } from '../../components/flow/frame.ts';
import { wallHeight } from '../../components/flow/planes.ts';
import type { Pose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import type { Solids } from '../../queries/solids/solids.ts';
import { DirtyRegion } from './dirty-region.ts';
import type { BedHeights } from './eviction.ts';
import type { FlowGrid } from './grid/grid.ts';
import { type PlacedSolid, placeSolid, SolidRasterizer, type Spans } from './rasterizer.ts';

/** The state of the bodies that rest on the bed. */
export interface Resting {
  /** Where `bed` may be above `ground`. */
  readonly areas: readonly Area[];
  /** For each body, by id, the share of its outline that blocks the water. */
  readonly shares: Readonly<Record<number, number>>;
}

/**
 * A cell that a kinematic body is about to fill, or has just left. Its water is pressed out by degrees, since a cell
 * that filled all at once would send out a wave each time.
 */
export interface Fringe {
  readonly body: number;
  readonly area: Area;
  readonly row: number;
  readonly column: number;
  /** How much of it is filled, and up to what height. */
  readonly share: number;
  readonly top: number;
}

/** For each body in the water, the share of its weight that the water bears. */
type Borne = ReadonlyMap<number, number>;

/** A solid of a body at one pose, and what came of laying it on the bed. */
interface Obstacle extends PlacedSolid {
  spans: Spans | undefined;
  /** How fast its sides move if its body is kinematic, in m/s; otherwise 0. */
  drivenSpeed: number;
  /** The cells in which it stands over what lies below, and those of them in which it closes the gap to that. */
  filled: number;
  blocked: number;
  /** The hysteresis that it was laid with, and the number of the last update in which it counted. */
  hysteresis: number;
  update: number;
}

/** A dynamic body that is faster, in m/s, is being swept along, and pushes water aside as a floating one does. */
const restingSpeed = 0.3;

/** A body that leaves less than this share of its weight to the bed counts as afloat, unless another lies on it. */
const restingWeight = 0.3;

/** A gap under a body is closed if it is less than these metres and this share of a cell together. */
const gap = { metres: 0.03, cells: 0.15 };

/** A cell is filled by a block that misses its middle by this share of a cell, so that joints do not leak. */
const joint = 0.1;
/** How many cells broad a body must be to fill any, and to be sealed as a thin wall. */
const leastBreadth = 0.75;
const wallBreadth = 2;

/** Tops are rounded to this many steps in a metre, so that a body that trembles in place leaves the bed alone. */
const topSteps = 256;

/** The speed at which a body has its full fringe, in m/s. One that stands still has none. */
const fringeSpeed = 0.5;

/** Works out the bed: the ground, with the bodies that rest on it or on each other. */
export class Obstacles {
  /** It is valid in the areas that `update` last gave. */
  readonly bedHeights: BedHeights;
  fringes: Fringe[] = [];
  #resting: Resting = { areas: [], shares: {} };
  /** The obstacles that the bed was last made from; `undefined` if they are not known. */
  #laid: readonly Obstacle[] | undefined;
  #updates = 0;
  /** A solid's pose is a new object whenever it has moved. `null` stands for a solid that can block no cell. */
  readonly #known = new WeakMap<Pose, Obstacle | null>();
  readonly #rasterizer: SolidRasterizer;
  readonly #dirty: DirtyRegion;
  /** The longer side of a cell, in metres. */
  readonly #cell: number;

  constructor(private readonly grid: FlowGrid) {
    const { frame } = grid;
    this.bedHeights = new Float32Array(frame.rows * frame.columns);
    this.#rasterizer = new SolidRasterizer(frame, joint);
    this.#dirty = new DirtyRegion(frame);
    this.#cell = Math.max(...frame.cellSize);
  }

  get resting(): Resting {
    return this.#resting;
  }

  restore(resting: Resting): void {
    this.#resting = resting;
    this.#laid = undefined;
  }

  /**
   * Gives the areas in which the bed may change. Only the obstacles near a change are laid again: near ground that was
   * `regraded`, or near an obstacle that has come, gone or moved.
   */
  update(context: Context<Component>, solids: Solids | undefined, borne: Borne, regraded: readonly Area[]): Area[] {
    const { ground, frame } = this.grid;
    const dirty = this.#dirty;
    const obstacles = solids ? this.#findObstacles(context, solids, borne) : [];
    this.fringes = [];
    this.#markChanges(obstacles, regraded);
    if (dirty.isEmpty) return [];
    const relaid = dirty.spreadOver(obstacles);
    const before = [...regraded, ...this.#resting.areas.filter((area) => dirty.overlaps(area))];
    for (const area of [...before, ...relaid.map((obstacle) => obstacle.area)])
      for (let row = area[0]; row < area[2]; row++)
        for (let column = area[1]; column < area[3]; column++)
          this.bedHeights[row * frame.columns + column] = ground.get(row, column);
    for (const obstacle of relaid) {
      this.#lay(obstacle);
      if (obstacle.blocked) this.#addFringes(obstacle);
    }
    this.#resting = restingOf(obstacles);
    return [...before, ...areasOfBlocking(relaid)];
  }

  #markChanges(obstacles: readonly Obstacle[], regraded: readonly Area[]): void {
    const dirty = this.#dirty;
    const before = this.#laid;
    const update = ++this.#updates;
    dirty.clear();
    if (!before) dirty.addAll();
    for (const area of regraded) dirty.add(area);
    for (const obstacle of obstacles) {
      const isSame = obstacle.update === update - 1 && obstacle.hysteresis === this.#hysteresis(obstacle.solid.body);
      if (!isSame || obstacle.drivenSpeed !== 0) dirty.add(obstacle.area);
      obstacle.update = update;
    }
    for (const obstacle of before ?? []) if (obstacle.update !== update) dirty.add(obstacle.area);
    this.#laid = obstacles;
  }

  /** The parts of bodies that are slow enough and heavy enough to rest, lowest first, since one may lie on another. */
  #findObstacles(context: Context<Component>, solids: Solids, borne: Borne): readonly Obstacle[] {
    const { numbers, stride, offsets, members } = context.peek(body);
    const { ids, rows } = members();
    const found: Obstacle[] = [];
    for (let index = 0; index < ids.length; index++) {
      const at = rows[index] * stride;
      const from = at + offsets.velocity;
      const speed = vec3.length([numbers[from], numbers[from + 1], numbers[from + 2]]);
      const isDynamic = numbers[at + offsets.type] === 0;
      if (isDynamic && speed > restingSpeed && speed > restingSpeed * this.#hysteresis(ids[index])) continue;
      for (const solid of solids.byBody.get(ids[index]) ?? []) {
        const obstacle = this.#obstacleOf(solid);
        if (!obstacle) continue;
        obstacle.drivenSpeed = isDynamic ? 0 : drivenSpeedOf(context.view(solid.body, body) as Body, obstacle);
        found.push(obstacle);
      }
    }
    const isAfloat = ({ solid }: Obstacle): boolean =>
      (borne.get(solid.body) ?? 0) > 1 - restingWeight / this.#hysteresis(solid.body);
    const isLaden = ({ solid, top, area }: Obstacle): boolean =>
      found.some(
        (other) =>
          other.solid.body !== solid.body &&
          Math.abs(other.bottom - top) < 2 * gap.metres &&
          !isEmpty(overlap(area, other.area)),
      );
    const resting = borne.size ? found.filter((obstacle) => !isAfloat(obstacle) || isLaden(obstacle)) : found;
    const laid = this.#laid;
    if (laid?.length === resting.length && resting.every(({ update }) => update === this.#updates)) return laid;
    return resting.sort((a, b) => a.bottom - b.bottom || a.solid.id - b.solid.id);
  }

  #obstacleOf(solid: Solid): Obstacle | null {
    let obstacle = this.#known.get(solid.pose);
    if (obstacle !== undefined) return obstacle;
    obstacle = null;
    if (solid.shape.formsBed && !solid.kind.isLandscape) {
      const { bottom, top, breadth, area } = placeSolid(this.grid.frame, solid);
      if (!isEmpty(area) && breadth >= leastBreadth * this.#cell)
        obstacle = {
          solid,
          bottom,
          top,
          breadth,
          area,
          spans: undefined,
          drivenSpeed: 0,
          filled: 0,
          blocked: 0,
          hysteresis: 0,
          update: -1,
        };
    }
    this.#known.set(solid.pose, obstacle);
    return obstacle;
  }

  /**
   * A factor on the limits. It takes more to stop resting than to begin, so that a body on the brink does not flicker.
   */
  #hysteresis(id: number): number {
    return this.#resting.shares[id] ? 2 : 1;
  }

  /** Raises the bed under a solid wherever it closes the gap to what lies below. */
  #lay(obstacle: Obstacle): void {
    const heights = this.bedHeights;
    const { columns, center } = this.grid.frame;
    const { area } = obstacle;
    const level = center[1];
    obstacle.hysteresis = this.#hysteresis(obstacle.solid.body);
    obstacle.filled = obstacle.blocked = 0;
    const closed = (gap.metres + gap.cells * this.#cell) * obstacle.hysteresis;
    let isNear = false;
    eachCell(area, (row, column) => {
      const below = heights[row * columns + column];
      isNear ||= below < wallHeight && level + below + closed > obstacle.bottom;
    });
    if (!isNear) return;
    const { bottoms, tops } = this.#spansOf(obstacle);
    for (let row = area[0], at = 0; row < area[2]; row++)
      for (let cell = row * columns + area[1]; cell < row * columns + area[3]; cell++, at++) {
        const top = Math.round((tops[at] - level) * topSteps) / topSteps;
        if (top <= heights[cell]) continue;
        obstacle.filled++;
        if (bottoms[at] - level > heights[cell] + closed) continue;
        obstacle.blocked++;
        heights[cell] = Math.min(top, wallHeight / 4) + 0;
      }
  }

  #addFringes(obstacle: Obstacle): void {
    const speed = obstacle.drivenSpeed;
    if (speed === 0) return;
    const { frame } = this.grid;
    const { solid, area } = obstacle;
    const { tops } = this.#spansOf(obstacle);
    const isFilled = (row: number, column: number): boolean =>
      row >= area[0] &&
      column >= area[1] &&
      row < area[2] &&
      column < area[3] &&
      tops[(row - area[0]) * (area[3] - area[1]) + column - area[1]] > -Infinity;
    const heightAt = (row: number, column: number): number => this.bedHeights[row * frame.columns + column];
    eachCell(area, (row, column) => {
      if (isFilled(row, column)) return;
      const floor = heightAt(row, column);
      let [share, top] = [0, 0];
      for (const next of [
        [row, column - 1],
        [row, column + 1],
        [row - 1, column],
        [row + 1, column],
      ] as const) {
        if (!isFilled(...next) || heightAt(...next) <= floor) continue;
        const height = heightAt(...next);
        const y = frame.center[1] + Math.min(floor + this.#cell, (floor + height) / 2);
        const [from, to] = [cellInWorld(frame, row, column), cellInWorld(frame, ...next)];
        const filled = 1 - this.#rasterizer.gapTo(solid, from, to, y);
        if (filled > share) [share, top] = [filled, height];
      }
      if (share > 0)
        this.fringes.push({
          body: solid.body,
          area,
          row,
          column,
          share: share * Math.min(speed / fringeSpeed, 1),
          top,
        });
    });
  }

  #spansOf(obstacle: Obstacle): Spans {
    if (obstacle.spans) return obstacle.spans;
    const rasterizer = this.#rasterizer;
    obstacle.spans = rasterizer.rasterize(obstacle, obstacle.area, -Infinity, Infinity);
    if (obstacle.breadth >= wallBreadth * this.#cell && rasterizer.isThin(obstacle))
      rasterizer.seal(obstacle, obstacle.spans, -Infinity, Infinity);
    return obstacle.spans;
  }
}

const drivenSpeedOf = ({ velocity, angularVelocity }: Body, { breadth }: Obstacle): number =>
  vec3.length([velocity[0], 0, velocity[2]]) + (vec3.length(angularVelocity) * breadth) / 2;

const areasOfBlocking = (obstacles: readonly Obstacle[]): Area[] =>
  obstacles.filter(({ blocked }) => blocked).map(({ area }) => area);

function restingOf(obstacles: readonly Obstacle[]): Resting {
  const counts = new Map<number, { filled: number; blocked: number }>();
  for (const { solid, filled, blocked } of obstacles) {
    const count = counts.get(solid.body);
    counts.set(solid.body, { filled: filled + (count?.filled ?? 0), blocked: blocked + (count?.blocked ?? 0) });
  }
  const shares: Record<number, number> = {};
  for (const [id, { filled, blocked }] of counts) if (blocked) shares[id] = blocked / filled;
  return { areas: areasOfBlocking(obstacles), shares };
}
