import { type Area, type GridFrame, vectorToGrid } from '../../components/flow/frame.ts';
import { flushed, wallHeight, wetDepth } from '../../components/flow/planes.ts';
import { clamp } from '../../engine/math/index.ts';
import { Footprint } from '../../queries/flow/footprint.ts';
import { isWet, SurfaceSample, type WaterSurface } from '../../queries/water/surface.ts';
import type { Obstacles } from './obstacles.ts';
import type { PlacedFloat } from './placed-floats.ts';
import { type FlowSolver, stirredPlanes } from './solver/solver.ts';
import { eachCell } from './solver/supply.ts';

/** The bodies that press on the water. */
export interface Floating {
  readonly areas: readonly Area[];
  /** For each float of each body, the world y of the waterline that it displaces up to. */
  readonly waterlines: Readonly<Record<string, number>>;
}

export interface Displacements extends Pick<Floating, 'waterlines'> {
  /** Each float that is in the water, with the m³ that it displaces. */
  readonly wet: readonly (readonly [PlacedFloat, number])[];
  /** For each of their bodies, the share of its weight that the water bears. */
  readonly borne: ReadonlyMap<number, number>;
}

/**
 * A waterline that followed every wave would lag it, and so feed it. It follows in `prompt` seconds only what strays by
 * more than `slack` of the float's height, and the rest in `slow` seconds.
 */
const waterline = { slack: 0.1, prompt: 0.3, slow: 20 };

/** m/s. Bodies drag water along no faster, and begin to churn it white from the second figure. */
const fastestDrag = 30;
const churningSpeed = 0.5;

/** Presses the volume that bodies have under water onto the surface, and lets them drag the water along. */
export class Floaters {
  floating: Floating = { areas: [], waterlines: {} };
  readonly #footprint: Footprint;
  readonly #reading = new SurfaceSample();

  constructor(
    private readonly frame: GridFrame,
    private readonly solver: FlowSolver,
  ) {
    this.#footprint = new Footprint(frame);
  }

  /** Finds the floats that are in the water. It changes nothing. */
  sound(hulls: readonly PlacedFloat[], surface: WaterSurface, dt: number): Displacements {
    const reading = this.#reading;
    const waterlines: Record<string, number> = {};
    const wet: [PlacedFloat, number][] = [];
    const borne = new Map<number, number>();
    for (const hull of hulls) {
      const { key, y, halfHeight, place } = hull;
      if (y - 2 * halfHeight > surface.top || y < surface.bottom || !surface.read(place, reading) || !isWet(reading))
        continue;
      const before = this.floating.waterlines[key] ?? reading.height;
      const stray = reading.height - before;
      const slack = 2 * halfHeight * waterline.slack;
      const pull = (stray - clamp(stray, -slack, slack)) / (waterline.prompt + dt) + stray / (waterline.slow + dt);
      const level = before + pull * dt;
      const volume = hull.volumeUnder(level);
      if (volume <= 0) continue;
      waterlines[key] = level;
      wet.push([hull, volume]);
      borne.set(hull.id, (borne.get(hull.id) ?? 0) + (surface.density * hull.volumeUnder(reading.height)) / hull.mass);
    }
    return { wet, waterlines, borne };
  }

  press({ wet, waterlines }: Displacements, { resting, fringes }: Obstacles, dt: number, foaming: number): void {
    const { solver, frame } = this;
    const { displaced, bed, ground } = solver.planes;
    const footprint = this.#footprint;
    for (const area of this.floating.areas) {
      for (let row = area[0]; row < area[2]; row++)
        displaced.fill(0, solver.index(row, area[1]), solver.index(row, area[3]));
      solver.wrote(area, ['displaced']);
    }
    const areas: Area[] = [];
    for (const [hull, under] of wet) {
      // Where a body blocks the water, the bed has its volume already.
      const volume = under * (1 - 2 * (resting.shares[hull.id] ?? 0));
      if (volume <= 0) continue;
      footprint.cover(hull.place);
      const { area } = footprint;
      solver.need(area);
      const isOpen = (index: number): boolean => bed[index] === ground[index] && bed[index] < wallHeight;
      let [open, whole] = [0, 0];
      eachCell(solver, area, (index, row, column) => {
        const weight = footprint.weight(row, column);
        whole += weight;
        if (isOpen(index)) open += weight;
      });
      const thickness = volume / (Math.max(open, whole / 2) * frame.cellSize[0] * frame.cellSize[1]);
      const [speedX, speedZ] = vectorToGrid(frame, hull.velocityX, hull.velocityZ);
      eachCell(solver, area, (index, row, column) => {
        const own = thickness * footprint.weight(row, column);
        if (!(own > 0 && isOpen(index))) return;
        displaced[index] += flushed(own);
        this.#drag(index, own * hull.grip * dt, speedX, speedZ, foaming);
      });
      solver.wrote(area, stirredPlanes);
      areas.push(area);
    }
    const levels = new Map(wet.map(([{ id, key }]) => [id, waterlines[key] - frame.center[1]]));
    for (const { body, area, index, share, top } of fringes) {
      const filled = share * (Math.min(levels.get(body) ?? -Infinity, top) - bed[index]);
      if (!(filled > displaced[index])) continue;
      displaced[index] = flushed(filled);
      if (areas.at(-1) !== area) areas.push(area);
    }
    for (const area of areas) solver.wrote(area, ['displaced']);
    this.floating = { areas, waterlines };
  }

  /** `hold` is the share of a slip of 1 m/s that a metre of depth loses. */
  #drag(index: number, hold: number, speedX: number, speedZ: number, foaming: number): void {
    const { state, pitch } = this.solver;
    const { depth, foam, velocityX, velocityZ } = state;
    if (depth[index] <= wetDepth) return;
    const slipX = clamp(speedX - (velocityX[index] + velocityX[index + 1]) / 2, -fastestDrag, fastestDrag);
    const slipZ = clamp(speedZ - (velocityZ[index] + velocityZ[index + pitch]) / 2, -fastestDrag, fastestDrag);
    const slip = Math.sqrt(slipX * slipX + slipZ * slipZ);
    const share = Math.min((hold * slip) / depth[index], 0.5);
    this.solver.accelerate(index, slipX * share, slipZ * share);
    if (slip > churningSpeed)
      foam[index] += (1 - foam[index]) * Math.min(hold * (slip - churningSpeed) * foaming * 4, 1);
  }
}
