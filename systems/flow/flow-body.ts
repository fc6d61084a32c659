import type { FlowAccelerator } from '../../accelerator/cache/grid.ts';
import type { Mirror } from '../../accelerator/cache/mirror.ts';
import { sides } from '../../components/flow/edge-scheme.ts';
import { edgeRule, type Flow } from '../../components/flow/flow.ts';
import { type Area, type GridFrame, placeOnGrid, vectorToGrid } from '../../components/flow/frame.ts';
import { wetDepth } from '../../components/flow/planes.ts';
import type { Conditions } from '../../components/flow/substep.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import type { Cell, Cells, FlowState } from '../../queries/flow/state.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import type { WaterBody } from '../../queries/water/bodies.ts';
import { FlowSurface } from '../../queries/water/surfaces/flow.ts';
import { detonations } from '../explosion/detonation.ts';
import { throwWater } from './blasts.ts';
import { isReshaped, reshapeBed } from './eviction.ts';
import { type Displacements, Floaters, type Floating } from './floaters.ts';
import { GroundPlane, type Survey } from './ground.ts';
import { fill, heightOn, rememberEdge, setMoving } from './initial.ts';
import { Obstacles, type Resting } from './obstacles.ts';
import { placeFloats } from './placed-floats.ts';
import { edgeArea, FlowSolver } from './solver/solver.ts';
import { setSources, shareInflow, supplyEdge } from './solver/supply.ts';
import { TileStore } from './tile-store.ts';

/** A flowing body as its entity describes it now. */
export interface FlowPlan {
  readonly body: WaterBody;
  readonly settings: Flow;
  readonly frame: GridFrame;
  /** Differs when the water must start over: with its frame or its `initial`. */
  readonly key: string;
}

export interface SavedFlowBody {
  readonly key: string;
  readonly state: FlowState;
  readonly survey: Survey;
  readonly resting: Resting;
  readonly floating: Floating;
}

/** What a tick's solids are about to do to the water. */
interface Found {
  readonly afloat: Displacements;
  /** Where the bed changes. */
  readonly reshaped: readonly Area[];
}

/** Foam made per second at most, at a `foamStrength` of 1. */
const fullFoaming = 5;

function conditionsOf(context: Context<Component>, settings: Flow): Conditions {
  const kinds = sides.map((side) => {
    const rule = edgeRule(settings.edges, side);
    return [side, typeof rule === 'string' ? rule : rule.inflow === undefined ? 'level' : 'inflow'];
  });
  return {
    gravity: Math.max(-context.gravity[1], 0),
    manningRoughness: settings.manningRoughness,
    foaming: fullFoaming * settings.foamStrength,
    edges: Object.fromEntries(kinds),
  };
}

/** One flowing body: its solver, and all that ties that to the world. */
export class FlowBody implements Cells {
  top = 0;
  substeps = 0;
  readonly solver: FlowSolver;
  readonly #ground: GroundPlane;
  readonly #obstacles: Obstacles;
  readonly #floaters: Floaters;
  readonly #store: TileStore;
  #saved: SavedFlowBody | undefined;
  #accelerator: FlowAccelerator | undefined;
  /** The fields that the planes of sources and edges were last filled from. */
  #supplied: Partial<Flow> = {};

  constructor(
    readonly key: string,
    readonly frame: GridFrame,
  ) {
    this.solver = new FlowSolver(frame);
    this.#ground = new GroundPlane(frame, this.solver);
    this.#obstacles = new Obstacles(frame, this.solver);
    this.#floaters = new Floaters(frame, this.solver);
    this.#store = new TileStore(this.solver);
  }

  read(row: number, column: number, out: Cell): void {
    const { solver } = this;
    const { ground, bed, depth, displaced, velocityX, velocityZ } = solver.state;
    const index = solver.index(row, column);
    solver.mirror?.need(row, column, row + 1, column + 1);
    out.ground = ground[index];
    out.bed = bed[index];
    out.depth = depth[index];
    out.level = out.bed + out.depth + displaced[index];
    out.velocityX = (velocityX[index] + velocityX[index + 1]) / 2;
    out.velocityZ = (velocityZ[index] + velocityZ[index + solver.pitch]) / 2;
  }

  mayBeWet(area: Area): boolean {
    const { solver } = this;
    const { depth } = solver.state;
    solver.need(area);
    for (let row = area[0]; row < area[2]; row++)
      for (let index = solver.index(row, area[1]), end = solver.index(row, area[3]); index < end; index++)
        if (depth[index] > wetDepth) return true;
    return false;
  }

