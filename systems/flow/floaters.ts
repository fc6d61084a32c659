import { type Area, vectorToGrid } from '../../components/flow/frame.ts';
import { wallHeight, wetDepth } from '../../components/flow/planes.ts';
import { flushed } from '../../engine/formulas/formula.ts';
import { clamp } from '../../engine/math/index.ts';
import { Cell } from '../../queries/flow/cells.ts';
import { Footprint } from '../../queries/flow/footprint.ts';
import { isWet, SurfaceSample, type WaterSurface } from '../../queries/water/surface.ts';
import type { FlowGrid } from './grid/grid.ts';
import type { Obstacles } from './obstacles.ts';
import type { PlacedFloat } from './placed-floats.ts';

/** The state of the bodies that press on the water. */
export interface Floating {
  /** Where the `displaced` plane is not 0. */
  readonly areas: readonly Area[];
  /** For each float of each body, the world y of the waterline that it displaces up to. */
  readonly waterlines: Readonly<Record<string, number>>;
}

/** What the floats displace in one tick. */
export interface Displacements extends Pick<Floating, 'waterlines'> {
  /** Each float that is in the water, with the m³ that it displaces and its waterline. */
  readonly wet: readonly { readonly float: PlacedFloat; readonly volume: number; readonly level: number }[];
  /** For each of their bodies, the share of its weight that the water bears. */
  readonly borne: ReadonlyMap<number, number>;
}

/**
 * A waterline that followed every wave would lag it, and so feed it. It follows in `prompt` seconds only what strays by
 * more than `slack` of the float's height, and the rest in `slow` seconds.
 */
const waterline = { slack: 0.1, prompt: 0.3, slow: 20 };

/** Bodies drag water along no faster than this, in m/s. */
const fastestDrag = 30;
/** They churn it white when they pass through it faster than this, in m/s. */
const churningSpeed = 0.5;

/** Presses the volume that bodies have under water onto the surface, and lets them drag the water along. */
export class Floaters {
  floating: Floating = { areas: [], waterlines: {} };
  readonly #footprint: Footprint;
  readonly #sample = new SurfaceSample();
  readonly #cell = new Cell();

  constructor(private readonly grid: FlowGrid) {
    this.#footprint = new Footprint(grid.frame);
  }

  /** Finds the floats that are in the water. It changes nothing. */
  measure(floats: readonly PlacedFloat[], surface: WaterSurface, dt: number): Displacements {
    const sample = this.#sample;
    const waterlines: Record<string, number> = {};
    const wet: Displacements['wet'][number][] = [];
    const borne = new Map<number, number>();
    for (const float of floats) {
      const { key, y, halfHeight, query } = float;
      if (y - 2 * halfHeight > surface.top || y < surface.bottom || !surface.read(query, sample) || !isWet(sample))
        continue;
      const before = this.floating.waterlines[key] ?? sample.height;
      const stray = sample.height - before;
      const slack = 2 * halfHeight * waterline.slack;
      const pull = (stray - clamp(stray, -slack, slack)) / (waterline.prompt + dt) + stray / (waterline.slow + dt);
      const level = before + pull * dt;
      const volume = float.volumeUnder(level);
      if (volume <= 0) continue;
      waterlines[key] = level;
      wet.push({ float, volume, level });
      const share = (surface.density * float.volumeUnder(sample.height)) / float.mass;
      borne.set(float.body, (borne.get(float.body) ?? 0) + share);
    }
    return { wet, waterlines, borne };
  }

  /** Writes the `displaced` plane afresh, and applies the drag of `dt` seconds. */
  press({ wet, waterlines }: Displacements, { resting, fringes }: Obstacles, dt: number, foaming: number): void {
    const { displaced, bed, frame } = this.grid;
    for (const area of this.floating.areas) displaced.fill(area, 0);
    const areas: Area[] = [];
    for (const { float, volume } of wet) {
      // Where a body blocks the water, the bed has its volume already.
      const afloat = volume * (1 - 2 * (resting.shares[float.body] ?? 0));
      if (afloat > 0) areas.push(this.#pressFloat(float, afloat, dt, foaming));
    }
    const levels = new Map(fringes.length ? wet.map(({ float, level }) => [float.body, level - frame.center[1]]) : []);
    for (const { body, area, row, column, share, top } of fringes) {
      const filled = share * (Math.min(levels.get(body) ?? -Infinity, top) - bed.get(row, column));
      if (!(filled > displaced.get(row, column))) continue;
      displaced.set(row, column, flushed(filled));
      if (areas.at(-1) !== area) areas.push(area);
    }
    this.floating = { areas, waterlines };
  }

  /** Spreads a volume over the open cells of a float's footprint, and gives their area. */
  #pressFloat(float: PlacedFloat, volume: number, dt: number, foaming: number): Area {
    const { grid } = this;
    const { displaced, frame } = grid;
    const footprint = this.#footprint;
    const cell = this.#cell;
    footprint.cover(float.query);
    const { count, rows, columns, weights } = footprint;
    let open = 0;
    let whole = 0;
    for (let at = 0; at < count; at++) {
      whole += weights[at];
      const bed = grid.bed.get(rows[at], columns[at]);
      if (bed === grid.ground.get(rows[at], columns[at]) && bed < wallHeight) open += weights[at];
      else weights[at] = 0;
    }
    const thickness = volume / (Math.max(open, whole / 2) * frame.cellSize[0] * frame.cellSize[1]);
    const [speedX, speedZ] = vectorToGrid(frame, float.velocityX, float.velocityZ);
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      const column = columns[at];
      const own = thickness * weights[at];
      if (!(own > 0)) continue;
      displaced.set(row, column, displaced.get(row, column) + flushed(own));
      grid.read(row, column, cell);
      if (cell.depth <= wetDepth) continue;
      // The share of a slip of 1 m/s that a metre of depth loses in this tick.
      const hold = own * float.grip * dt;
      const slipX = clamp(speedX - cell.velocityX, -fastestDrag, fastestDrag);
      const slipZ = clamp(speedZ - cell.velocityZ, -fastestDrag, fastestDrag);
      const slip = Math.sqrt(slipX * slipX + slipZ * slipZ);
      const share = Math.min((hold * slip) / cell.depth, 0.5);
      grid.accelerate(row, column, slipX * share, slipZ * share);
      if (!(slip > churningSpeed)) continue;
      const foam = grid.foam.get(row, column);
      grid.foam.set(row, column, foam + (1 - foam) * Math.min(hold * (slip - churningSpeed) * foaming * 4, 1));
    }
    return footprint.area;
  }
}
