import { body } from '../../components/body.ts';
import { transform, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context, Reader } from '../../engine/context.ts';
import { defineSystem } from '../../engine/system.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { type Waters, watersOf } from '../../queries/water/waters.ts';
import { WaterForces } from './forces.ts';
import { Immersion } from './immersion.ts';
import { BodyMotion, bodyOffsets } from './motion.ts';
import { splashOf, type WaterEntry } from './splash.ts';
import { type Vessel, Vessels } from './vessels.ts';

/** m/s. A body that meets the surface more slowly makes no splash. */
const splashSpeed = 0.5;

const { type, submerged, velocity } = bodyOffsets;

/** One tick of the water's work on every body. */
class Flotation {
  readonly entries: WaterEntry[] = [];
  /** Whether it has changed any body's row. */
  hasActed = false;
  readonly #skin: number;
  readonly #motion: BodyMotion;
  readonly #immersion: Immersion;
  readonly #response: WaterForces;

  constructor(
    private readonly context: Context<Component>,
    private readonly waters: Waters,
  ) {
    this.#motion = new BodyMotion(context.dt);
    // Foam draws less than it falls in a step, and would chatter if it were let go each time that it came clear.
    this.#skin = 2 * Math.abs(context.gravity[1]) * context.dt * context.dt;
    this.#immersion = new Immersion(waters, this.#motion, this.#skin);
    this.#response = new WaterForces(this.#motion, context.gravity, context.dt);
  }

  /** Loads the body whose row starts at `numbers[at]`, and gives the share of it that is under water. */
  float(id: number, vessel: Vessel, numbers: Float64Array, at: number, pose: Float64Array, poseAt: number): number {
    const fall = Math.min(numbers[at + velocity + 1], 0) * this.context.dt;
    if (pose[poseAt + 1] + fall - vessel.reach > this.waters.top + this.#skin) return 0;
    const immersion = this.#immersion;
    const response = this.#response;
    const isDynamic = numbers[at + type] === 0;
    this.#motion.predict(vessel, numbers, at, pose, poseAt);
    let wet = 0;
    let isLoaded = false;
    for (const float of vessel.floats) {
      const surface = immersion.measure(float, id);
      if (!surface) continue;
      if (wet === 0 && immersion.cut.share > 0 && numbers[at + submerged] === 0) {
        // A body sets about half of its volume of water moving, unless it is too light to.
        const moved = Math.min((surface.density * vessel.volume) / 2, isDynamic ? vessel.mass : Infinity);
        this.#enter(id, surface.id, moved);
      }
      wet += immersion.cut.share * float.volume;
      if (!isDynamic) continue;
      if (!isLoaded) response.begin(vessel, surface);
      isLoaded = this.hasActed = true;
      response.add(float, immersion, surface);
    }
    if (isLoaded) response.apply(vessel, numbers, at);
    return wet && Math.min(wet / vessel.volume, 1);
  }

  /** Notes a splash, unless the body is slow, or is deeper than it can have come and so was placed there. */
  #enter(id: number, water: number, mass: number): void {
    const { slip, lift, cut, point } = this.#immersion;
    const speed = -(slip[0] * lift[0] + slip[1] * lift[1] + slip[2] * lift[2]);
    if (speed < splashSpeed || cut.deepest > 3 * speed * this.context.dt) return;
    const energy = (mass * speed * speed) / 2;
    this.entries.push({ id, water, energy, point: [point[0], this.waters.found.height, point[2]] });
  }
}

const createVessels = (reader: Reader<Component>): Vessels => new Vessels(reader as Context<Component>);

function dryOff(context: Context<Component>): void {
  const { members, numbers, stride } = context.peek(body);
  for (const row of members().rows)
    if (numbers[row * stride + submerged]) context.columns(body).numbers[row * stride + submerged] = 0;
}

function floatBodies(context: Context<Component>, waters: Waters): void {
  const solids = solidsOf(context);
  const vessels = context.cached(createVessels);
  const hulls = new Map(waters.dry.map(({ id, hull }) => [id, hull]));
  const flotation = new Flotation(context, waters);
  const { members, numbers, stride } = context.peek(body);
  const { ids, rows } = members();
  vessels.prune(ids.length);
  const { numbers: parents } = context.peek('identity');
  const places = context.peek(transform);
  for (let index = 0; index < ids.length; index++) {
    const id = ids[index];
    const at = rows[index] * stride;
    const vessel = vessels.of(id, solids, hulls.get(id), numbers, at);
    let share = 0;
    if (vessel) {
      if (parents[rows[index]] || places.rowOf(id) < 0) {
        const { position, rotation } = worldPose(context, id);
        share = flotation.float(id, vessel, numbers, at, Float64Array.of(...position, ...rotation), 0);
      } else share = flotation.float(id, vessel, numbers, at, places.numbers, rows[index] * places.stride);
    }
    flotation.hasActed ||= share !== numbers[at + submerged];
    numbers[at + submerged] = share;
  }
  // Asking for the columns marks the table as changed, so it waits until something is.
  if (flotation.hasActed) context.columns(body);
  for (const entry of flotation.entries) context.spawn(splashOf(entry));
}

/** Gives bodies the lift and the drag of the water for this tick's step, and splashes those that fall in. */
export const buoyancy = defineSystem<Component>({
  name: 'buoyancy',
  run(context) {
    if (context.peek(body).members().ids.length === 0) return;
    const waters = watersOf(context);
    if (waters.surfaces.length) floatBodies(context, waters);
    else dryOff(context);
  },
});
