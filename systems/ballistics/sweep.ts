import { airOf } from '../../components/air.ts';
import { bodyOf } from '../../components/body.ts';
import { type Projectile, projectile } from '../../components/projectile.ts';
import { transform, worldExtent } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { lerp, type vec3 } from '../../engine/math/index.ts';
import { Caster } from '../../queries/solids/caster.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { Crossing } from '../../queries/water/crossing.ts';
import { type Waters, watersOf } from '../../queries/water/waters.ts';
import { bodyCodeOf } from '../bodies/bodies.ts';
import { Flight } from './flight.ts';
import { futureBounds, longestFlight, maySplash, shortestFlight } from './landing.ts';
import type { Passage } from './penetration.ts';
import { turnAlong } from './turning.ts';

/** Seconds after its launch in which a round passes through its owner. */
const ownerGrace = 0.5;

/** The most times in one tick that a round may go into water or come out. */
const mostCrossings = 64;

/** The most solids that a round may go through or glance off in one tick. */
const mostPassages = 16;

/** A round meeting a solid, or else going into water. */
export interface Strike {
  /** The projectile. */
  readonly id: number;
  readonly time: number;
  readonly solid?: Solid;
  /** The entity that it met. */
  readonly target: number;
  /** False if it flies on, as an inert round does through water. */
  readonly ends: boolean;
  readonly point: vec3.Vec3;
  readonly normal: vec3.Vec3;
  readonly velocity: vec3.Vec3;
  /** For one that goes through a solid, or glances off it. */
  readonly passage?: Passage;
}

/** One tick of every projectile's flight. It moves them, and leaves it to its caller to end those that it lists. */
export class Sweep {
  readonly strikes: Strike[] = [];
  readonly expired: number[] = [];
  readonly #caster: Caster;
  readonly #flight: Flight;
  readonly #airDensity: number;
  readonly #wind: vec3.Vec3;
  readonly #waters: Waters;
  /** `undefined` in a world with no water. */
  readonly #crossing: Crossing | undefined;
  /** Half its drag coefficient times its area, over its mass. */
  #drag = 0;
  #inWater = false;
  #id = 0;
  #owner = 0;
  #age = 0;
  #mask = 0;
  /** The body that the round has just passed, which it would meet again as that moves. */
  #passed = 0;

  constructor(private readonly context: Context<Component>) {
    const { wind, density } = airOf(context);
    const waters = watersOf(context);
    this.#airDensity = density;
    this.#wind = wind;
    this.#waters = waters;
    this.#crossing = waters.surfaces.length ? new Crossing(waters) : undefined;
    this.#flight = new Flight(Float64Array.from(context.gravity), Float64Array.from(wind), context.dt);
    this.#caster = new Caster(solidsOf(context), (solid, inside) => this.#stops(solid, inside));
  }

