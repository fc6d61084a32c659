import { airOf } from '../../components/air.ts';
import { bodyOf } from '../../components/body.ts';
import { projectile } from '../../components/projectile.ts';
import { Caster } from '../../components/solids/caster.ts';
import type { Solid } from '../../components/solids/solid.ts';
import { solidsOf } from '../../components/solids/solids.ts';
import { transform, worldExtent } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { Flight } from './flight.ts';

/** Seconds after its launch in which a round passes through its owner. */
const ownerGrace = 0.5;

export interface Strike {
  /** The projectile. */
  readonly id: number;
  readonly time: number;
  readonly solid: Solid;
  readonly point: vec3.Vec3;
  readonly normal: vec3.Vec3;
  readonly velocity: vec3.Vec3;
}

/** One tick of every projectile's flight. It moves them, and leaves it to its caller to end those that it lists. */
export class Sweep {
  readonly strikes: Strike[] = [];
  readonly expired: number[] = [];
  readonly #caster: Caster;
  readonly #flight: Flight;
  readonly #airDensity: number;
  #id = 0;
  #owner = 0;
  #age = 0;

  constructor(private readonly context: Context<Component>) {
    const { wind, density } = airOf(context);
    this.#airDensity = density;
    this.#flight = new Flight(Float64Array.from(context.gravity), Float64Array.from(wind), context.dt);
    this.#caster = new Caster(solidsOf(context), (solid, inside) => this.#stops(solid, inside));
  }

  run(): this {
    const { context } = this;
    const { time, dt } = context;
    const { ids, rows, numbers, stride, offsets } = context.columns(projectile);
    const { startTime, lifetime, velocity, mass, diameter, dragCoefficient, owner } = offsets;
    const { numbers: places, stride: placeStride, offsets: placeOffsets } = context.columns(transform);
    const flight = this.#flight;
    const { wind } = flight;
    const { ray } = this.#caster;
    const dragFactor = (this.#airDensity * Math.PI) / 8;
    for (let index = 0; index < ids.length; index++) {
      const at = rows[index] * stride;
      const age = time - numbers[at + startTime];
      if (age < 0) continue;
      const place = rows[index] * placeStride + placeOffsets.position;
      const width = numbers[at + diameter];
      this.#id = ids[index];
      this.#owner = numbers[at + owner];
      this.#age = age;
      ray.girth = width / 2;
      flight.drag = (dragFactor * numbers[at + dragCoefficient] * width * width) / numbers[at + mass];
      flight.x = places[place];
      flight.y = places[place + 1];
      flight.z = places[place + 2];
      flight.u = numbers[at + velocity] - wind[0];
      flight.v = numbers[at + velocity + 1] - wind[1];
      flight.w = numbers[at + velocity + 2] - wind[2];
      const overdue = age - numbers[at + lifetime];
      if (this.#fly(Math.min(age, dt), Math.max(overdue, 0))) continue;
      if (overdue >= 0 || Math.max(Math.abs(flight.x), Math.abs(flight.y), Math.abs(flight.z)) > worldExtent)
        this.expired.push(ids[index]);
      places[place] = flight.x;
      places[place + 1] = flight.y;
      places[place + 2] = flight.z;
      numbers[at + velocity] = flight.u + wind[0];
      numbers[at + velocity + 1] = flight.v + wind[1];
      numbers[at + velocity + 2] = flight.w + wind[2];
    }
    return this;
  }

  /** Flies between two moments, given in seconds before the end of the tick, and says whether it struck. */
  #fly(begin: number, end: number): boolean {
    const flight = this.#flight;
    const caster = this.#caster;
    const { ray } = caster;
    const { dt } = this.context;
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
      if (!solid) continue;
      this.strikes.push({
        id: this.#id,
        time: this.context.time - end - left - span * (1 - ray.reach),
        solid,
        ...caster.surface(),
        velocity: vec3.add(vec3.lerp([u, v, w], [flight.u, flight.v, flight.w], ray.reach), [
          ...flight.wind,
        ] as vec3.Vec3),
      });
      return true;
    }
    return false;
  }

  #stops({ lineage, body }: Solid, inside: boolean): boolean {
    if (lineage.includes(this.#id)) return false;
    const owner = this.#owner;
    if (!owner || !(inside || this.#age < ownerGrace)) return true;
    return !lineage.includes(owner) && !(body && body === bodyOf(this.context, owner));
  }
}
