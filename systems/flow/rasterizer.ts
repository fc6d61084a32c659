import { type Area, areaUnder, cellCount, cellInWorld, type GridFrame } from '../../components/flow/frame.ts';
import { endless, Ray } from '../../engine/geometry/ray.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { PiecesForm } from '../../queries/breakable/pieces-form.ts';
import { depthAlong } from '../../queries/solids/inside.ts';
import { isFragment, type Solid } from '../../queries/solids/solid.ts';

/** A solid, with the box around it in the world and the cells that it may touch. */
export interface PlacedSolid {
  readonly solid: Solid;
  /** The world y of the box's bottom and top. */
  readonly bottom: number;
  readonly top: number;
  /** Metres along the longer of the box's level sides. */
  readonly breadth: number;
  readonly area: Area;
}

/** The world y of its bottom. For what is left of a broken solid it is that of the whole, so that an arch is not a wall. */
function footOf(solid: Solid): number {
  const { form } = solid;
  if (!(form instanceof PiecesForm) || isFragment(solid) || form.kept.length === 0) return solid.bounds[1];
  const [min, max] = [0, 3].map((at) => form.fromCutting(form.cutting.bounds.slice(at, at + 3) as vec3.Vec3));
  return solid.boundsOf({ min, max })[1];
}

export function placeSolid(frame: GridFrame, solid: Solid): PlacedSolid {
  const { bounds } = solid;
  return {
    solid,
    bottom: footOf(solid),
    top: bounds[4],
    breadth: Math.max(bounds[3] - bounds[0], bounds[5] - bounds[2]),
    area: areaUnder(frame, bounds[0], bounds[2], bounds[3], bounds[5]),
  };
}

/** Whether it is a surface of triangles, which need not be closed or convex. */
const isMesh = ({ kind }: Solid): boolean => kind.triangles !== undefined;

/**
 * For each cell of an area, in rows, the world y of a solid's bottom and top there. The top is −Infinity where it is
 * absent.
 */
export interface Spans {
  readonly area: Area;
  readonly bottoms: Float64Array;
  readonly tops: Float64Array;
}

/**
 * A thin wall is looked for at this many heights between two cells, and its top is then found in this many halvings.
 */
const probes = 4;
const halvings = 12;

/** A level ray must pass this many metres over a surface so as not to graze it. */
const clearance = 2e-3;

/** Metres that a ray skips past one surface to find the next. */
const hair = 1e-5;

/** Finds which cells of a grid a solid fills, and between what heights, by casting rays at it. */
export class SolidRasterizer {
  readonly #ray = new Ray();
  readonly #local = new Ray();

  /** `joint` is the share of a cell by which a box may be missed, so that a wall does not leak where two meet. */
  constructor(
    private readonly frame: GridFrame,
    joint: number,
  ) {
    this.#ray.girth = joint * Math.min(...frame.cellSize);
  }

