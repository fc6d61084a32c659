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
import { bodyCodeOf } from '../bodies/bodies.ts';
import { detonations } from '../explosion/detonation.ts';
import { throwWater } from './blasts.ts';
import { Boundaries, edgeKindsOf, inflowAreas } from './boundaries.ts';
import { isReshaped, reshapeBed, spillArea } from './eviction.ts';
import type { Handover } from './falls/flight.ts';
import { Surroundings } from './falls/surroundings.ts';
import { Waterfalls } from './falls/waterfalls.ts';
import { type Displacements, Floaters, type Floating } from './floaters.ts';
import { type Coupling, FlowGrid } from './grid/grid.ts';
import { flowService } from './grid/remote.ts';
import { GroundPlane, type Survey } from './ground.ts';
import { fillToInitialLevel, initialLevel, setInitialVelocity } from './initial.ts';
import { carryOver } from './moving.ts';
import { Obstacles, type Resting } from './obstacles.ts';

/** Hashes the areas that bodies cover and a number for each, as typed arrays, which is several times as fast as JSON. */
function hashBodies(digest: HashFunction, areas: readonly Area[], numbers: Readonly<Record<string, number>>): string {
  const keys = Object.keys(numbers).sort();
  const values = new Float64Array(keys.map((key) => numbers[key]));
  const corners = new Int32Array(4 * areas.length);
  for (const [index, area] of areas.entries()) corners.set(area, 4 * index);
  return digest(corners, keys.join(), values);
}

/** A flowing body as its entity describes it now. */
export interface FlowPlan {
  readonly body: PlacedWater;
  readonly settings: Flow;
  readonly frame: GridFrame;
  /** Differs when the water needs a new grid, which is when its frame or its `recipe` does. Stored files hold it. */
  readonly key: string;
  /** Differs when the water must start over, which is when its `initial`, `cellSize` or `halfExtents` does. */
  readonly recipe: string;
}

/** The whole state of a flowing body. Stored files hold it in this form, so its members keep their names. */
export interface SavedFlowBody {
  readonly key: string;
  readonly recipe: string;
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
  readonly #waterfalls: Waterfalls;
  /** The hashes of surveys and of resting bodies, which are replaced whenever they change. */
  readonly #hashes = new WeakMap<object, string>();
  /** The falling water that the last tick took over other flowing bodies. */
  #handovers: readonly Handover[] = [];
  /** The last capture or restore, until the water changes. */
  #saved: SavedFlowBody | undefined;

  constructor(
    readonly key: string,
    public recipe: string,
    frame: GridFrame,
  ) {
    this.grid = new FlowGrid(frame);
    this.#ground = new GroundPlane(this.grid);
    this.#obstacles = new Obstacles(this.grid);
    this.#floaters = new Floaters(this.grid);
    this.#boundaries = new Boundaries(this.grid);
    this.#waterfalls = new Waterfalls(this.grid);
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
    this.#waterfalls.start(plan.settings, new Surroundings(context, plan.body.id));
  }

  /** In place of `start`: takes on the water of the same entity from before it was moved. */
  takeOver(context: Context<Component>, plan: FlowPlan, earlier: FlowBody): void {
    carryOver(earlier.grid, this.grid);
    // A preview must not depend on when it was made, so cells that the new bed dries count as never wet.
    this.grid.updateWetness(0);
    this.#applySolids(this.#findSolids(context, plan, 0), 0, conditionsOf(context, plan.settings));
    this.grid.updateWetness(0);
    this.#waterfalls.start(plan.settings, new Surroundings(context, plan.body.id));
  }

  /** A recipe can change too little to change the grid. */
  setRecipe(recipe: string): void {
    if (recipe !== this.recipe) this.#saved = undefined;
    this.recipe = recipe;
  }

  takeHandovers(): readonly Handover[] {
    const handovers = this.#handovers;
    this.#handovers = [];
    return handovers;
  }

