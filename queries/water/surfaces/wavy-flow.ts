import { Incline } from '../../../components/shape/terrain.ts';
import type { PlacedWater } from '../bodies.ts';
import { isWet, type SurfaceQuery, SurfaceSample, type WaterSurface } from '../surface.ts';
import { WaveSurface } from './waves.ts';

/** A bed that is level, at a height which is set before each read. */
class LevelBed extends Incline {
  sample(): void {}
}

/** A flow with its body's waves on top. They die down with the flow's own depth, and make no surf. */
export class WavyFlowSurface implements WaterSurface {
  readonly id: number;
  readonly density: number;
  readonly top: number;
  readonly bottom: number;
  readonly grain: number;
  readonly takesWakes = false;
  readonly #bed = new LevelBed();
  readonly #waves: WaveSurface;
  readonly #found = new SurfaceSample();

  constructor(
    private readonly flow: WaterSurface,
    readonly outline: PlacedWater,
  ) {
    this.id = flow.id;
    this.density = flow.density;
    this.top = flow.top + outline.maxHeight;
    this.bottom = flow.bottom;
    this.grain = flow.grain;
    // Blasts and bodies move the flow itself, so their rings only tilt the light.
    this.#waves = new WaveSurface({ ...outline, rings: [], wakes: [], surf: undefined }, this.#bed);
  }

  read(query: SurfaceQuery, out: SurfaceSample): boolean {
    if (!this.flow.read(query, out)) return false;
    const level = this.outline.center[1];
    const found = this.#found;
    this.#bed.height = level - (out.height - out.bed);
    if (!isWet(out) || !this.#waves.read(query, found)) return true;
    out.height += found.height - level;
    out.slopeX += found.slopeX;
    out.slopeZ += found.slopeZ;
    out.velocityX += found.velocityX;
    out.velocityY += found.velocityY;
    out.velocityZ += found.velocityZ;
    out.compression = found.compression;
    return true;
  }

  mayWet(x: number, z: number, radius: number): boolean {
    return this.flow.mayWet(x, z, radius);
  }
}
