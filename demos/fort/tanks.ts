import { applyImpulse, defineSystem, math, worldPose } from 'reprise';
import { botOrder } from './bot.ts';
import { canister, components, crewOf, type GameContext, matchOf, type Order, type Side, sides } from './components.ts';
import { solidMask } from './level.ts';
import { isClear } from './sight.ts';
import { along, bearingOf, landingPlace, shellReload, smokeReload, throwVelocity, turnBetween } from './turret.ts';

const { vec3, quat } = math;

/** Radians a second. */
const traverseRate = 2.6;
/** Metres from the turret's axis to the muzzle, and above the tank's base. */
const [barrelLength, barrelHeight] = [5.6, 1.95];
/** Slow enough to be dodged, in m/s. */
const shellSpeed = 42;
/** Newton seconds. */
const recoil = 22_000;
const shell = {
  mass: 12,
  diameter: 0.1,
  dragCoefficient: 0,
  explosion: { chargeMass: 1.5, smokeLifetime: 1.2, scorchLifetime: 12 },
};
/** A canister flies for this long, and lands this far ahead. */
const [canisterSeconds, canisterRange] = [0.6, 4.5];

function command(context: GameContext, side: Side, order: Order): void {
  const owner = `${side} tank`;
  const { time, gravity } = context;
  const crew = crewOf(context, side);
  const { position, rotation } = worldPose(context, owner);
  const { throttle, steer, aim } = order;
  context.set(owner, { vehicle: { throttle, steer, brake: throttle || steer ? 0 : 1 } });

  const mostTurn = traverseRate * context.dt;
  const turn = turnBetween(crew.bearing, bearingOf([aim[0] - position[0], 0, aim[2] - position[2]]));
  const bearing = turnBetween(0, crew.bearing + math.clamp(turn, -mostTurn, mostTurn));
  const heading = bearingOf(quat.rotate(rotation, [1, 0, 0]));
  context.set(`${side} turret`, { transform: { rotation: quat.fromAxisAngle([0, 1, 0], bearing - heading) } });
  const isFree = throttle === 0 || (throttle > 0 && (context.view(owner, 'vehicle')?.speed ?? 0) > 0.5);
  context.set(owner, { crew: { bearing, lastFree: isFree ? time : crew.lastFree } });

  const turret = vec3.add(position, [0, barrelHeight, 0]);
  if (order.fire && time >= crew.shellReady) {
    // A barrel that pokes through a wall does not shoot from beyond it.
    const muzzle = vec3.add(turret, along(bearing, barrelLength));
    const start = isClear(context, turret, muzzle, [owner]) ? muzzle : turret;
    const target = landingPlace(position, bearing, aim);
    const velocity = throwVelocity(start, target, vec3.distance(start, target) / shellSpeed, gravity);
    context.spawn({ transform: { position: start }, projectile: { ...shell, velocity, owner, mask: solidMask } });
    applyImpulse(context, owner, along(bearing, -recoil), turret);
    context.set(owner, { crew: { shellReady: time + shellReload } });
  }
  if (order.smoke && time >= crew.smokeReady) {
    const velocity = throwVelocity(turret, vec3.add(position, along(bearing, canisterRange)), canisterSeconds, gravity);
    const projectile = { velocity, mass: 1, dragCoefficient: 0, owner, mask: solidMask };
    context.spawn({ transform: { position: turret }, projectile, canister: {} });
    context.set(owner, { crew: { smokeReady: time + smokeReload } });
  }
}

/** The bot drives the tank of any side that has no player. */
export const commanding = defineSystem({
  name: 'commanding',
  before: 'bodies',
  components,
  run(context) {
    const isOver = matchOf(context).winner !== undefined;
    for (const side of sides) {
      if (crewOf(context, side).returns !== undefined) continue;
      const order = (context.players.includes(side) && context.input<Order>(side)) || botOrder(context, side);
      command(context, side, isOver ? { ...order, fire: false } : order);
    }
  },
});

/** A round passes its own components on to its hit. */
export const screening = defineSystem({
  name: 'screening',
  components,
  run(context) {
    for (const id of context.query(canister, 'hit')) {
      const position = vec3.add(worldPose(context, id).position, [0, 0.3, 0]);
      context.spawn({ transform: { position }, smoke: { volume: 600, duration: 11 } });
      context.set(id, { canister: null });
    }
  },
});
