import { chargeScale } from '../../components/explosion/scaling.ts';
import { areaAround, type GridFrame, isEmpty, placeOnGrid } from '../../components/flow/frame.ts';
import { flushed, wallHeight, wetDepth } from '../../components/flow/planes.ts';
import type { Detonation } from '../explosion/detonation.ts';
import { type FlowSolver, stirredPlanes } from './solver/solver.ts';
import { eachCell } from './solver/supply.ts';

/** Metres for a charge of 1 kg: how far it throws water, and how far above the surface it still does. */
const reach = 2.5;

/** J/kg that go into the water's motion: 1% of the energy of TNT. */
const thrownEnergy = 42_000;

/** Shallow water leaves no faster than this, in m/s for 1 kg. By Froude's scaling it grows with the root of the reach. */
const fastestThrow = 8;

/** Throws the water around a blast outward. Only velocities change, so the volume is kept. */
export function throwWater(
  frame: GridFrame,
  solver: FlowSolver,
  { event, charge }: Detonation,
  density: number,
  foaming: number,
): void {
  const { bed, depth, foam } = solver.planes;
  const { cellSize } = frame;
  const scale = chargeScale(charge);
  const radius = Math.max(reach * scale, 2 * Math.max(...cellSize));
  const place = placeOnGrid(frame, event.position[0], event.position[2]);
  const y = event.position[1] - frame.center[1];
  const area = areaAround(frame, place, radius);
  if (isEmpty(area)) return;
  solver.need(area);
  /** How near a cell's water is to the charge, from 1 to 0, and the outward throw there, whose peak is 0.38. */
  const throwAt = (index: number, row: number, column: number): [number, number, number] => {
    const x = ((column + 0.5) * cellSize[0] - place[0]) / radius;
    const z = ((row + 0.5) * cellSize[1] - place[1]) / radius;
    const gap = Math.max(y - bed[index] - depth[index], bed[index] - y, 0) / (reach * scale);
    const isWet = depth[index] > wetDepth && bed[index] < wallHeight;
    const nearness = isWet ? Math.max(1 - x * x - z * z, 0) * Math.max(1 - gap, 0) : 0;
    return [nearness, x * nearness, z * nearness];
  };
  let inertia = 0;
  let nearest = 0;
  eachCell(solver, area, (index, row, column) => {
    const [nearness, x, z] = throwAt(index, row, column);
    inertia += Math.max(density, 1) * depth[index] * cellSize[0] * cellSize[1] * (x * x + z * z);
    nearest = Math.max(nearest, nearness);
  });
  if (inertia === 0) return;
  const speed =
    nearest *
    Math.min(Math.sqrt((2 * thrownEnergy * charge.chargeMass) / inertia), (fastestThrow * Math.sqrt(scale)) / 0.38);
  eachCell(solver, area, (index, row, column) => {
    const [nearness, x, z] = throwAt(index, row, column);
    if (nearness === 0) return;
    solver.accelerate(index, speed * x, speed * z);
    foam[index] = Math.max(foam[index], flushed(Math.min(nearness * foaming, 1)));
  });
  solver.wrote(area, stirredPlanes);
}
