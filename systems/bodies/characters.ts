// A character is a dynamic body that cannot turn over, so that it pushes and is pushed by the solver's own rules. Its
// trunk floats on legs that are rays, which is what lets it climb steps, and each tick sets its velocity.
import { type Body, body, fastest } from '../../components/body.ts';
import { type Character, character } from '../../components/character.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { clamp, cos, lerp, quat, vec3 } from '../../engine/math/index.ts';
import { hasVolume } from '../../queries/solids/solid.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { type Stature, statureOf } from '../../queries/solids/stature.ts';
import { watersOf } from '../../queries/water/waters.ts';
import { type Foothold, Footing } from './footing.ts';
import { addLoad, massProperties } from './forces.ts';

/** Its rays, as X, Z and height in radii. They stand on a half ball, so it rounds an edge as a capsule would. */
const soles = [
  { x: 0, z: 0, lift: 0 },
  { x: 0.7, z: 0, lift: 0.286 },
  { x: -0.7, z: 0, lift: 0.286 },
  { x: 0, z: 0.7, lift: 0.286 },
  { x: 0, z: -0.7, lift: 0.286 },
];

const down: vec3.Vec3 = [0, -1, 0];

/** m/s: how fast its legs lift or lower it at the least. */
const climbingSpeed = 3;

/** A sudden gain of this many m/s throws it. It then slides at this many m/s² until it is slower than `recoverySpeed`. */
const throwingSpeed = 2;
const slidingFriction = 6;
const recoverySpeed = 1;

/** It floats with this share of it under water, swims from a little less, and goes on doing so down to the last. */
const floatingShare = 0.8;
const swimmingShare = 0.7;
const surfacingShare = 0.5;

/** 1/s: how soon a swimmer takes up the velocity that it wants, and returns to its floating depth. */
const swimmingRate = 6;
const bobbingRate = 3;

/** A carrier feels a character's changes of speed only if it is this many times as heavy, which keeps the two stable. */
const steadyRatio = 4;

/** A foothold, with how far the character's feet must rise to stand on it. */
interface Stance extends Foothold {
  readonly rise: number;
}

/** What one tick decides. */
interface Gait extends Pick<Character, 'grounded' | 'swimming' | 'thrown'> {
  readonly velocity: vec3.Vec3;
  /** What bears its weight. */
  readonly stance?: Stance;
}

const level = (vector: vec3.ReadonlyVec3): vec3.Vec3 => [vector[0], 0, vector[2]];

function approach(from: vec3.ReadonlyVec3, to: vec3.ReadonlyVec3, most: number): vec3.Vec3 {
  return vec3.lerp(from, to, Math.min(most / vec3.distance(from, to) || 0, 1));
}

/** A velocity without its part against a normal. */
const deflected = (velocity: vec3.ReadonlyVec3, normal: vec3.ReadonlyVec3): vec3.Vec3 =>
  vec3.addScaled(velocity, normal, -Math.min(vec3.dot(velocity, normal), 0));

function wasStruck({ pace }: Character, velocity: vec3.ReadonlyVec3): boolean {
  const gain = vec3.subtract(velocity, pace ?? velocity);
  const speed = vec3.length(velocity);
  // Running into a wall is as sudden, but what it leaves does not lie along the change.
  return (
    vec3.length(gain) > throwingSpeed && speed > recoverySpeed && vec3.dot(vec3.normalize(gain), velocity) > speed / 2
  );
}

/** One character in one tick. */
class Stride {
  readonly #dt: number;
  readonly #isThrown: boolean;
  /** The highest ground that it can walk on, and the highest that it cannot. */
  #floor: Stance | undefined;
  #steep: Stance | undefined;

  constructor(
    private readonly context: Context<Component>,
    private readonly id: number,
    private readonly footing: Footing,
    private readonly settings: Character,
    private readonly motion: Body,
    private readonly stature: Stature,
    private readonly feet: vec3.Vec3,
  ) {
    this.#dt = context.dt;
    this.#isThrown = settings.thrown || wasStruck(settings, motion.velocity);
    this.#feelGround();
  }

