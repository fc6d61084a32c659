import type { Flow } from '../../components/flow/flow.ts';
import { type Area, areaUnder, type GridFrame, grown, isEmpty } from '../../components/flow/frame.ts';
import type { Conditions } from '../../components/flow/substep.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import type { HashFunction } from '../../engine/hash.ts';
import type { FlowState } from '../../queries/flow/state.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import type { PlacedWater } from '../../queries/water/bodies.ts';
import type { SampleForecast } from '../../queries/water/forecast.ts';
import { FlowSurface } from '../../queries/water/surfaces/flow.ts';
import { detonations } from '../explosion/detonation.ts';
import { throwWater } from './blasts.ts';
import { Boundaries, edgeKindsOf, inflowAreas } from './boundaries.ts';
import { isReshaped, reshapeBed, spillArea } from './eviction.ts';
import { type Displacements, Floaters, type Floating } from './floaters.ts';
import { type Coupling, FlowGrid } from './grid/grid.ts';
import { flowService } from './grid/remote.ts';
import { GroundPlane, type Survey } from './ground.ts';
import { FlowHasher } from './hasher.ts';
import { fillToInitialLevel, setInitialVelocity } from './initial.ts';
import { Obstacles, type Resting } from './obstacles.ts';
import { placeFloats } from './placed-floats.ts';

/** A flowing body as its entity describes it now. */
export interface FlowPlan {
  readonly body: PlacedWater;
  readonly settings: Flow;
  readonly frame: GridFrame;
  /** Differs when the water must start over, which is when its frame or its `initial` does. Stored files hold it. */
  readonly key: string;
}

/** The whole state of a flowing body. Stored files hold it in this form, so its members keep their names. */
export interface SavedFlowBody {
  readonly key: string;
  readonly state: FlowState;
  readonly survey: Survey;
  readonly resting: Resting;
  readonly floating: Floating;
}

/** What a tick's solids are about to do to the water. */
interface SolidEffects {
  readonly displacements: Displacements;
  /** Where the bed changes. */
  readonly reshaped: readonly Area[];
}

/** Foam made per second at most, at a `foamStrength` of 1. */
const fullFoaming = 5;

/** A sample uses cells up to this far from the box that it was forecast in, since footprints are blurred. */
const sampleMargin = 2;

function conditionsOf(context: Context<Component>, settings: Flow): Conditions {
  return {
    gravity: Math.max(-context.gravity[1], 0),
    manningRoughness: settings.manningRoughness,
    foaming: fullFoaming * settings.foamStrength,
    edges: edgeKindsOf(settings),
  };
}

/** One flowing body: its grid, and all that couples that to the world. */
export class FlowBody {
  readonly grid: FlowGrid;
  readonly #ground: GroundPlane;
  readonly #obstacles: Obstacles;
  readonly #floaters: Floaters;
  readonly #boundaries: Boundaries;
  readonly #hasher = new FlowHasher();
  /** The last capture or restore, until the water changes. */
  #saved: SavedFlowBody | undefined;

  constructor(
    readonly key: string,
    frame: GridFrame,
  ) {
    this.grid = new FlowGrid(frame);
    this.#ground = new GroundPlane(this.grid);
    this.#obstacles = new Obstacles(this.grid);
    this.#floaters = new Floaters(this.grid);
    this.#boundaries = new Boundaries(this.grid);
  }