  /** Lays the first water, at rest around whatever stands or floats in it. */
  start(context: Context<Component>, plan: FlowPlan): void {
    const { frame, solver } = this;
    const { settings } = plan;
    const conditions = conditionsOf(context, settings);
    this.#followSolids(this.#findSolids(context, plan, 0), 0, conditions);
    fill(frame, solver, settings.initial);
    this.top = solver.stain(context.time);
    this.#followSolids(this.#findSolids(context, plan, 0), 0, conditions);
    if (this.#floaters.floating.areas.length) fill(frame, solver, settings.initial);
    setMoving(frame, solver, settings.initial, conditions.edges);
  }

  step(context: Context<Component>, plan: FlowPlan): void {
    const { solver } = this;
    const conditions = conditionsOf(context, plan.settings);
    solver.mirror?.recall();
    solver.beginTick();
    this.#couple(context, plan, conditions, this.#findSolids(context, plan, context.dt));
    this.#supply(plan.settings, conditions);
    this.substeps = solver.advance(context.dt, conditions);
    this.top = solver.stain(context.time);
  }

  /** `step`, on the world's accelerator if that takes this grid. */
  async advance(context: Context<Component>, plan: FlowPlan): Promise<void> {
    const mirror = this.#mirrorOn(context.accelerator as FlowAccelerator | undefined);
    if (!mirror) return this.step(context, plan);
    const { settings } = plan;
    const conditions = conditionsOf(context, settings);
    await mirror.beginTick(settings.edges !== this.#supplied.edges || detonations(context).length > 0);
    const found = this.#findSolids(context, plan, context.dt);
    if (found.reshaped.length) await mirror.fetchAround(found.reshaped);
    this.#couple(context, plan, conditions, found);
    const supply = (): void => this.#supply(settings, conditions);
    ({ substeps: this.substeps, top: this.top } = await mirror.endTick(context, this.frame, conditions, supply));
  }

  capture(): SavedFlowBody {
    if (this.#saved) return this.#saved;
    const { key, top, substeps } = this;
    const { columns, rows, cellSize, center, axis } = this.frame;
    const { tilesAcross, mirror } = this.solver;
    const { tiles, resident } = mirror?.capture() ?? { tiles: this.#store.capture() };
    const state = { columns, rows, cellSize, center, axis, tilesAcross, tiles, top, substeps };
    const saved = Object.freeze({
      key,
      state: Object.freeze(Object.defineProperty(state, 'resident', { value: resident })),
      survey: this.#ground.survey,
      resting: this.#obstacles.resting,
      floating: this.#floaters.floating,
    });
    if (!mirror?.isAway) this.#saved = saved;
    return saved;
  }

  restore(saved: SavedFlowBody): void {
    if (saved !== this.#saved) {
      this.solver.mirror?.forget();
      this.#store.restore(saved.state.tiles);
    }
    this.#saved = saved;
    ({ top: this.top, substeps: this.substeps } = saved.state);
    this.#ground.survey = saved.survey;
    this.#obstacles.resting = saved.resting;
    this.#floaters.floating = saved.floating;
  }

  dispose(): void {
    this.solver.mirror?.dispose();
  }

  #mirrorOn(given: FlowAccelerator | undefined): Mirror | undefined {
    const { solver } = this;
    const accelerator = given?.isActive ? given : undefined;
    if (accelerator !== this.#accelerator) {
      solver.mirror?.recall();
      this.dispose();
      this.#accelerator = accelerator;
      solver.mirror = accelerator?.mirror(solver, this.#store);
    }
    return solver.mirror;
  }

  /** Sounds the floaters and works out the bed, with the water left as it is. */
  #findSolids(context: Context<Component>, { body, settings }: FlowPlan, dt: number): Found {
    const { solver } = this;
    const { movingBodies, bedCeiling } = settings;
    this.#saved = undefined;
    const solids = solidsOf(context);
    const surface = new FlowSurface(body, this, bedCeiling);
    const hulls = movingBodies ? placeFloats(context, surface.top) : [];
    const afloat = this.#floaters.sound(hulls, surface, dt);
    const dug = this.#ground.update(solids, -body.depth, bedCeiling);
    for (const area of dug) solver.wrote(area, ['ground']);
    const areas = this.#obstacles.update(context, movingBodies ? solids : undefined, afloat.borne, dug);
    return { afloat, reshaped: areas.filter((area) => isReshaped(solver, this.#obstacles.floors, area)) };
  }

  #followSolids({ afloat, reshaped }: Found, dt: number, { foaming }: Conditions): void {
    reshapeBed(this.solver, this.#obstacles.floors, reshaped);
    this.#floaters.press(afloat, this.#obstacles, dt, foaming);
  }

  /** Lets this tick's solids and blasts act on the water. */
  #couple(context: Context<Component>, { body }: FlowPlan, conditions: Conditions, found: Found): void {
    this.#followSolids(found, context.dt, conditions);
    for (const detonation of detonations(context))
      if (detonation.charge.force) throwWater(this.frame, this.solver, detonation, body.density, conditions.foaming);
  }

  #supply(settings: Flow, { gravity, edges }: Conditions): void {
    const { frame, solver } = this;
    // First, since meeting a need may run earlier ticks' supplies again.
    for (const side of sides) if (edges[side] === 'inflow') solver.need(edgeArea(frame, side));
    const before = this.#supplied;
    this.#supplied = settings;
    if (settings.sources !== before.sources) {
      const discs = settings.sources.map((source) => ({
        ...source,
        position: placeOnGrid(frame, ...source.position),
        velocity: vectorToGrid(frame, ...source.velocity),
      }));
      setSources(solver, discs);
    }
    for (const side of sides) {
      const rule = edgeRule(settings.edges, side);
      const { inflow, level }: { inflow?: number; level?: number } = typeof rule === 'object' ? rule : {};
      if (inflow !== undefined) shareInflow(solver, side, inflow, gravity);
      else if (settings.edges === before.edges) continue;
      else if (level !== undefined) supplyEdge(solver, side, () => heightOn(frame, level));
      else rememberEdge(frame, solver, settings.initial, side);
    }
  }
}