  gait(): Gait {
    const { submerged } = this.motion;
    const floor = this.#floor && this.#reaches(this.#floor) ? this.#floor : undefined;
    const least = this.settings.swimming ? surfacingShare : swimmingShare;
    if (submerged > (floor ? floatingShare : least)) return this.#swim();
    return floor ? this.#walk(floor) : this.#fall();
  }

  #feelGround(): void {
    const { feet, footing } = this;
    const { radius, legs } = this.stature;
    const reach = 2 * legs + Math.max(-this.motion.velocity[1], 0) * this.#dt + radius;
    const leastUp = cos(this.settings.maxSlope) - 1e-6;
    const hip = feet[1] + legs;
    for (const { x, z, lift } of soles) {
      const found = footing.probe([feet[0] + x * radius, hip, feet[2] + z * radius], down, reach);
      if (!found) continue;
      const { solid, point, normal, distance } = found;
      const stance = { solid, point, normal, distance, rise: legs - distance - lift * radius };
      const isWalkable = normal[1] >= leastUp;
      if (stance.rise > ((isWalkable ? this.#floor : this.#steep)?.rise ?? -Infinity)) {
        if (isWalkable) this.#floor = stance;
        else this.#steep = stance;
      }
      if (lift > 0 || !isWalkable || !solid.kind.isLandscape) continue;
      // Open ground has no steps, so one ray is enough unless something stands on it.
      if (
        footing.isOpen(
          [feet[0] - radius, hip - reach, feet[2] - radius, feet[0] + radius, hip, feet[2] + radius],
          solid,
        )
      )
        return;
      footing.passed = solid;
    }
  }

  /** One that walks keeps to the ground as it drops by a step. One in the air must come down to it in this tick. */
  #reaches(stance: Stance): boolean {
    if (this.settings.grounded && !this.#isThrown) return stance.rise > -this.stature.legs;
    const relative = vec3.subtract(this.motion.velocity, this.footing.velocityOf(stance));
    const parting = vec3.dot(relative, stance.normal);
    return parting < 0.1 && stance.rise > Math.min(parting / stance.normal[1], 0) * this.#dt - 0.01;
  }

  /** What it wishes over the ground, slowed by water, and turned aside by a steep slope at its feet. */
  #wish(): vec3.Vec3 {
    const { velocity, swimSpeed } = this.settings;
    const wish = vec3.scale(level(velocity), lerp(1, swimSpeed, Math.min(this.motion.submerged / swimmingShare, 1)));
    const steep = this.#steep;
    return steep &&
      steep.rise > -this.stature.radius / 2 &&
      steep.rise >= (this.#floor?.rise ?? -Infinity) - this.stature.radius / 2
      ? deflected(wish, vec3.normalize(level(steep.normal)))
      : wish;
  }

  #walk(stance: Stance): Gait {
    const { settings } = this;
    const dt = this.#dt;
    const carried = this.footing.velocityOf(stance);
    const before = level(vec3.subtract(this.motion.velocity, carried));
    const thrown = this.#isThrown && vec3.length(before) > recoverySpeed;
    const own = thrown
      ? approach(before, [0, 0, 0], slidingFriction * dt)
      : approach(before, this.#wish(), settings.acceleration * dt);
    if (settings.velocity[1] > 0 && !thrown) {
      own[1] = settings.velocity[1];
      return { velocity: vec3.add(carried, own), grounded: false, swimming: false, thrown };
    }
    const fastestLift = Math.max(climbingSpeed, vec3.length(own));
    const lift = Math.min(stance.rise / dt, fastestLift);
    own[1] =
      (settings.grounded ? Math.max(lift, -fastestLift) : lift) - vec3.dot(own, stance.normal) / stance.normal[1];
    return { velocity: vec3.add(carried, own), stance, grounded: !thrown, swimming: false, thrown };
  }

  #fall(): Gait {
    const { settings, motion } = this;
    const dt = this.#dt;
    const wish = this.#wish();
    let velocity = vec3.add(motion.velocity, [0, 0, 0]);
    // Legs that were lifting it up a step do not launch it off the far side.
    if (settings.grounded && !this.#isThrown && !this.#floor) velocity[1] = Math.min(velocity[1], climbingSpeed / 2);
    // It steers towards its wish, and keeps any speed that it has beyond that.
    const lacking = vec3.length(wish) - vec3.dot(velocity, vec3.normalize(wish));
    const steering = this.#isThrown ? 0 : clamp(lacking, 0, settings.acceleration * settings.airControl * dt);
    velocity = vec3.addScaled(velocity, vec3.normalize(wish), steering);
    const steep = this.#steep;
    if (steep) {
      const coming = vec3.addScaled(
        vec3.subtract(velocity, this.footing.velocityOf(steep)),
        this.context.gravity,
        (motion.gravityScale * dt) / 2,
      );
      const needed = Math.min((steep.rise * steep.normal[1]) / dt, climbingSpeed / 4) - vec3.dot(coming, steep.normal);
      velocity = vec3.addScaled(velocity, steep.normal, Math.max(needed, 0));
    }
    return { velocity, grounded: false, swimming: false, thrown: this.#isThrown };
  }

  #swim(): Gait {
    const { settings, motion, stature } = this;
    const waters = watersOf(this.context);
    const [x, y, z] = vec3.add(this.feet, [0, stature.height / 2, 0]);
    // It asks as a floating thing does, so that it does not feel its own wake.
    Object.assign(waters.query, {
      x,
      y,
      z,
      floats: true,
      spreadXX: 0,
      spreadXZ: 0,
      spreadZZ: 0,
      depth: 0,
      body: this.id,
    });
    const { velocityX = 0, velocityZ = 0 } = waters.find() ? waters.found : {};
    const floating = (motion.submerged - floatingShare) * stature.height * bobbingRate;
    const stroke = settings.velocity[1] * settings.swimSpeed;
    const rising = stroke < 0 || (stroke > 0 && motion.submerged > floatingShare) ? stroke : floating;
    const wanted = vec3.add(this.#wish(), [velocityX, rising, velocityZ]);
    const velocity = vec3.lerp(motion.velocity, wanted, Math.min(swimmingRate * this.#dt, 1));
    if (this.#floor) velocity[1] = Math.max(velocity[1], Math.min(this.#floor.rise / this.#dt, climbingSpeed));
    return { velocity, grounded: false, swimming: true, thrown: false };
  }
}

function takeGait(context: Context<Component>, footing: Footing, id: number, motion: Body, gait: Gait): void {
  const { stance, grounded, swimming, thrown } = gait;
  const velocity = gait.velocity.map((part) => clamp(part, -fastest, fastest) + 0) as vec3.Vec3;
  const { numbers, offsets } = context.peek(body);
  numbers.set(velocity, context.write(body, id) + offsets.velocity);
  context.set(id, { character: { grounded, swimming, thrown, ground: stance?.solid.id ?? 0, pace: velocity } });
  if (!stance && !swimming) return;
  const mass = motion.mass ?? massProperties(context, id).mass;
  const weight = vec3.scale(context.gravity, mass * motion.gravityScale);
  addLoad(context, id, vec3.scale(weight, -1), [0, 0, 0]);
  if (!stance) return;
  const felt = footing.massOf(stance) > steadyRatio * mass ? -mass / context.dt : 0;
  footing.press(stance, vec3.addScaled(weight, vec3.subtract(velocity, motion.velocity), felt));
}

/** Sets each character's velocity for the coming step. */
export function walkCharacters(context: Context<Component>): void {
  if (context.peek(character).count === 0) return;
  const footing = new Footing(context);
  const solids = solidsOf(context);
  for (const id of context.query(character, body)) {
    const solid = solids.get(id);
    // One that is part of another body, as a driver may be, is carried.
    if (solid?.body !== id || !hasVolume(solid)) continue;
    const settings = context.view(id, character) as Character;
    const motion = context.view(id, body) as Body;
    const stature = statureOf(solid, settings.stepHeight);
    const { position, rotation } = solid.pose;
    footing.use(id, solid);
    const stride = new Stride(
      context,
      id,
      footing,
      settings,
      motion,
      stature,
      vec3.add(position, quat.rotate(rotation, stature.feet)),
    );
    takeGait(context, footing, id, motion, stride.gait());
  }
}
