import { type Body, body, bodyOf } from '../../components/body.ts';
import { type Pose, pointToWorld, worldPose } from '../../components/transform.ts';
import { type Vehicle, vehicle, type Wheel } from '../../components/vehicle.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { clamp, quat, vec3 } from '../../engine/math/index.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { type Foothold, Footing } from './footing.ts';
import { addLoad, massProperties } from './forces.ts';
import { type MassProperties, spinFrom } from './mass.ts';
import { Chassis, type Tyre } from './tyres.ts';

/** The share of a tyre's load that resists its rolling. */
const rollingResistance = 0.015;

/** A wheel that has passed its stop is pushed back by this share of that in a tick, and no faster than this in m/s. */
const stopGain = 0.3;
const fastestRecovery = 2;

/** A body that is lighter than this share of a vehicle bears its weight but is taken to be still, which keeps it stable. */
const carryingShare = 0.5;

/** m/s². No wheel throws a small body harder than this. */
const hardestThrow = 1000;

/** Lays a wheel's own Y along the vehicle's X. */
const ontoAxle: quat.Quat = [0, 0, -Math.SQRT1_2, Math.SQRT1_2];

/** A wheel in this tick. */
interface Strut {
  readonly wheel: Wheel;
  /** Radians about the vehicle's +Y. */
  readonly yaw: number;
  /** Metres that it has risen from its place at rest. */
  readonly rise: number;
  readonly foothold: Foothold | undefined;
}

/** One vehicle in one tick. */
class Drive {
  readonly #pose: Pose;
  readonly #matter: MassProperties;
  readonly #up: vec3.Vec3;
  readonly #ahead: vec3.Vec3;
  /** Its springs' rate in rad/s, and the m/s² that they bear at rest. */
  readonly #rate: number;
  readonly #gravity: number;

  constructor(
    private readonly context: Context<Component>,
    private readonly footing: Footing,
    private readonly id: number,
    private readonly settings: Vehicle,
    private readonly motion: Body,
  ) {
    this.#pose = worldPose(context, id);
    this.#matter = massProperties(context, id);
    this.#up = quat.rotate(this.#pose.rotation, [0, 1, 0]);
    this.#ahead = quat.rotate(this.#pose.rotation, [0, 0, -1]);
    this.#rate = 2 * Math.PI * settings.frequency;
    this.#gravity = vec3.length(context.gravity) * Math.abs(motion.gravityScale);
  }

