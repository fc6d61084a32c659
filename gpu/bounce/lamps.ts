import { vec3 } from '../../engine/math/index.ts';
import type { FrameInput } from '../core/graph/input.ts';
import type { PointLight } from '../lights/lists.ts';
import { type GridPlacement, gapBetween, litBox } from './layout.ts';

/** The most lights that bounce. Past this, the faintest are left out. */
const mostLamps = 64;
/** The steps in a probe spacing. Rounding to them removes what is left of the camera in a light's position. */
const steps = 4096;

/** A point light placed in the grid, with where it was from the camera. */
export interface Lamp extends PointLight {
  readonly beam: readonly number[];
  readonly map: readonly number[];
  readonly fromCamera: vec3.Vec3;
}

/** The point lights that reach what the probes light, strongest there first. */
export function lampsOf({ view }: FrameInput, grid: GridPlacement, lights: readonly PointLight[]): Lamp[] {
  const lit = litBox(grid);
  // A power of two, so that a number as people type it is never half way between two steps.
  const step = 2 ** Math.floor(Math.log2(Math.min(...grid.spacing) / steps));
  const shift = vec3.subtract(view.position, grid.position);
  return lights
    .flatMap((light) => {
      const position = vec3.add(light.position, shift).map((part) => Math.round(part / step) * step) as vec3.Vec3;
      const gap = gapBetween(lit, { center: position, halfExtents: [0, 0, 0] });
      const strength = Math.max(...light.intensity) / (gap + Math.min(...lit.halfExtents)) ** 2;
      return gap < light.range && strength > 0
        ? [{ ...light, beam: light.beam ?? [], map: [], position, fromCamera: light.position, strength }]
        : [];
    })
    .sort((a, b) => b.strength - a.strength)
    .slice(0, mostLamps);
}
