import { defineSystem, math, type Vec3, worldPose } from 'reprise';
import { components, enemyOf, type GameContext, health, matchOf, type Side, sides } from './components.ts';
import { beaconPlace, colors } from './level.ts';
import { isClear, tankPlace } from './sight.ts';

const { vec3, quat } = math;

/** Points that a shell takes from what it hits. They fall evenly to none between these metres from its middle. */
const [shellHarm, nearest, farthest] = [34, 3.6, 6];
/** A beacon takes this share of that. */
const beaconShare = 0.6;
const bulletHarm = 3;
/** Seconds until a wreck is replaced, and until the next round. */
const [wreckSeconds, intervalSeconds] = [5, 7];

function wreck(context: GameContext, side: Side): void {
  const tank = `${side} tank`;
  const position = tankPlace(context, side);
  context.set(tank, {
    health: { points: 0 },
    crew: { returns: context.time + wreckSeconds },
    vehicle: { throttle: 0, steer: 0, brake: 1 },
  });
  context.remove(`${side} turret`);
  for (const part of context.childrenOf(tank))
    if (context.has(part, 'material')) context.set(part, { material: { color: [0.1, 0.09, 0.09], roughness: 1 } });
  context.spawn({
    transform: { position },
    explosion: { chargeMass: 7, burst: 'air', smokeLifetime: 2, force: false },
  });
  context.spawn({
    parent: tank,
    transform: { position: [0, 1.4, 0] },
    fire: { size: 1.2, duration: wreckSeconds - 1 },
  });
  context.emit({ type: 'loss', position, side, what: 'tank' });
}

function fall(context: GameContext, side: Side): void {
  const [position, winner] = [beaconPlace(side), enemyOf(side)];
  context.remove(`${side} beacon`);
  context.spawn({
    transform: { position },
    explosion: { chargeMass: 25, smokeLifetime: 1.5, flameColor: colors[side] },
  });
  context.spawn({
    transform: { position: beaconPlace(winner) },
    effect: { preset: 'fireworks', duration: 3, parameters: { firstColor: colors[winner] } },
  });
  const match = { winner, [winner]: matchOf(context)[winner] + 1, nextRound: context.time + intervalSeconds };
  context.set('match', { match });
  context.emit({ type: 'loss', position, side, what: 'beacon' });
}

function harm(context: GameContext, id: number, amount: number): void {
  const { side, points } = context.get(id, health) ?? {};
  if (!side || !points || matchOf(context).winner) return;
  const isTank = context.has(id, 'crew');
  if (amount >= points) {
    (isTank ? wreck : fall)(context, side);
    return;
  }
  context.set(id, { health: { points: points - amount } });
  if (!isTank) context.set(id, { effect: { parameters: { color: colors[side], vigour: (points - amount) / 100 } } });
}

/** A shell spares its own side, and whatever is behind cover. */
function shellBurst(context: GameContext, position: Vec3, side: Side): void {
  const enemy = enemyOf(side);
  const targets = [
    [`${enemy} tank`, tankPlace(context, enemy), shellHarm],
    [`${enemy} beacon`, beaconPlace(enemy), beaconShare * shellHarm],
  ] as const;
  for (const [name, middle, mostHarm] of targets) {
    const id = context.find(name);
    const share = math.clamp((farthest - vec3.distance(position, middle)) / (farthest - nearest), 0, 1);
    // The ray stops short, so as not to meet what the shell burst on.
    if (id && share > 0 && isClear(context, middle, vec3.lerp(middle, position, 0.97), [id]))
      harm(context, id, mostHarm * share);
  }
}

/** It comes before the blast has broken anything, so a wall stops the shell that breaches it. */
export const damage = defineSystem({
  name: 'damage',
  before: 'blast',
  components,
  run(context) {
    for (const event of context.events) {
      if (event.type !== 'hit') continue;
      const owner = context.nameOf(event.owner);
      const gunner = sides.find((side) => owner === `${side} tank`);
      if (owner?.endsWith('sentry')) {
        if (context.has(event.body, 'crew')) harm(context, event.body, bulletHarm);
      } else if (gunner && context.view(event.source, 'hit')?.explosive)
        shellBurst(context, [...event.position], gunner);
    }
    for (const side of sides) {
      const tank = context.find(`${side} tank`) as number;
      const isOverturned = quat.rotate(worldPose(context, tank).rotation, [0, 1, 0])[1] < 0.2;
      if (isOverturned) harm(context, tank, 100);
    }
  },
});
