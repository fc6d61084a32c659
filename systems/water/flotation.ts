import { body } from '../../components/body.ts';
import { fragment } from '../../components/breakable.ts';
import { character } from '../../components/character.ts';
import type { Component } from '../../engine/component.ts';
import type { Context, Peek } from '../../engine/context.ts';
import { cbrt } from '../../engine/math/index.ts';
import { forecastTicks, type SampleForecast } from '../../queries/water/forecast.ts';
import { type Waters, watersOf } from '../../queries/water/waters.ts';
import { WaterForces } from './forces.ts';
import { Immersion } from './immersion.ts';
import { BodyMotion, bodyOffsets } from './motion.ts';
import { splashOf, type WaterEntry } from './splash.ts';
import type { Vessel } from './vessel.ts';
import { type VesselCursor, vesselsOf } from './vessels.ts';
import { type Passage, recordWakes } from './wakes.ts';
import { Waterline } from './waterline.ts';

/** A body that meets the surface more slowly than this, in m/s, makes no splash. */
const splashSpeed = 0.5;

const { type, submerged, addedMass, velocity, asleep } = bodyOffsets;

/** An upper bound on how fast the body whose row starts at `numbers[at]` moves along X and Z together, in m/s. */
const levelSpeed = (numbers: Float64Array, at: number): number =>
  Math.abs(numbers[at + velocity]) + Math.abs(numbers[at + velocity + 2]);

/** One tick of the water's work on every body. */
class Flotation {
  readonly entries: WaterEntry[] = [];
  readonly passages: Passage[] = [];
  /** The kilograms of water that move with the body that was last floated. */
  addedMass = 0;
  /** These swim by rules of their own. */
  readonly #characters: Peek<typeof character>;
  readonly #skin: number;
  readonly #motion: BodyMotion;
  readonly #immersion: Immersion;
  readonly #forces: WaterForces;
  readonly #waterline: Waterline;

  constructor(
    private readonly context: Context<Component>,
    private readonly waters: Waters,
  ) {
    this.#characters = context.peek(character);
    this.#motion = new BodyMotion(context.dt);
    // Foam draws less than it falls in a step, and would chatter if it were let go each time that it came clear.
    this.#skin = 2 * Math.abs(context.gravity[1]) * context.dt * context.dt;
    this.#immersion = new Immersion(waters, this.#motion, this.#skin);
    this.#forces = new WaterForces(this.#motion, context.gravity, context.dt);
    this.#waterline = new Waterline(this.#motion);
  }

  /** Applies the water's forces to a body, and gives the share of it that is under water. */
  float({ id, numbers, at, pose, poseAt }: VesselCursor, vessel: Vessel): number {
    const { dt } = this.context;
    const fall = Math.min(numbers[at + velocity + 1], 0) * dt;
    if (pose[poseAt + 1] + fall - vessel.reach > this.waters.top + this.#skin) return 0;
    if (!this.waters.mayWet(pose[poseAt], pose[poseAt + 2], vessel.reach + levelSpeed(numbers, at) * dt)) return 0;
    const immersion = this.#immersion;
    const forces = this.#forces;
    const isDynamic = numbers[at + type] === 0;
    const floats = isDynamic && this.#characters.rowOf(id) < 0;
    this.#motion.predict(vessel, numbers, at, pose, poseAt);
    this.#waterline.begin(numbers, at + velocity);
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
      if (surface.takesWakes) this.#waterline.add(float, immersion, this.waters.found, surface.id);
      if (!floats) continue;
      if (numbers[at + asleep] && this.#liesFirm(id, vessel, surface.density)) return numbers[at + submerged];
      if (!isLoaded) forces.begin(vessel, surface);
      isLoaded = true;
      forces.add(float, immersion, surface);
    }
    if (isLoaded) this.addedMass = forces.apply(vessel, numbers, this.context.write(body, id));
    const passage = this.#waterline.passage(id, wet);
    if (passage) this.passages.push(passage);
    return wet && Math.min(wet / vessel.volume, 1);
  }

  /** Whether it is a fragment that has sunk, in a current that is too slow to roll it (Isbash 1936). */
  #liesFirm(id: number, { mass, volume }: Vessel, density: number): boolean {
    const { slip } = this.#immersion;
    const weight = (mass / (density * volume) - 1) * Math.abs(this.context.gravity[1]) * cbrt(volume);
    return slip[0] * slip[0] + slip[1] * slip[1] + slip[2] * slip[2] < weight && this.context.has(id, fragment);
  }

  /** Notes a splash, unless the body is slow, or is deeper than it could have got in a tick and so was placed there. */
  #enter(id: number, water: number, mass: number): void {
    const { slip, lift, cut, point } = this.#immersion;
    const speed = -(slip[0] * lift[0] + slip[1] * lift[1] + slip[2] * lift[2]);
    if (speed < splashSpeed || cut.deepest > 3 * speed * this.context.dt) return;
    const energy = (mass * speed * speed) / 2;
    this.entries.push({ id, water, energy, point: [point[0], this.waters.found.height, point[2]] });
  }
}

function dryOff(context: Context<Component>): void {
  const { members, numbers, stride } = context.peek(body);
  const { ids, rows } = members();
  for (let index = 0; index < ids.length; index++)
    for (const kept of [submerged, addedMass])
      if (numbers[rows[index] * stride + kept]) numbers[context.write(body, ids[index]) + kept] = 0;
}

function floatBodies(context: Context<Component>, waters: Waters): Passage[] {
  const flotation = new Flotation(context, waters);
  vesselsOf(context).forEach((cursor) => {
    const { id, vessel, numbers, at } = cursor;
    flotation.addedMass = 0;
    const share = vessel ? flotation.float(cursor, vessel) : 0;
    if (share !== numbers[at + submerged]) numbers[context.write(body, id) + submerged] = share;
    if (flotation.addedMass !== numbers[at + addedMass])
      numbers[context.write(body, id) + addedMass] = flotation.addedMass;
  });
  for (const entry of flotation.entries) context.spawn(splashOf(entry));
  return flotation.passages;
}

/** One tick of the `buoyancy` system. */
export function float(context: Context<Component>): void {
  const waters = context.peek(body).count ? watersOf(context) : undefined;
  const hasWater = !!waters?.surfaces.length;
  if (waters && !hasWater) dryOff(context);
  recordWakes(context, hasWater ? floatBodies(context, waters) : []);
}

/** A body samples the water under each of its floats. */
export const bodySamples: SampleForecast = (context, expect) => {
  vesselsOf(context).forEach(({ vessel, numbers, at, pose, poseAt }) => {
    if (!vessel) return;
    const reach = vessel.reach + forecastTicks * context.dt * levelSpeed(numbers, at);
    expect(pose[poseAt] - reach, pose[poseAt + 2] - reach, pose[poseAt] + reach, pose[poseAt + 2] + reach);
  });
};
