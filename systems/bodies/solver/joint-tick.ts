import { hasAxis, isLine, type Joint } from '../../../components/joint.ts';
import { atan2, clamp, exp, pow, quat, vec3 } from '../../../engine/math/index.ts';
import type { JointEnd } from '../joint-frames.ts';
import type { MassProperties } from '../mass.ts';
import { impulseOffsets, type JointImpulses, type Step } from '../rapier/internals.ts';
import { chainLoad } from './chains.ts';
import { JointRows } from './joint-forces.ts';
import { freeAxis, type JointSpec, lockedAxes } from './joint-spec.ts';
import { type Demand, type Pace, substepsFor, usualSubsteps } from './pace.ts';
import type { BodyProxy } from './proxy.ts';
import { type JointRecord, Region } from './region.ts';

/** A motor closes this share of its error in each tick, and makes up for lagging by at most `mostLag`, in rad or m. */
const servoGain = 0.5;
const mostLag = 0.05;

/** rad/s or m/s: how fast a motor goes to a target unless it is told, and the speed below which it has arrived. */
const usualMotorSpeed = 2;
const creepingSpeed = 1e-3;

/** A motor is told at most the inverse of this times the change of speed that it should make. */
const leastClosed = 1e-3;

/** Seconds over which a joint's force is smoothed, so that whether it breaks does not depend on the tick rate. */
const forceSmoothing = 1 / 30;

/** 1/s: how fast a joint's strain follows its force up and down. A chain that is stiffened in mid-bounce gains energy. */
const strainRise = 2;
const strainFall = 0.2;

/** So high that a motor's speed is a constraint, held back only by its `maxForce`. */
const motorDamping = 1e9;

/** The radians of a spring's swing that a substep may take, and the most times the usual substeps that it is given. */
const springPhase = 0.15;
const stiffestSpring = 16;

/** An implicit spring is damped by its stiffness times the substep. This share of that is taken back. */
const undamping = 0.996;

/** A joint that is awake, with the bodies at its ends. */
interface Working {
  readonly record: JointRecord;
  readonly spec: JointSpec;
  readonly bodies: readonly (BodyProxy | undefined)[];
  readonly impulses: JointImpulses;
  /** The speed that its motor should have in this tick. */
  wanted: number;
}

export interface JointOutcome {
  readonly spec: JointSpec;
  readonly position: number;
  readonly force: number;
  /** In the world. */
  readonly point: vec3.Vec3;
}

function inWorld({ position, rotation }: JointEnd, body: BodyProxy | undefined): Omit<JointEnd, 'body'> {
  if (!body) return { position, rotation };
  const turn = body.rotation;
  return { position: vec3.add(body.position, quat.rotate(turn, position)), rotation: quat.multiply(turn, rotation) };
}

/** Radians a second. */
function springRate({ spec, bodies }: Working): number {
  return Math.sqrt(bodies.reduce((sum, body) => sum + spec.settings.stiffness / (body?.mass ?? Infinity), 0));
}

/** The mass that a slider moves, or the moment of inertia that a hinge turns. */
function burdenOf({ spec, bodies }: Working): number {
  const side = bodies[1]?.matter ? 1 : 0;
  const { mass, center, inertia } = (bodies[side] as BodyProxy).matter as MassProperties;
  if (spec.settings.kind === 'slider') return mass;
  const { position, rotation } = spec.ends[side];
  const axis = quat.rotate(rotation, [1, 0, 0]);
  const arm = vec3.cross(vec3.subtract(center, position), axis);
  return vec3.dot(axis, inertia.map((row) => vec3.dot(row, axis)) as vec3.Vec3) + mass * vec3.dot(arm, arm);
}

function wantedSpeed(
  working: Working,
  { speed, target, maxForce = Infinity }: NonNullable<Joint['motor']>,
  dt: number,
): number {
  const { position, limits: [least, most] = [-Infinity, Infinity] } = working.spec.settings;
  let wanted = speed ?? 0;
  if (target !== undefined) {
    const error = target - position;
    // It goes no faster than half of its force can stop it in the distance that is left.
    const stoppable = Math.sqrt((maxForce * Math.abs(error)) / burdenOf(working)) || 0;
    wanted =
      Math.sign(error) * Math.min(Math.abs(speed ?? usualMotorSpeed), (servoGain * Math.abs(error)) / dt, stoppable);
  }
  return clamp(wanted, Math.min((least - position) / dt, 0), Math.max((most - position) / dt, 0));
}

/** One tick of the joints of a region that are awake. */
export class JointTick {
  /** A joint that may break is read several times in the tick, so that it feels a blow. */
  readonly mayBreak: boolean;
  readonly #working: Working[];
  /** The seconds that the impulses have been summed over. */
  #seconds = 0;