  /** Lays the first water, at rest around whatever stands or floats in it. */
  start(context: Context<Component>, plan: FlowPlan): void {
    const { grid } = this;
    const { initial } = plan.settings;
    const conditions = conditionsOf(context, plan.settings);
    this.#applySolids(this.#findSolids(context, plan, 0), 0, conditions);
    fillToInitialLevel(grid, initial);
    grid.updateWetness(context.time);
    // Only now is there water for bodies to displace.
    this.#applySolids(this.#findSolids(context, plan, 0), 0, conditions);
    if (this.#floaters.floating.areas.length) fillToInitialLevel(grid, initial);
    setInitialVelocity(grid, initial, conditions.edges);
  }

  step(context: Context<Component>, plan: FlowPlan): void {
    this.#saved = undefined;
    this.grid.step(this.#couplingFor(context, plan));
  }

  /** `step`, on the world's accelerator if that takes this grid. */
  async advance(context: Context<Component>, plan: FlowPlan, forecasts: readonly SampleForecast[]): Promise<void> {
    const service = context.accelerator?.serviceFor(flowService);
    const expected = (): Area[] => this.#expect(context, plan, forecasts);
    await this.#waitFor(this.grid.advance(this.#couplingFor(context, plan), service, expected));
  }

  /** Brings back whatever an accelerator has, so that all of it can be read or captured without delay. */
  gather(): Promise<void> {
    return this.#waitFor(this.grid.gather());
  }

  capture(): SavedFlowBody {
    this.#saved ??= Object.freeze({
      key: this.key,
      state: this.grid.capture(),
      survey: this.#ground.survey,
      resting: this.#obstacles.resting,
      floating: this.#floaters.floating,
    });
    return this.#saved;
  }

  hash(digest: HashFunction): string {
    return this.#hasher.hash(this.capture(), digest);
  }

  restore(saved: SavedFlowBody): void {
    if (saved === this.#saved) return;
    this.#saved = saved;
    this.grid.restore(saved.state);
    this.#ground.restore(saved.survey);
    this.#obstacles.restore(saved.resting);
    this.#floaters.floating = saved.floating;
  }

  /** What is captured while an accelerator works may be some ticks old, so it is not kept. */
  async #waitFor(work: Promise<void>): Promise<void> {
    try {
      await work;
    } finally {
      this.#saved = undefined;
    }
  }

  #couplingFor(context: Context<Component>, plan: FlowPlan): Coupling {
    const { grid } = this;
    const { settings, frame, body } = plan;
    const { dt, time } = context;
    const conditions = conditionsOf(context, settings);
    const blasts = detonations(context).filter(({ charge }) => charge.force);
    let solids: SolidEffects;
    return {
      prepare: () => {
        solids = this.#findSolids(context, plan, dt);
        return blasts.length ? 'all' : [...solids.reshaped.map(spillArea), ...inflowAreas(frame, settings)];
      },
      apply: () => {
        this.#applySolids(solids, dt, conditions);
        for (const blast of blasts) throwWater(grid, blast, body.density, conditions.foaming);
        return { seconds: dt, time, conditions, supply: this.#boundaries.supplyFor(settings, conditions.gravity) };
      },
    };
  }

  /** Updates the ground, and works out the bed and what floating bodies displace. It leaves the water as it is. */
  #findSolids(context: Context<Component>, { body, settings }: FlowPlan, dt: number): SolidEffects {
    const { grid } = this;
    const obstacles = this.#obstacles;
    const { movingBodies, bedCeiling } = settings;
    const solids = solidsOf(context);
    const surface = new FlowSurface(body, grid, bedCeiling);
    const displacements = this.#floaters.measure(movingBodies ? placeFloats(context, surface) : [], surface, dt);
    const regraded = this.#ground.update(solids, -body.depth, bedCeiling);
    const areas = obstacles.update(context, movingBodies ? solids : undefined, displacements.borne, regraded);
    return { displacements, reshaped: areas.filter((area) => isReshaped(grid, obstacles.bedHeights, area)) };
  }

  #applySolids({ displacements, reshaped }: SolidEffects, dt: number, { foaming }: Conditions): void {
    reshapeBed(this.grid, this.#obstacles.bedHeights, reshaped);
    this.#floaters.press(displacements, this.#obstacles, dt, foaming);
  }

  /** The areas whose water will be read before it is next stepped. */
  #expect(context: Context<Component>, { frame, settings }: FlowPlan, forecasts: readonly SampleForecast[]): Area[] {
    const areas = inflowAreas(frame, settings);
    for (const forecast of forecasts)
      forecast(context, (minX, minZ, maxX, maxZ) => {
        const area = areaUnder(frame, minX, minZ, maxX, maxZ);
        if (!isEmpty(area)) areas.push(grown(area, sampleMargin));
      });
    return areas;
  }
}