  run(): this {
    const { context } = this;
    const { time, dt } = context;
    const { ids, rows, numbers, stride, offsets } = context.columns(projectile);
    const { startTime, lifetime, velocity, mass, diameter, dragCoefficient, owner, inWater, mask, nose } = offsets;
    const { numbers: places, stride: placeStride, offsets: placeOffsets } = context.peek(transform);
    const flight = this.#flight;
    const { wind } = flight;
    const { ray } = this.#caster;
    for (let index = 0; index < ids.length; index++) {
      const at = rows[index] * stride;
      const age = time - numbers[at + startTime];
      if (age < 0) continue;
      const row = rows[index] * placeStride;
      const place = row + placeOffsets.position;
      const width = numbers[at + diameter];
      this.#id = ids[index];
      this.#owner = numbers[at + owner];
      this.#age = age;
      this.#mask = numbers[at + mask];
      ray.girth = width / 2;
      this.#drag = ((Math.PI / 8) * numbers[at + dragCoefficient] * width * width) / numbers[at + mass];
      flight.drag = this.#drag * this.#airDensity;
      flight.x = places[place];
      flight.y = places[place + 1];
      flight.z = places[place + 2];
      flight.u = numbers[at + velocity] - wind[0];
      flight.v = numbers[at + velocity + 1] - wind[1];
      flight.w = numbers[at + velocity + 2] - wind[2];
      this.#inWater = false;
      if (numbers[at + inWater]) this.#immerse();
      const overdue = age - numbers[at + lifetime];
      const hasEnded = this.#fly(Math.min(age, dt), Math.max(overdue, 0));
      numbers[at + inWater] = this.#inWater ? 1 : 0;
      if (this.#inWater) this.#blow(this.#wind);
      if (hasEnded) continue;
      if (overdue >= 0 || this.#isLost(overdue === -Infinity)) this.expired.push(ids[index]);
      context.write(transform, ids[index]);
      places[place] = flight.x;
      places[place + 1] = flight.y;
      places[place + 2] = flight.z;
      numbers[at + velocity] = flight.u + wind[0];
      numbers[at + velocity + 1] = flight.v + wind[1];
      numbers[at + velocity + 2] = flight.w + wind[2];
      turnAlong(places, row + placeOffsets.rotation, numbers, at + nose, at + velocity);
    }
    return this;
  }

  /** Whether it has left the world, or, if it `fliesOn` until it lands, never will. That is asked once a second. */
  #isLost(fliesOn: boolean): boolean {
    const { context } = this;
    const flight = this.#flight;
    const age = this.#age;
    if (Math.max(Math.abs(flight.x), Math.abs(flight.y), Math.abs(flight.z)) > worldExtent) return true;
    if (!fliesOn || age < shortestFlight || Math.floor(age) === Math.floor(age - context.dt)) return false;
    const box = futureBounds(flight, context.gravity);
    const mayStrike = solidsOf(context)
      .within(box)
      .some((solid) => solid.shape.collides && this.#stops(solid, false));
    return age >= longestFlight || !(mayStrike || (!this.#inWater && maySplash(this.#waters, box)));
  }

  /** Flies between two moments, given in seconds before the end of the tick, and says whether it struck. */
  #fly(begin: number, end: number): boolean {
    const flight = this.#flight;
    const caster = this.#caster;
    const { ray } = caster;
    const { dt } = this.context;
    let crossings = this.#crossing ? mostCrossings : 0;
    let passages = mostPassages;
    this.#passed = 0;
    for (let left = begin - end; left > 0; ) {
      const { x, y, z, u, v, w } = flight;
      const span = flight.advance(left);
      ray.from = 1 - (end + left) / dt;
      left -= span;
      ray.to = 1 - (end + left) / dt;
      ray.x = x;
      ray.y = y;
      ray.z = z;
      ray.dx = flight.x - x;
      ray.dy = flight.y - y;
      ray.dz = flight.z - z;
      ray.reach = 1;
      const solid = caster.cast();
      const crossing = crossings > 0 && this.#crossing?.find(ray, this.#inWater) ? this.#crossing : undefined;
      if (!solid && !crossing) continue;
      const share = crossing ? crossing.share : ray.reach;
      left += span * (1 - share);
      flight.u = lerp(u, flight.u, share);
      flight.v = lerp(v, flight.v, share);
      flight.w = lerp(w, flight.w, share);
      const { wind } = flight;
      const velocity: vec3.Vec3 = [flight.u + wind[0], flight.v + wind[1], flight.w + wind[2]];
      const moment = { id: this.#id, time: this.context.time - end - left, velocity };
      if (crossing) {
        crossings--;
        if (this.#cross(crossing, moment)) return true;
      } else if (solid) {
        const surface = caster.surface();
        const passage = passages-- > 0 && !caster.buried ? this.#pass(solid, surface, velocity) : undefined;
        this.strikes.push({ ...moment, solid, target: solid.id, ends: !passage, ...surface, passage });
        if (!passage) return true;
        left -= passage.seconds;
      }
    }
    return false;
  }

  /** Takes an inert round through a solid or off it, if it can go on. */
  #pass(solid: Solid, surface: Pick<Strike, 'point' | 'normal'>, velocity: vec3.Vec3): Passage | undefined {
    const code = bodyCodeOf<typeof import('./penetration.ts')>(this.context);
    if (!code?.substanceOf(this.context, solid)) return undefined;
    const { explosion, mass, diameter } = this.context.view(this.#id, projectile) as Projectile;
    const passage = explosion ? undefined : code.passageOf(this.context, solid, surface, { velocity, mass, diameter });
    if (!passage) return undefined;
    const flight = this.#flight;
    [flight.x, flight.y, flight.z] = passage.from;
    [flight.u, flight.v, flight.w] = passage.velocity.map((part, axis) => part - flight.wind[axis]);
    this.#passed = solid.body && solid.id;
    if (this.#crossing) this.#immerse();
    return passage;
  }

  /** Takes the round back to where it changed sides, and says whether it ends there, as a shell does. */
  #cross(crossing: Crossing, moment: Pick<Strike, 'id' | 'time' | 'velocity'>): boolean {
    const flight = this.#flight;
    crossing.at(this.#caster.ray, crossing.share);
    [flight.x, flight.y, flight.z] = crossing.point;
    const target = this.#immerse();
    if (!target) return false;
    const { slopeX, slopeZ } = this.#waters.found;
    const ends = this.context.view(this.#id, projectile)?.explosion !== undefined;
    this.strikes.push({ ...moment, target, ends, point: [...crossing.point], normal: [-slopeX, 1, -slopeZ] });
    return ends;
  }

  /** Lets the water or the air that the round is in drag it. Gives the water's id, or 0. */
  #immerse(): number {
    const flight = this.#flight;
    const waters = this.#waters;
    const surface = waters.around([flight.x, flight.y, flight.z]);
    const { query: place, found } = waters;
    this.#inWater = surface !== undefined;
    flight.drag = this.#drag * (surface?.density ?? this.#airDensity);
    if (!surface) {
      this.#blow(this.#wind);
      return 0;
    }
    Object.assign(place, {
      floats: true,
      spreadXX: 0,
      spreadXZ: 0,
      spreadZZ: 0,
      depth: found.height - flight.y,
      body: 0,
    });
    surface.read(place, found);
    this.#blow([found.velocityX, found.velocityY, found.velocityZ]);
    return surface.id;
  }

  /** Changes the velocity of what the round flies through, and keeps the round's own. */
  #blow(velocity: vec3.ReadonlyVec3): void {
    const flight = this.#flight;
    const { wind } = flight;
    flight.u += wind[0] - velocity[0];
    flight.v += wind[1] - velocity[1];
    flight.w += wind[2] - velocity[2];
    wind.set(velocity);
  }

  #stops({ id, lineage, body, shape }: Solid, inside: boolean): boolean {
    if (id === this.#passed || !(shape.layer & this.#mask) || lineage.includes(this.#id)) return false;
    const owner = this.#owner;
    if (!owner || !(inside || this.#age < ownerGrace)) return true;
    return !lineage.includes(owner) && !(body && body === bodyOf(this.context, owner));
  }
}