  constructor(
    private readonly region: Region,
    joints: readonly Pick<Working, 'record' | 'spec' | 'bodies'>[],
    private readonly dt: number,
  ) {
    this.#working = joints.map((joint) => ({
      ...joint,
      impulses: new Array(impulseOffsets.length).fill(0),
      wanted: 0,
    }));
    this.mayBreak = joints.some(({ spec }) => spec.settings.breakForce !== undefined);
  }

  include(demand: Demand, usualStep: number): void {
    demand.substeps = Math.max(demand.substeps, substepsFor(chainLoad(this.#working)));
    for (const working of this.#working) {
      const phase = working.spec.settings.kind === 'spring' ? (springRate(working) * usualStep) / usualSubsteps : 0;
      demand.substeps = Math.max(demand.substeps, Math.min(phase / springPhase, stiffestSpring));
    }
  }

  drive({ seconds, steps, substeps, passes }: Pace): void {
    for (const working of this.#working) {
      const { kind, motor } = working.spec.settings;
      if (kind === 'spring') this.#tuneSpring(working, seconds / substeps);
      if (motor) this.#driveMotor(working, motor, steps * substeps * passes);
    }
  }

  /** The last substep stands for its whole step. */
  read(impulses: ReadonlyMap<number, JointImpulses>, { seconds, substeps }: Step): void {
    this.#seconds += seconds;
    for (const working of this.#working)
      for (const [index, impulse] of impulses.get(working.record.handle)?.entries() ?? [])
        working.impulses[index] += impulse * substeps;
  }

  /** Proxies must hold the end of the tick. */
  finish(): JointOutcome[] {
    return this.#working.map((working) => {
      const { record, spec, bodies } = working;
      const [first, second] = spec.ends.map((end, side) => inWorld(end, bodies[side]));
      const position = this.#positionOf(spec.settings, first, second) + 0;
      const felt = this.#impulseOf(working) / this.#seconds;
      const force = felt + (spec.settings.force - felt) * exp(-this.dt / forceSmoothing);
      const lag = record.lag + working.wanted * this.dt - (position - spec.settings.position);
      const effort = Math.abs(working.impulses[impulseOffsets.motors + freeAxis(spec.settings.kind)]) / this.#seconds;
      record.isSaturated = effort >= 0.99 * (spec.settings.motor?.maxForce ?? Infinity);
      record.lag = record.isSaturated || !spec.settings.motor ? 0 : clamp(lag, -mostLag, mostLag);
      record.strain += (force - record.strain) * this.dt * (force > record.strain ? strainRise : strainFall);
      return { spec, position, force, point: second.position };
    });
  }

  #tuneSpring(working: Working, substep: number): void {
    const { record, spec } = working;
    if (record.substep === substep) return;
    const { length, stiffness, damping } = spec.settings;
    const excess = springRate(working) * substep <= springPhase ? undamping * stiffness * substep : 0;
    this.region.world.impulseJoints.raw.jointConfigureMotor(
      record.handle,
      freeAxis('spring'),
      length,
      0,
      stiffness,
      damping - excess,
    );
    record.substep = substep;
  }

  /** Rapier's motor is slow to move a long arm, and creeps under its load. It is told a speed that makes up for both. */
  #driveMotor(working: Working, motor: NonNullable<Joint['motor']>, passes: number): void {
    const { record, spec, bodies } = working;
    const { region, dt } = this;
    working.wanted = wantedSpeed(working, motor, dt);
    const axis = freeAxis(spec.settings.kind);
    const rows = this.#rowsOf(working);
    const speed = rows.speed(axis);
    const closed = Math.max(1 - pow(1 - Math.min(rows.motorShare(axis), 1), passes), leastClosed);
    const command = speed + (working.wanted + (servoGain * record.lag) / dt - speed) / closed;
    const isRunning =
      Math.abs(working.wanted) > (motor.target === undefined ? 0 : creepingSpeed) && !record.isSaturated;
    if (isRunning) for (const body of bodies) if (body?.matter) region.wake(body);
    // Any new command wakes the bodies.
    if (!isRunning && Math.abs(command - record.command) < creepingSpeed) return;
    region.world.impulseJoints.raw.jointConfigureMotorVelocity(
      record.handle,
      freeAxis(spec.settings.kind),
      command,
      motorDamping,
    );
    record.command = command;
  }

  #positionOf({ kind, position }: Joint, first: Omit<JointEnd, 'body'>, second: Omit<JointEnd, 'body'>): number {
    const span = vec3.subtract(second.position, first.position);
    if (!hasAxis(kind)) return isLine(kind) ? vec3.length(span) : 0;
    if (kind === 'slider') return vec3.dot(span, quat.rotate(first.rotation, [1, 0, 0]));
    const [x, , , w] = quat.multiply(quat.conjugate(first.rotation), second.rotation);
    const angle = 2 * atan2(x, w);
    return angle + 2 * Math.PI * Math.round((position - angle) / (2 * Math.PI));
  }

  #impulseOf(working: Working): number {
    const { spec, impulses } = working;
    if (isLine(spec.settings.kind)) return Math.abs(impulses[impulseOffsets.limits] + impulses[impulseOffsets.motors]);
    return this.#rowsOf(working).impulse(impulses);
  }

  #rowsOf({ spec, bodies }: Working): JointRows {
    const { world, origin, replicas } = this.region;
    const [first, second] = spec.ends.map((end, side) => inWorld(end, bodies[side]));
    const natives = bodies.map((body) =>
      world.getRigidBody(body ? (replicas.get(body.id) ?? body).handle : Region.ground),
    );
    return new JointRows(
      lockedAxes[spec.settings.kind],
      natives,
      vec3.subtract(second.position, origin),
      first.rotation,
    );
  }
}
