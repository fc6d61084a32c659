import { sky } from '../../components/sky.ts';
import { sun } from '../../components/sun.ts';
import { clamp } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { relative } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Pipelines } from '../device/pipelines.ts';
import type { PointLight } from '../lighting/local.ts';
import { lampsOf } from './lamps.ts';
import { type Grid, mostShadowedLamps, probeCount, probeRows } from './layout.ts';
import { Probes, passName } from './probes.ts';
import raysShader from './rays.wesl';
import { WorldField } from './world-field.ts';

/** Seconds. A longer step forwards than this, or any step back, is a seek. */
const longestStep = 0.25;

/** The members of `ProbeGrid` in `grid.wesl` that baked light also needs. */
export function gridValues({ view, settings }: Shot, { position, spacing, counts }: Grid): object {
  const unit = Math.min(...spacing);
  return { origin: relative(view, position), unit, spacing, counts, visibility: settings.probeVisibility };
}

function daylightKey({ reader }: Shot): unknown[] {
  const given = reader.view(reader.query(sky)[0], sky);
  return [reader.view(reader.query(sun)[0], sun), { ...given, src: given?.src?.hash }];
}

/** Keeps a grid's probes up to date, redoing only the stages whose inputs have changed. */
export class Solver {
  readonly field: WorldField;
  readonly probes: Probes;
  readonly #keys = new Map<string, string>();
  #time = Number.NaN;
  #nextProbe = 0;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.field = new WorldField(pipelines, frame);
    this.probes = new Probes(pipelines, frame);
  }

  /** Gives the bindings that `lookup.wesl` reads. */
  solve(shot: Shot, grid: Grid, lights: readonly PointLight[], direct: Bindings, isAmortized: boolean): Bindings {
    const { field, probes } = this;
    const { uploads } = this.frame;
    const { settings, snapshot } = shot;
    const lampSide = clamp(Math.round(settings.shadowResolution / 8), 64, 256);
    const isNew = this.#changed('grid', [grid, lampSide, isAmortized, settings.probeVisibility]);
    if (isNew) probes.fit(grid, lampSide);
    const solidsChanged = field.update(shot, grid);
    const lamps = lampsOf(shot, grid, lights);
    const shadowed = lamps.slice(0, mostShadowedLamps);
    const { structs } = raysShader;
    const bindings = {
      ...field.bindings,
      probeAtlas: probes.atlas.view,
      probeGrid: uploads.struct(structs.ProbeGrid, {
        ...gridValues(shot, grid),
        ...field.layout,
        lampCount: shadowed.length,
        lampSide,
        lampRow: probeRows(grid),
        lampPositions: shadowed.flatMap(({ fromCamera, range }) => [...fromCamera, range]),
        lampIntensities: shadowed.flatMap(({ intensity, radius }) => [...intensity, radius]),
      }),
    };
    const all = {
      ...direct,
      ...bindings,
      lamps: uploads.structs(structs.PointLight, lamps),
      glowSamples: uploads.structs(structs.GlowSample, field.glowSamples),
    };

    const isStale = isNew || solidsChanged;
    const lampsMoved = this.#changed(
      'lamps',
      shadowed.map(({ position }) => position),
    );
    const lightChanged = this.#changed('light', [
      daylightKey(shot),
      lamps.map(({ position, intensity, range, radius }) => [position, intensity, range, radius]),
    ]);
    const step = snapshot.time - this.#time;
    this.#time = snapshot.time;
    const isWhole = isNew || !isAmortized || step < 0 || step > longestStep;
    const total = probeCount(grid);
    const batch = {
      firstProbe: isWhole ? 0 : this.#nextProbe,
      probeCount: isWhole ? total : Math.min(settings.probesPerFrame, total),
      kept: isWhole ? 0 : settings.probeBlend,
      lampCount: lamps.length,
      sampleCount: field.glowSamples.length,
    };
    this.#nextProbe = (batch.firstProbe + batch.probeCount) % total;

    if (solidsChanged) field.compose(passName, all);
    if (shadowed.length > 0 && (isStale || lampsMoved)) probes.mapLamps(shadowed.length, lampSide, all);
    if (isStale || isAmortized) probes.trace(batch, all);
    const isLit = isStale || isAmortized || lightChanged;
    if (isLit) probes.light(batch, all);
    Object.assign(this.frame.counts, { probes: total, probesRefreshed: isLit ? batch.probeCount : 0 });
    return bindings;
  }

  dispose(): void {
    this.field.dispose();
    this.probes.dispose();
  }

  #changed(name: string, inputs: unknown): boolean {
    const [before, key] = [this.#keys.get(name), JSON.stringify(inputs)];
    this.#keys.set(name, key);
    return key !== before;
  }
}
