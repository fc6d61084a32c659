import { chargeScale } from '../../components/explosion/scaling.ts';
import { areaAround, eachCell, placeOnGrid } from '../../components/flow/frame.ts';
import { wallHeight, wetDepth } from '../../components/flow/planes.ts';
import { flushed } from '../../engine/formulas/formula.ts';
import type { Detonation } from '../explosion/detonation.ts';
import { accelerate } from './grid/accelerate.ts';
import type { FlowGrid } from './grid/grid.ts';

/** How far a charge of 1 kg throws water, and how far above the surface it still does, in metres. */
const reach = 2.5;

/** The energy that goes into the water's motion, in J for each kg of charge: 1% of that of TNT. */
const thrownEnergy = 42_000;

/**
 * Shallow water leaves no faster than this, in m/s for 1 kg. By Froude's scaling it grows with the root of the reach.
 */
const fastestThrow = 8;

/** The maximum of r × (1 − r²), which is how the throw varies with the share r of its radius. */
const peakThrow = 0.38;

/** Throws the water around a blast outward. Only velocities change, so the volume is kept. */
export function throwWater(grid: FlowGrid, { event, charge }: Detonation, density: number, foaming: number): void {
  const { frame } = grid;
  const { cellSize } = frame;
  const scale = chargeScale(charge);
  const radius = Math.max(reach * scale, 2 * Math.max(...cellSize));
  const place = placeOnGrid(frame, event.position[0], event.position[2]);
  const y = event.position[1] - frame.center[1];
  const area = areaAround(frame, place, radius);
  /** How near a cell's water is to the charge, from 1 to 0, and the outward throw there along X and Z. */
  const throwAt = (row: number, column: number): [number, number, number] => {
    const bed = grid.bed.get(row, column);
    const depth = grid.depth.get(row, column);
    const x = ((column + 0.5) * cellSize[0] - place[0]) / radius;
    const z = ((row + 0.5) * cellSize[1] - place[1]) / radius;
    const gap = Math.max(y - bed - depth, bed - y, 0) / (reach * scale);
    const isWet = depth > wetDepth && bed < wallHeight;
    const nearness = isWet ? Math.max(1 - x * x - z * z, 0) * Math.max(1 - gap, 0) : 0;
    return [nearness, x * nearness, z * nearness];
  };
  let inertia = 0;
  let nearest = 0;
  eachCell(area, (row, column) => {
    const [nearness, x, z] = throwAt(row, column);
    inertia += Math.max(density, 1) * grid.depth.get(row, column) * cellSize[0] * cellSize[1] * (x * x + z * z);
    nearest = Math.max(nearest, nearness);
  });
  if (inertia === 0) return;
  const speed =
    nearest *
    Math.min(
      Math.sqrt((2 * thrownEnergy * charge.chargeMass) / inertia),
      (fastestThrow * Math.sqrt(scale)) / peakThrow,
    );
  const window = grid.editWindow(area);
  const { foam } = window.planes;
  eachCell(area, (row, column) => {
    const cell = window.index(row, column);
    const [nearness, x, z] = throwAt(row, column);
    if (nearness === 0) return;
    accelerate(window, cell, speed * x, speed * z);
    foam[cell] = Math.max(foam[cell], flushed(Math.min(nearness * foaming, 1)));
  });
}