  run(): void {
    const { context, footing, id, settings, motion } = this;
    const { dt } = context;
    const { mass } = this.#matter;
    const middle = settings.wheels.reduce((sum, { position }) => sum + position[2], 0) / settings.wheels.length;
    const struts = settings.wheels.map((wheel) => this.#strutOf(wheel, middle));
    const grounded = struts.filter((strut): strut is Strut & { foothold: Foothold } => strut.foothold !== undefined);
    const floors = grounded.map(({ foothold }) =>
      this.#isCarriedBy(foothold) ? footing.velocityOf(foothold) : ([0, 0, 0] as vec3.Vec3),
    );
    const floor = floors.reduce((sum, each) => vec3.addScaled(sum, each, 1 / floors.length), [0, 0, 0]);
    const velocityAt = (point: vec3.Vec3): vec3.Vec3 =>
      vec3.add(motion.velocity, vec3.cross(motion.angularVelocity, vec3.subtract(point, this.#matter.center)));
    const middleOfGround = grounded.reduce(
      (sum, { foothold }) =>
        vec3.addScaled(sum, vec3.subtract(foothold.point, this.#matter.center), 1 / grounded.length),
      this.#matter.center,
    );
    const speed = vec3.dot(vec3.subtract(velocityAt(middleOfGround), floor), this.#ahead);
    const tyres = grounded.map((strut, index) => this.#tyreOf(strut, strut.foothold, floors[index], speed));
    const falling = vec3.addScaled(vec3.scale(context.gravity, motion.gravityScale), motion.force, 1 / mass);
    const spin = vec3.addScaled(motion.angularVelocity, spinFrom(this.#matter, motion.torque), dt);
    const impulses = new Chassis(this.#matter, vec3.addScaled(motion.velocity, falling, dt), spin).solve(tyres);
    let [force, torque]: vec3.Vec3[] = [
      [0, 0, 0],
      [0, 0, 0],
    ];
    for (const [index, impulse] of impulses.entries()) {
      force = vec3.addScaled(force, impulse, 1 / dt);
      torque = vec3.addScaled(torque, vec3.cross(tyres[index].arm, impulse), 1 / dt);
      this.#pressOn(grounded[index].foothold, vec3.scale(impulse, -1 / dt));
    }
    addLoad(context, id, force, torque);
    this.#show(struts, speed, grounded.length);
  }

  #isCarriedBy(foothold: Foothold): boolean {
    return this.footing.massOf(foothold) >= carryingShare * this.#matter.mass;
  }

  #pressOn(foothold: Foothold, force: vec3.Vec3): void {
    const load = Math.max(vec3.dot(force, foothold.normal), -hardestThrow * this.footing.massOf(foothold));
    this.footing.press(foothold, this.#isCarriedBy(foothold) ? force : vec3.scale(foothold.normal, load));
  }

  #strutOf(wheel: Wheel, middle: number): Strut {
    const { travel, tracks, steer, maxSteer } = this.settings;
    const { position, steers = position[2] < middle } = wheel;
    const radius = wheel.radius * Math.abs(this.#pose.scale[1]);
    const droop = Math.min(this.#gravity / (this.#rate * this.#rate), travel);
    const top = vec3.addScaled(pointToWorld(this.#pose, position), this.#up, travel);
    const found = this.footing.probe(top, vec3.scale(this.#up, -1), travel + radius + droop);
    const yaw = steers && !tracks ? steer * maxSteer * (position[2] > middle ? 1 : -1) : 0;
    return { wheel, yaw, rise: found ? travel + radius - found.distance : -droop, foothold: found };
  }

  #tyreOf({ wheel, yaw, rise }: Strut, { solid, point, normal }: Foothold, floor: vec3.Vec3, speed: number): Tyre {
    const { wheels, travel, damping, tracks, throttle, brake, acceleration, topSpeed } = this.settings;
    const { dt } = this.context;
    const rate = this.#rate;
    const share = this.#matter.mass / wheels.length;
    const arm = vec3.subtract(point, this.#matter.center);
    const heading = yaw ? quat.rotate(quat.fromAxisAngle(this.#up, yaw), this.#ahead) : this.#ahead;
    const forward = vec3.normalize(vec3.addScaled(heading, normal, -vec3.dot(heading, normal)));
    const friction = Math.min(this.settings.friction, solid.shape.friction ?? Infinity);
    const haste = throttle * speed > 0 ? speed / topSpeed : 0;
    const push =
      (throttle * (1 - brake) * acceleration * Math.max(1 - haste * haste, 0) * this.#matter.mass) /
      wheels.filter(({ driven }) => driven).length;
    const gap = travel - rise;
    const isTracking = tracks && !brake;
    return {
      arm,
      normal,
      forward,
      resting: isTracking ? vec3.add(floor, this.#trackVelocity(arm, normal, forward, speed)) : floor,
      spring: dt * share * (this.#gravity + rate * rate * rise),
      give: dt * share * rate * (2 * damping + rate * dt),
      leastRise: gap > 0 ? -gap / dt : Math.min((-stopGain * gap) / dt, fastestRecovery),
      friction,
      drive: wheel.driven && !tracks ? push * dt : 0,
      resistance: isTracking ? friction : rollingResistance + brake * friction,
    };
  }

  /** Tracks run at the speeds that would give the vehicle the motion that its controls ask for. */
  #trackVelocity(arm: vec3.Vec3, normal: vec3.Vec3, forward: vec3.Vec3, speed: number): vec3.Vec3 {
    const { throttle, steer, acceleration, topSpeed, turnRate } = this.settings;
    const most = acceleration * this.context.dt;
    const turning = vec3.cross(vec3.scale(normal, -steer * turnRate), arm);
    return vec3.addScaled(turning, forward, speed + clamp(throttle * topSpeed - speed, -most, most));
  }

  #show(struts: readonly Strut[], speed: number, wheelsOnGround: number): void {
    const { context, id, settings } = this;
    const { scale } = this.#pose;
    const width = Math.abs(struts[0].wheel.position[0] * scale[0]);
    const turning = vec3.dot(this.motion.angularVelocity, this.#up) * width;
    const rolled = settings.rolled.map((metres, side) => metres + (speed + (side ? turning : -turning)) * context.dt);
    context.set(id, { vehicle: { speed, wheelsOnGround, rolled } });
    for (const { wheel, yaw, rise } of struts) {
      if (!wheel.entity || context.parentOf(wheel.entity) !== id) continue;
      const [x, y, z] = wheel.position;
      const roll = quat.fromAxisAngle([1, 0, 0], -rolled[x < 0 ? 0 : 1] / (wheel.radius * Math.abs(scale[1])));
      const rotation = quat.multiply(quat.fromAxisAngle([0, 1, 0], yaw), quat.multiply(roll, ontoAxle));
      context.set(wheel.entity, {
        transform: { position: [x, y + Math.min(rise, settings.travel) / scale[1], z], rotation },
      });
    }
  }
}

/** Gives each vehicle the forces of its wheels for the coming step. */
export function driveVehicles(context: Context<Component>): void {
  if (context.peek(vehicle).count === 0) return;
  const footing = new Footing(context);
  const solids = solidsOf(context);
  for (const id of context.query(vehicle, body)) {
    const motion = context.view(id, body) as Body;
    if (motion.type !== 'dynamic' || bodyOf(context, id) !== id) continue;
    footing.use(id, solids.byBody.get(id)?.[0]);
    new Drive(context, footing, id, context.view(id, vehicle) as Vehicle, motion).run();
  }
}