  /** Takes strands of falling water from other bodies. */
  receive(rows: readonly Handover['values'][], gravity: number): void {
    this.#saved = undefined;
    this.#waterfalls.receive(rows, gravity);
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
      recipe: this.recipe,
      state: this.grid.capture(),
      survey: this.#ground.survey,
      resting: this.#obstacles.resting,
      floating: this.#floaters.floating,
    });
    return this.#saved;
  }

  hash(digest: HashFunction): string {
    const { survey } = this.#ground;
    const { resting } = this.#obstacles;
    const hashes = this.#hashes;
    if (!hashes.has(survey)) hashes.set(survey, digest(survey));
    if (!hashes.has(resting)) hashes.set(resting, hashBodies(digest, resting.areas, resting.shares));
    const { floating } = this.#floaters;
    const afloat = hashBodies(digest, floating.areas, floating.waterlines);
    return digest(this.key, this.recipe, this.grid.hash(digest), hashes.get(survey), hashes.get(resting), afloat);
  }

  restore(saved: SavedFlowBody): void {
    if (saved === this.#saved) return;
    this.#saved = saved;
    this.recipe = saved.recipe;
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
    const { tick, time } = context;
    const seconds = context.dt * body.timeScale;
    const conditions = conditionsOf(context, settings);
    const blasts = detonations(context).filter(({ charge }) => charge.force);
    let solids: SolidEffects;
    return {
      prepare: () => {
        solids = this.#findSolids(context, plan, seconds);
        if (blasts.length) return 'all';
        const falls = this.#waterfalls.areas(tick, seconds);
        return [...solids.reshaped.map(spillArea), ...inflowAreas(frame, settings), ...falls];
      },
      apply: () => {
        // What the brinks hold is taken first, or a change of the bed would pour it back.
        const surroundings = new Surroundings(context, body.id);
        const flight = { ...conditions, seconds, depth: body.depth, surroundings };
        this.#handovers = this.#waterfalls.move(flight);
        this.#applySolids(solids, seconds, conditions);
        this.#waterfalls.findBrinks(tick, settings, surroundings);
        for (const blast of blasts) throwWater(grid, blast, body.density, conditions.foaming);
        const supply = { ...this.#boundaries.supplyFor(settings, conditions.gravity), brinks: grid.falls.brinks };
        return { seconds, time, conditions, supply };
      },
    };
  }

  /** Updates the ground, and works out the bed and what floating bodies displace. It leaves the water as it is. */
  #findSolids(context: Context<Component>, { body, settings }: FlowPlan, dt: number): SolidEffects {
    const { grid } = this;
    const obstacles = this.#obstacles;
    const { movingBodies, bedCeiling, initial } = settings;
    const solids = solidsOf(context);
    const surface = new FlowSurface({ ...body, timeScale: 1 }, grid, bedCeiling);
    const displacements = this.#floaters.measure(
      (movingBodies &&
        bodyCodeOf<typeof import('./placed-floats.ts')>(context)?.placeFloats(context, surface, body.timeScale)) ||
        [],
      surface,
      dt,
    );
    const startLevel = (row: number, column: number): number =>
      body.center[1] + Math.max(initialLevel(grid.frame, initial, row, column), 0);
    const regraded = this.#ground.update(solids, -body.depth, bedCeiling ?? null, startLevel);
    const areas = obstacles.update(context, movingBodies ? solids : undefined, displacements.borne, regraded);
    return { displacements, reshaped: areas.filter((area) => isReshaped(grid, obstacles.bedHeights, area)) };
  }

  #applySolids({ displacements, reshaped }: SolidEffects, dt: number, { foaming }: Conditions): void {
    reshapeBed(this.grid, this.#obstacles.bedHeights, reshaped);
    this.#floaters.press(displacements, this.#obstacles, dt, foaming);
  }

  /** The areas whose water will be read before it is next stepped. */
  #expect(
    context: Context<Component>,
    { frame, settings, body }: FlowPlan,
    forecasts: readonly SampleForecast[],
  ): Area[] {
    const falls = this.#waterfalls.areas(context.tick + 1, context.dt * body.timeScale);
    const areas = [...inflowAreas(frame, settings), ...falls];
    for (const forecast of forecasts)
      forecast(context, (minX, minZ, maxX, maxZ) => {
        const area = areaUnder(frame, minX, minZ, maxX, maxZ);
        if (!isEmpty(area)) areas.push(grown(area, sampleMargin));
      });
    return areas;
  }
}
