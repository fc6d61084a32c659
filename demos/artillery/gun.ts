import { defineSystem, math, pointToWorld, type Vec3, worldPose } from 'reprise';
import type { Point } from '../sources/parts.ts';
import { type Battle, battleOf, components, type GameContext, updateBattle } from './components.ts';

const { vec3, quat } = math;

/** What the player gives as input. */
export interface Order {
  /** Where the shell would land in still air. */
  readonly aim: Point;
  readonly fire: boolean;
}

export const gunner = 'gunner';
/** Seconds. */
const reloadTime = 1.5;
/** It is light and blunt, so that the wind moves it by metres. */
const shell = { mass: 6, diameter: 0.2, dragCoefficient: 1, lifetime: 8 };
const charge = { chargeMass: 6, crater: true, smokeLifetime: 3 };
/** Deceleration over speed squared, in air of 1.225 kg/m³. */
const drag = (0.5 * 1.225 * shell.dragCoefficient * Math.PI * shell.diameter * shell.diameter) / (4 * shell.mass);
/** In the turret's frame. */
const muzzle: Point = [5.6, 0.5, 0];

export const flightTime = 2.4;

/** How far a shell goes through still air in `flightTime`, by the midpoint rule. */
function travel(launch: Vec3, gravity: Point): Vec3 {
  const steps = 12;
  const dt = flightTime / steps;
  const pull = (velocity: Vec3): Vec3 => vec3.addScaled(gravity, velocity, -drag * vec3.length(velocity));
  let offset: Vec3 = [0, 0, 0];
  for (let step = 0, velocity = launch; step < steps; step++) {
    const halfway = vec3.addScaled(velocity, pull(velocity), dt / 2);
    offset = vec3.addScaled(offset, halfway, dt);
    velocity = vec3.addScaled(velocity, pull(halfway), dt);
  }
  return offset;
}

/** The muzzle velocity that carries a shell by `offset`: each round makes up for the last one's miss. */
function velocityFor(offset: Vec3, gravity: Point): Vec3 {
  let velocity: Vec3 = [0, 0, 0];
  for (let round = 0; round < 6; round++)
    velocity = vec3.addScaled(velocity, vec3.subtract(offset, travel(velocity, gravity)), 1 / flightTime);
  return velocity;
}

/** Turns the turret to `aim`, and gives where its muzzle then is. */
function lay(context: GameContext, gun: number, aim: Point): Vec3 {
  const turret = context.find('gun turret') as number;
  const velocity = velocityFor(vec3.subtract(aim, worldPose(context, turret).position), context.gravity);
  const [x, y, z] = quat.rotate(quat.conjugate(worldPose(context, gun).rotation), velocity);
  const bearing = quat.fromAxisAngle([0, 1, 0], math.atan2(-z, x));
  const elevation = quat.fromAxisAngle([0, 0, 1], Math.min(math.atan2(y, Math.sqrt(x * x + z * z)), 0.5));
  context.set(turret, { transform: { rotation: quat.multiply(bearing, elevation) } });
  return pointToWorld(worldPose(context, turret), muzzle);
}

export function canFire({ shells, lastShot, outcome }: Battle, time: number): boolean {
  return outcome === 'open' && shells > 0 && time - lastShot >= reloadTime;
}

export const gunnery = defineSystem({
  name: 'gunnery',
  before: 'ballistics',
  components,
  run(context) {
    const order = context.input<Order>(gunner);
    if (!order) return;
    const owner = context.find('gun') as number;
    const position = lay(context, owner, order.aim);
    const battle = battleOf(context);
    if (!order.fire || !canFire(battle, context.time)) return;
    const velocity = velocityFor(vec3.subtract(order.aim, position), context.gravity);
    context.spawn({ transform: { position }, projectile: { ...shell, velocity, owner, explosion: charge } });
    updateBattle(context, { shells: battle.shells - 1, lastShot: context.time });
  },
});

/** The wind shifts when the last shell in the air has burst, so a shot flies in the wind that it was aimed for. */
export const weather = defineSystem({
  name: 'weather',
  components,
  run(context) {
    const gun = context.find('gun');
    const hasBurst = context.events.some(({ type, owner }) => type === 'explosion' && owner === gun);
    if (!hasBurst || context.query('projectile').length > 0) return;
    const [heading, speed] = [2 * Math.PI * context.random('wind'), math.lerp(5, 14, context.random('wind'))];
    context.set(context.query('air')[0], { air: { wind: [speed * math.cos(heading), 0, speed * math.sin(heading)] } });
  },
});