  /**
   * `floor` and `ceiling` are world y. A span that rises through the ceiling has a top of Infinity, and one above it is
   * left out.
   */
  rasterize(placed: PlacedSolid, area: Area, floor: number, ceiling: number): Spans {
    const count = cellCount(area);
    const spans = { area, bottoms: new Float64Array(count), tops: new Float64Array(count).fill(-Infinity) };
    const { solid, bottom, top } = placed;
    for (let row = area[0], at = 0; row < area[2]; row++)
      for (let column = area[1]; column < area[3]; column++, at++) {
        const [x, z] = cellInWorld(this.frame, row, column);
        if (solid.form instanceof PiecesForm) {
          // Water runs through a hole, so only the lowest stretch counts, and none that hangs over the solid's foot.
          const [[low, high] = [Infinity, Infinity]] = this.#stretchesOf(placed, x, z);
          if (low > Math.min(ceiling, bottom + solid.form.pieces.size)) continue;
          spans.bottoms[at] = low;
          spans.tops[at] = high > ceiling ? Infinity : high;
          continue;
        }
        if (solid.kind.isLandscape || (isMesh(solid) && top > ceiling)) {
          spans.bottoms[at] = -Infinity;
          spans.tops[at] = this.#holds(solid, x, ceiling, z)
            ? Infinity
            : this.#firstSurface(solid, x, z, ceiling, floor);
          continue;
        }
        const highest = this.#firstSurface(solid, x, z, top + 1, bottom - 1);
        if (highest === -Infinity) continue;
        spans.bottoms[at] = Math.max(this.#firstSurface(solid, x, z, bottom - 1, top + 1), bottom);
        if (spans.bottoms[at] < ceiling) spans.tops[at] = highest > ceiling ? Infinity : highest;
      }
    return spans;
  }

  /**
   * Visits each stretch of a solid over a place, with the world y of its bottom and its top. A surface that faces up,
   * and has no underside, reaches all the way down.
   */
  eachLayer(
    placed: PlacedSolid,
    x: number,
    z: number,
    floor: number,
    ceiling: number,
    visit: (bottom: number, top: number) => void,
  ): void {
    const { solid, bottom, top } = placed;
    if (solid.form instanceof PiecesForm) for (const stretch of this.#stretchesOf(placed, x, z)) visit(...stretch);
    else if (solid.kind.isLandscape) {
      if (!this.#holds(solid, x, ceiling, z)) visit(-Infinity, this.#firstSurface(solid, x, z, ceiling, floor));
      else if (this.#holds(solid, x, floor, z)) visit(-Infinity, Infinity);
    } else if (isMesh(solid)) {
      let [entered, underside] = [0, -Infinity];
      for (let y = this.#firstSurface(solid, x, z, bottom - 1, top + 1); y > -Infinity; ) {
        if (!this.#local.leaves) underside = entered++ > 0 ? underside : y;
        else {
          visit(underside, y);
          entered = Math.max(entered - 1, 0);
        }
        y = this.#firstSurface(solid, x, z, y + hair, top + 1);
      }
      // Of two faces that lie together only one is met, so the last stretch may not have been seen to end.
      if (entered > 0) visit(underside, this.#firstSurface(solid, x, z, top + 1, bottom - 1));
    } else {
      const highest = this.#firstSurface(solid, x, z, top + 1, bottom - 1);
      if (highest > -Infinity) visit(Math.max(this.#firstSurface(solid, x, z, bottom - 1, top + 1), bottom), highest);
    }
  }

  /** The top of a wall between two places that is there at `lowest` or at `foot`, and the share of the way to it. */
  wallBetween(
    { solid, top }: PlacedSolid,
    from: number[],
    to: number[],
    lowest: number,
    foot: number,
  ): { top: number; share: number } | undefined {
    const standing = [lowest + clearance, foot].find((y) => y < top && this.gapTo(solid, from, to, y) <= 1);
    return standing === undefined ? undefined : this.#ridge(solid, from, to, standing, top);
  }

  /** Whether a solid could stand between the middles of two cells and touch neither. */
  isThin({ solid }: PlacedSolid): boolean {
    const { form, pose } = solid;
    const widths = form.max.map((end, axis) => (end - form.min[axis]) * Math.abs(pose.scale[axis]));
    const isHollow = solid.shape.kind === 'mesh';
    return !solid.kind.isLandscape && (isHollow || Math.min(...widths) < 1.5 * Math.max(...this.frame.cellSize));
  }

  /**
   * Closes the leaks of a thin solid: whatever stands between two cells, and is higher than both, fills the nearer one.
   */
  seal(placed: PlacedSolid, { area, bottoms, tops }: Spans, floor: number, ceiling: number): void {
    const width = area[3] - area[1];
    const before = tops.slice();
    const highest = Math.min(placed.top, ceiling);
    for (let row = area[0], at = 0; row < area[2]; row++)
      for (let column = area[1]; column < area[3]; column++, at++)
        for (let down = 0; down < 2; down++) {
          if (down ? row + 1 === area[2] : column + 1 === area[3]) continue;
          const next = at + (down ? width : 1);
          const lowest = Math.max(before[at], before[next], placed.bottom, floor) + clearance;
          if (lowest >= highest) continue;
          const from = cellInWorld(this.frame, row, column);
          const to = cellInWorld(this.frame, row + down, column + 1 - down);
          const ridge = this.#ridge(placed.solid, from, to, lowest, highest);
          if (!ridge) continue;
          const nearer = ridge.share < 0.5 ? at : next;
          if (tops[nearer] === -Infinity) bottoms[nearer] = placed.bottom;
          tops[nearer] = Math.max(tops[nearer], ridge.top === ceiling ? Infinity : ridge.top);
        }
  }

  /**
   * The share of the way from one cell's middle to another's at which a solid begins, at a world y, or else Infinity.
   */
  gapTo(solid: Solid, from: readonly number[], to: readonly number[], y: number): number {
    return this.#cast(solid, from[0], y, from[1], to[0] - from[0], 0, to[1] - from[1], 1, 0)
      ? this.#local.reach
      : Infinity;
  }

  /** The bottom and the top of each stretch of a broken solid over a place, lowest first. */
  *#stretchesOf({ solid, bottom, top }: PlacedSolid, x: number, z: number): Generator<[number, number]> {
    for (let low = this.#firstSurface(solid, x, z, bottom - 1, top + 1); low > -Infinity; ) {
      const high = low + depthAlong(solid, [x, low, z], [0, 1, 0]);
      yield [low, high];
      low = this.#firstSurface(solid, x, z, high + hair, top + 1);
    }
  }

  /** The top of what lies between two places, and the share of the way at which it begins. */
  #ridge(
    solid: Solid,
    from: number[],
    to: number[],
    lowest: number,
    highest: number,
  ): { top: number; share: number } | undefined {
    const crosses = (y: number): boolean => this.gapTo(solid, from, to, y) <= 1;
    let reached = highest;
    // A broken wall is only as high as its lowest hole.
    if (solid.form instanceof PiecesForm)
      for (let y = lowest; y < reached; y += solid.form.pieces.size / 2) if (!crosses(y)) reached = y;
    let step = (reached - lowest) / probes;
    for (let probe = 0; probe <= probes; probe++) {
      let top = reached - probe * step;
      if (!crosses(top)) continue;
      const share = this.#local.reach;
      for (let left = probe ? halvings : 0; left > 0; left--) {
        step /= 2;
        if (crosses(top + step)) top += step;
      }
      return { top, share };
    }
    return undefined;
  }

  /** The world y of the first surface on the way from one height to another; −Infinity if there is none. */
  #firstSurface(solid: Solid, x: number, z: number, from: number, to: number): number {
    const sign = Math.sign(to - from);
    const strikes = this.#cast(solid, x, from, z, 0, sign, 0, Math.abs(to - from), this.#ray.girth);
    return strikes ? from + sign * this.#local.reach : -Infinity;
  }

  /**
   * A mesh has no inside of its own, so it holds a point from which it is left more often than entered, up and down.
   */
  #holds(solid: Solid, x: number, y: number, z: number): boolean {
    const local = this.#local;
    const isLeft = (sign: number): boolean => {
      let exits = 0;
      for (
        let from = y;
        this.#cast(solid, x, from, z, 0, sign, 0, endless, 0);
        from += sign * (local.reach + clearance)
      )
        exits += local.leaves ? 1 : -1;
      return exits > 0;
    };
    if (isMesh(solid)) return isLeft(1) && isLeft(-1);
    solid.localize(this.#ray.aim([x, y, z], [0, -1, 0], 0), local);
    return solid.form.contains(local);
  }

  #cast(
    solid: Solid,
    x: number,
    y: number,
    z: number,
    dx: number,
    dy: number,
    dz: number,
    reach: number,
    girth: number,
  ): boolean {
    const local = this.#local;
    solid.localize(this.#ray.aim([x, y, z], [dx, dy, dz], reach), local);
    if (girth === 0) local.girth = 0;
    return solid.form.cast(local);
  }
}
