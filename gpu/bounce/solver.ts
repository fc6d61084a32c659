import type { Frame } from '../core/graph/frame.ts';
import type { FrameInput } from '../core/graph/input.ts';
import { relative } from '../core/view.ts';
import { effectLights, sceneLights } from '../lights/lists.ts';
import { skyDescription } from '../sky/description.ts';
import gridModule, { mostMirroredLamps, type ProbeGrid } from './grid.wesl';
import { lampsOf } from './lamps.ts';
import { type GridPlacement, probeCount } from './layout.ts';
import { Probes } from './probes.ts';
import { bounceSettings } from './settings.ts';
import { emptyField, WorldField } from './world-field.ts';

/** A longer step forwards than this many seconds, or any step back, is a seek. */
const longestStep = 0.25;

/** A grid with no solids and no lamps, which is all that baked light needs. */
export function bareGrid(frame: FrameInput, { position, spacing, counts }: GridPlacement): ProbeGrid {
  return {
    ...emptyField,
    origin: relative(frame.view, position),
    unit: Math.min(...spacing),
    spacing,
    counts,
    visibility: frame.settings(bounceSettings).probeVisibility,
    lampCount: 0,
    lampPositions: [],
    lampIntensities: [],
    lampBeams: [],
  };
}

/** Keeps a grid's probes up to date, redoing only the stages whose inputs have changed. */
export class ProbeSolver {
  readonly probes: Probes;
  readonly #field: WorldField;
  readonly #keys = new Map<string, string>();
  #time = Number.NaN;
  #nextProbe = 0;

  constructor(device: GPUDevice) {
    this.#field = new WorldField(device);
    this.probes = new Probes(device);
  }

  /** Provides the grid, its light and its solids. */
  solve(frame: Frame, grid: GridPlacement, isAmortized: boolean): void {
    const { probes } = this;
    const field = this.#field;
    const settings = frame.settings(bounceSettings);
    const isNew = this.#changed('grid', [grid, isAmortized, settings.probeVisibility]);
    if (isNew) probes.resize(grid);
    const solidsChanged = field.update(frame, grid);
    const lamps = lampsOf(frame, grid, [...frame.get(sceneLights), ...frame.get(effectLights)]);
    const mirrored = lamps.slice(0, mostMirroredLamps);
    frame.provide(gridModule, {
      probeAtlas: probes.atlas.view,
      probeGrid: {
        ...bareGrid(frame, grid),
        ...field.layout,
        lampCount: mirrored.length,
        lampPositions: mirrored.flatMap(({ fromCamera, range }) => [...fromCamera, range]),
        lampIntensities: mirrored.flatMap(({ intensity, radius }) => [...intensity, radius]),
        lampBeams: mirrored.flatMap(({ beam }) => beam),
      },
    });

    const isStale = isNew || solidsChanged;
    const lightChanged = this.#changed('light', [
      frame.get(skyDescription),
      lamps.map(({ position, intensity, range, radius, beam }) => [position, intensity, range, radius, beam]),
    ]);
    const step = frame.snapshot.time - this.#time;
    this.#time = frame.snapshot.time;
    const isWhole = isNew || !isAmortized || step < 0 || step > longestStep;
    const total = probeCount(grid);
    const refresh = {
      firstProbe: isWhole ? 0 : this.#nextProbe,
      probeCount: isWhole ? total : Math.min(settings.probesPerFrame, total),
      kept: isWhole ? 0 : settings.probeBlend,
      lamps,
      glowSamples: field.glowSamples,
    };
    this.#nextProbe = (refresh.firstProbe + refresh.probeCount) % total;

    if (solidsChanged) field.compose(frame);
    if (isStale || isAmortized) probes.trace(frame, refresh);
    const isLit = isStale || isAmortized || lightChanged;
    if (isLit) probes.light(frame, refresh);
    Object.assign(frame.counts, field.counts, { probes: total, probesRefreshed: isLit ? refresh.probeCount : 0 });
  }

  dispose(): void {
    this.#field.dispose();
    this.probes.dispose();
  }

  /** Whether `inputs` differ from those that were last given under this name. */
  #changed(name: string, inputs: unknown): boolean {
    const [before, key] = [this.#keys.get(name), JSON.stringify(inputs)];
    this.#keys.set(name, key);
    return key !== before;
  }
}
