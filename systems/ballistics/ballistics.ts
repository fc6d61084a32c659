import { airOf } from '../../components/air.ts';
import { bodyOf } from '../../components/body.ts';
import { chargeScale } from '../../components/explosion/scaling.ts';
import { type Hit, hit } from '../../components/hit.ts';
import { definitions } from '../../components/index.ts';
import { type Launch, launch } from '../../components/launch.ts';
import { type Projectile, projectile } from '../../components/projectile.ts';
import { smoke } from '../../components/smoke.ts';
import { transform, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import type { Plain } from '../../engine/fields/parse.ts';
import { vec3 } from '../../engine/math/index.ts';
import { randomFrom } from '../../engine/random.ts';
import { parentIn } from '../../engine/storage/identity.ts';
import { defineSystem } from '../../engine/system.ts';
import { type Ground, groundAmong } from '../../queries/solids/ground.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { watersOf } from '../../queries/water/waters.ts';
import { bodyCodeOf } from '../bodies/bodies.ts';
import { collide, push } from '../bodies/forces.ts';
import { takeDue } from '../due.ts';
import { leaveEffects } from '../effects/leave.ts';
import { siteOf } from '../explosion/settle.ts';
import { effectKey } from '../keys.ts';
import { boreHoles, type Stretch } from '../smoke/smoke.ts';
import { placeAt, splashOf } from '../water/splash.ts';
import { type Strike, Sweep } from './sweep.ts';

/** A shell goes off this far from what it struck, in m/kg^⅓, so that the charge is on the side that it came from. */
const standoff = 0.02;

function seedsOf({ seed }: Projectile): Record<'launch' | 'hit' | 'explosion' | 'splash', number> {
  const random = randomFrom(seed);
  const next = (): number => Math.floor(random() * 0x100000000);
  return { launch: next(), hit: next(), explosion: next(), splash: next() };
}

function kineticEnergy(mass: number, velocity: vec3.ReadonlyVec3): number {
  return (mass * vec3.dot(velocity, velocity)) / 2;
}

/** The joules that a round gives to what it strikes. */
const energyLost = ({ mass }: Projectile, { velocity, passage }: Strike): number =>
  kineticEnergy(mass, velocity) - (passage ? kineticEnergy(mass, passage.velocity) : 0);

/** A vector as a field of direction takes it: up, if it is zero. */
function heading(vector: vec3.ReadonlyVec3): vec3.Vec3 {
  return vec3.length(vector) > 1e-50 ? vec3.normalize(vector) : [0, 1, 0];
}

/** A round that was placed in the frame of its gun flies in that of the world. */
function detach(context: Context<Component>, id: number): void {
  context.set(id, { parent: null, transform: worldPose(context, id) });
  context.teleport(id);
}

function launchRounds(context: Context<Component>): void {
  for (const id of takeDue(context, projectile, 'launched')) {
    const round = context.view(id, projectile) as Projectile;
    const { velocity, mass, owner, startTime } = round;
    let { origin } = round;
    if (context.parentOf(id) || !context.has(id, transform)) {
      origin = worldPose(context, id).position;
      detach(context, id);
      context.set(id, { projectile: { origin } });
    }
    const energy = kineticEnergy(mass, velocity);
    const flash = { direction: heading(velocity), energy, owner, target: id, startTime, seed: seedsOf(round).launch };
    context.spawn({ transform: placeAt(origin), launch: flash }, { cause: context.causeOf(id) });
  }
}

const builtInNames: ReadonlySet<string> = new Set(definitions.map(({ name }) => name));

/** Gives the hit that ends a round the game's own components of that round. */
function carryOver(context: Context<Component>, id: number, mark: Plain): void {
  const carried = context.componentsOf(id).filter((name) => !builtInNames.has(name));
  for (const name of carried) mark[name] = context.get(id, name);
  if (carried.length) mark.hit = { ...(mark.hit as Plain), carried };
}

/** The entities that a strike leaves, with nothing left for `settle` to search for. */
function aftermath(context: Context<Component>, strike: Strike, find: (at: vec3.Vec3) => Ground | undefined): object[] {
  const { id, time: startTime, solid, target, point } = strike;
  const round = context.view(id, projectile) as Projectile;
  const { explosion: charge, owner } = round;
  const seeds = seedsOf(round);
  const normal = heading(strike.normal);
  const cause = { owner, startTime, drift: vec3.scale(airOf(context).wind, context.time - startTime) };
  const position = vec3.addScaled(point, normal, standoff * (charge ? chargeScale(charge) : 1));
  const ground = solid || charge ? find(position) : undefined;
  const energy = energyLost(round, strike);
  const look = { ...cause, normal, seed: solid ? seeds.hit : seeds.splash, explosive: Boolean(charge) };
  const mark: Plain = solid
    ? { transform: placeAt(point), hit: { ...look, target, projectile: id, energy, groundHeight: ground?.point[1] } }
    : splashOf({ id, water: target, point, energy }, look);
  if (strike.ends) carryOver(context, id, mark);
  if (!charge) return [mark];
  const explosion = {
    ...charge,
    ...cause,
    ...siteOf(charge, position, ground, watersOf(context)),
    projectile: id,
    seed: seeds.explosion,
  };
  return [mark, { transform: placeAt(position), explosion }];
}

/** A round ends once, but may splash in several ticks, and pass several solids in one. */
function causeOf(context: Context<Component>, { id, ends, passage, target }: Strike): unknown[] {
  return [context.causeOf(id), ends ? 'end' : context.tick, ...(passage ? [context.causeOf(target)] : [])];
}

/** Gives a solid the momentum and the energy that a round lost to it. */
function deliver(context: Context<Component>, strike: Strike, solid: Solid): void {
  const { id, point, normal, velocity, passage } = strike;
  const round = context.view(id, projectile) as Projectile;
  const [energy, cause] = [energyLost(round, strike), causeOf(context, strike)];
  if (solid.body && passage) {
    const impulse = vec3.scale(vec3.subtract(velocity, passage.velocity), round.mass);
    push(context, solid.body, impulse, vec3.cross(point, impulse));
  } else if (solid.body) collide(context, solid.body, round.mass, velocity, point);
  bodyCodeOf<typeof import('./harm.ts')>(context)?.harm(context, strike, round, energy, cause);
  if (!passage?.isRicochet) return;
  context.emit({
    type: 'ricochet',
    key: `ricochet:${cause.join(':')}`,
    position: point,
    source: id,
    target: solid.id,
    owner: round.owner,
    normal,
    direction: heading(passage.velocity),
    energy: kineticEnergy(round.mass, passage.velocity),
  });
}

/** The straight stretches that rounds have flown in this tick, from where they were. `strikes` are in the order of flight. */
function stretchesOf(
  context: Context<Component>,
  places: Map<number, vec3.Vec3>,
  strikes: readonly Strike[],
): Stretch[] {
  const ended = new Set(strikes.filter(({ ends }) => ends).map(({ id }) => id));
  const flying = [...places.keys()].filter((id) => !ended.has(id));
  return [...strikes, ...flying.map((id) => ({ id, point: worldPose(context, id).position }))].flatMap(
    ({ id, point }) => {
      const { diameter, launched } = context.view(id, projectile) as Projectile;
      const from = places.get(id) as vec3.Vec3;
      places.set(id, point);
      return launched ? { from, to: point, diameter } : [];
    },
  );
}

function flyRounds(context: Context<Component>): void {
  const { ids, rows } = context.peek(projectile).members();
  if (ids.length === 0) return;
  const identities = context.peek('identity');
  for (let index = 0; index < ids.length; index++)
    if (parentIn(identities, rows[index]) && context.view(ids[index], projectile)?.launched)
      detach(context, ids[index]);

  const solids = solidsOf(context);
  const starts =
    context.peek(smoke).count > 0 ? Array.from(ids, (id) => [id, worldPose(context, id).position] as const) : [];
  const { strikes, expired } = new Sweep(context).run();
  if (starts.length > 0) boreHoles(context, stretchesOf(context, new Map(starts), strikes));
  strikes.sort((a, b) => a.time - b.time);
  const spawns = strikes.flatMap((strike) => {
    const cause = causeOf(context, strike);
    const entities = aftermath(context, strike, (position) => groundAmong(solids, position, strike.id));
    return entities.map((entity) => ({ entity, cause }));
  });
  for (const strike of strikes) if (strike.solid) deliver(context, strike, strike.solid);
  for (const id of expired) {
    const { owner } = context.view(id, projectile) as Projectile;
    context.emit({
      type: 'expire',
      key: effectKey(context, 'expire', id, true),
      position: worldPose(context, id).position,
      source: id,
      owner,
    });
  }
  const lapsed = expired.map((id) => ({ id, time: context.time, point: worldPose(context, id).position }));
  for (const { id, time, point } of [...strikes.filter(({ ends }) => ends), ...lapsed]) {
    if (!context.has(id)) continue;
    leaveEffects(context, id, time, point);
    context.remove(id);
  }
  for (const { entity, cause } of spawns) context.spawn(entity as Record<string, unknown>, { cause });
}

/** Emits the event of each launch, hit and splash once, whether it was made here or by a game. */
function announce(context: Context<Component>): void {
  const common = (type: string, id: number, { target, owner, energy }: Launch | Hit, round: number) => {
    return {
      key: effectKey(context, type, id, round !== 0),
      position: worldPose(context, id).position,
      source: id,
      target,
      owner,
      energy,
    };
  };
  for (const id of takeDue(context, launch, 'announced')) {
    const flash = context.view(id, launch) as Launch;
    context.emit({ type: 'launch', ...common('launch', id, flash, flash.target), direction: flash.direction });
  }
  for (const id of takeDue(context, hit, 'announced')) {
    const mark = context.view(id, hit) as Hit;
    const { onWater, projectile: round, water, normal, target } = mark;
    if (onWater)
      context.emit({ type: 'splash', ...common('splash', id, mark, round), source: round || id, target: water });
    if (onWater && !mark.explosive) continue;
    context.emit({
      type: 'hit',
      ...common('hit', id, mark, round),
      normal,
      projectile: round,
      body: bodyOf(context, target),
    });
  }
}

/** Launches projectiles, flies them, and ends each in a hit or by letting it expire. */
export const ballistics = defineSystem<Component>({
  name: 'ballistics',
  run(context) {
    launchRounds(context);
    flyRounds(context);
    announce(context);
  },
});
