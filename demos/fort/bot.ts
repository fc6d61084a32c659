import { math, type Vec3, worldPose } from 'reprise';
import { crewOf, enemyOf, type GameReader, type Order, type Side } from './components.ts';
import { beaconPlace, homeSign } from './level.ts';
import { tankPlace } from './sight.ts';
import { bearingOf, gunRange, smokeReload, turnBetween } from './turret.ts';

const { vec3, quat } = math;

/** Metres by which its aim wanders, at a tank and at a beacon. */
const [tankWobble, beaconWobble] = [3.2, 0.9];
/** It backs off between these seconds of standing still, and then tries again. */
const [stuckTime, retryTime] = [1.5, 2.5];
/** Metres from the middle: across to its lane beside the ruins, and along to where it shells the fort from. */
const [lane, firingLine] = [10, 15];
/** Seconds for which it stays in its own smoke. */
const hidingTime = 8;

function driveTo(reader: GameReader, side: Side, goal: Vec3 | undefined): Pick<Order, 'throttle' | 'steer'> {
  if (!goal) return { throttle: 0, steer: 0 };
  const { position, rotation } = worldPose(reader, `${side} tank`);
  const turn = turnBetween(bearingOf(quat.rotate(rotation, [0, 0, -1])), bearingOf(vec3.subtract(goal, position)));
  const isBackingOff = (reader.time - crewOf(reader, side).lastFree) % retryTime > stuckTime;
  return {
    throttle: isBackingOff ? -1 : math.clamp(1.2 - Math.abs(turn), 0.15, 0.7),
    steer: math.clamp(-2 * turn, -1, 1),
  };
}

/** Shells the enemy's fort from inside its own smoke, and fights any tank that it sees on the way. */
export function botOrder(reader: GameReader, side: Side): Order {
  const { time } = reader;
  const enemy = enemyOf(side);
  const [own, theirs] = [crewOf(reader, side), crewOf(reader, enemy)];
  const [place, tank] = [tankPlace(reader, side), tankPlace(reader, enemy)];
  const phase = side === 'red' ? 0 : 2;

  const isPastRuins = place[0] * homeSign(enemy) > 5;
  const goal: Vec3 = [homeSign(enemy) * firingLine, place[1], isPastRuins ? 0 : homeSign(side) * lane];
  const isAtFort = vec3.distance(place, goal) < 4.5;
  const isDuel = theirs.isSeen && theirs.returns === undefined && vec3.distance(place, tank) < gunRange;
  const isHiding = time < own.smokeReady - smokeReload + hidingTime;

  const miss = [math.sin(1.7 * time + phase), 0, math.cos(1.1 * time + phase)] as const;
  const aim = isDuel ? vec3.addScaled(tank, miss, tankWobble) : vec3.addScaled(beaconPlace(enemy), miss, beaconWobble);
  const isLaid = Math.abs(turnBetween(own.bearing, bearingOf(vec3.subtract(aim, place)))) < 0.05;
  return {
    ...driveTo(reader, side, isAtFort || isHiding ? undefined : goal),
    aim,
    fire: isLaid && (isDuel || isAtFort) && time > own.shellReady + 0.7,
    smoke: own.isExposed && isAtFort && isLaid,
  };
}
