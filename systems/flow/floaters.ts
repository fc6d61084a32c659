import { type Area, cellCount, vectorToGrid } from '../../components/flow/frame.ts';
import { wallHeight, wetDepth } from '../../components/flow/planes.ts';
import { flushed } from '../../engine/formulas/formula.ts';
import { clamp } from '../../engine/math/index.ts';
import { Footprint } from '../../queries/flow/footprint.ts';
import type { CellWindow } from '../../queries/flow/window.ts';
import { isWet, SurfaceSample, type WaterSurface } from '../../queries/water/surface.ts';
import { accelerate } from './grid/accelerate.ts';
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
    const footprint = this.#footprint;
    footprint.place(float.query);
    const window = grid.editWindow(footprint.area);
    const thicknesses = footprint.weigh();
    spreadVolume(window, thicknesses, volume, grid.frame.cellSize);
    const velocity = vectorToGrid(grid.frame, float.velocityX, float.velocityZ);
    pressAndDrag(window, thicknesses, { velocity, grip: float.grip, dt, foaming });
    return footprint.area;
  }
}

/** Turns the weight of each cell into the metres that a volume displaces there. A blocked cell takes none. */
function spreadVolume(window: CellWindow, weights: Float64Array, volume: number, cellSize: readonly number[]): void {
  const { area } = window;
  const { bed, ground } = window.planes;
  let open = 0;
  let whole = 0;
  for (let row = area[0], at = 0; row < area[2]; row++)
    for (let cell = window.index(row, area[1]), end = window.index(row, area[3]); cell < end; cell++, at++) {
      whole += weights[at];
      if (bed[cell] === ground[cell] && bed[cell] < wallHeight) open += weights[at];
      else weights[at] = 0;
    }
  const thickness = volume / (Math.max(open, whole / 2) * cellSize[0] * cellSize[1]);
  for (let at = cellCount(area) - 1; at >= 0; at--) weights[at] *= thickness;
}

/** Adds a thickness to each cell's `displaced`, and drags its water towards a float's `velocity` on the grid. */
function pressAndDrag(
  window: CellWindow,
  thicknesses: Float64Array,
  { velocity, grip, dt, foaming }: { velocity: readonly number[]; grip: number; dt: number; foaming: number },
): void {
  const { area, pitch } = window;
  const { displaced, depth, velocityX, velocityZ, foam } = window.planes;
  for (let row = area[0], at = 0; row < area[2]; row++)
    for (let cell = window.index(row, area[1]), end = window.index(row, area[3]); cell < end; cell++) {
      const thickness = thicknesses[at++];
      if (!(thickness > 0)) continue;
      displaced[cell] += flushed(thickness);
      if (depth[cell] <= wetDepth) continue;
      // The share of a slip of 1 m/s that a metre of depth loses in this tick.
      const hold = thickness * grip * dt;
      const slipX = clamp(velocity[0] - (velocityX[cell] + velocityX[cell + 1]) / 2, -fastestDrag, fastestDrag);
      const slipZ = clamp(velocity[1] - (velocityZ[cell] + velocityZ[cell + pitch]) / 2, -fastestDrag, fastestDrag);
      const slip = Math.sqrt(slipX * slipX + slipZ * slipZ);
      const share = Math.min((hold * slip) / depth[cell], 0.5);
      accelerate(window, cell, slipX * share, slipZ * share);
      if (slip > churningSpeed)
        foam[cell] += (1 - foam[cell]) * Math.min(hold * (slip - churningSpeed) * foaming * 4, 1);
    }
}
