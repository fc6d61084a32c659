import { chargeScale } from '../../components/explosion/scaling.ts';
import { domeRadius, groundWindShare, type Hole, mostHoles, type Smoke, smoke } from '../../components/smoke.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { clamp, vec3 } from '../../engine/math/index.ts';
import { defineSystem } from '../../engine/system.ts';
import { isSettled, settleCloud } from '../effects/settle.ts';
import { detonations } from '../explosion/detonation.ts';

/** A hole that is yet to be given to a cloud. */
type Cut = Omit<Hole, 'age'>;

/** A round's hole has this radius in metres and this many of its calibres more, and lasts this many seconds. */
const [leastBore, boreCalibres, boreTime] = [0.3, 5, 1.6];
/** A blast of 1 kg clears this many metres round it, for this many seconds. */
const [clearedRadius, clearedTime] = [4, 5];
/** A cloud takes the holes within this many of its dome's radii, since it may have run along a corridor. */
const holeReach = 8;

export function settleSmoke(context: Context<Component>, id: number): void {
  const given = context.view(id, smoke) as Smoke;
  if (isSettled(given) && (given.origin || given.startTime > context.time)) return;
  const { position } = worldPose(context, id);
  const cloud = settleCloud(context, id, smoke.name, given, position);
  // A grenade with a fuse may yet move.
  context.set(id, { smoke: { ...cloud, origin: given.origin ?? (cloud.startTime > context.time ? null : position) } });
}

function distanceTo({ from, to }: Cut, point: vec3.ReadonlyVec3): number {
  const axis = vec3.subtract(to, from);
  const share = clamp(vec3.dot(vec3.subtract(point, from), axis) / (vec3.dot(axis, axis) || 1), 0, 1);
  return vec3.distance(vec3.addScaled(from, axis, share), point);
}

/** Gives each cloud the cuts that are near it, and drops its holes that have closed. */
function cut(context: Context<Component>, cuts: readonly Cut[]): void {
  for (const id of context.query(smoke)) {
    const { origin, drift, volume, startTime, holes = [] } = context.view(id, smoke) as Smoke;
    if (!origin) continue;
    const age = context.time - startTime;
    const places = [origin, vec3.addScaled(origin, drift, groundWindShare)];
    const added = cuts.filter((one) =>
      places.some((place) => distanceTo(one, place) < one.radius + holeReach * domeRadius(volume)),
    );
    const left = (hole: Hole): number => hole.age + hole.duration - age;
    if (added.length === 0 && holes.every((hole) => left(hole) > 0)) continue;
    const open = [...holes, ...added.map((one) => ({ ...one, age }))].filter((hole) => left(hole) > 0);
    context.set(id, { smoke: { holes: open.sort((a, b) => left(a) - left(b)).slice(-mostHoles) } });
  }
}

/** The stretch that a round has flown in one tick. */
export interface Stretch {
  readonly from: vec3.Vec3;
  readonly to: vec3.Vec3;
  readonly diameter: number;
}

export function boreHoles(context: Context<Component>, stretches: readonly Stretch[]): void {
  cut(
    context,
    stretches.map(({ from, to, diameter }) => ({
      ...{ from, to, duration: boreTime },
      radius: leastBore + boreCalibres * diameter,
    })),
  );
}

/** Starts the clouds whose fuses have run out, and lets blasts clear them. */
export const smoking = defineSystem<Component>({
  name: 'smoke',
  run(context) {
    if (context.peek(smoke).count === 0) return;
    for (const id of context.query(smoke)) settleSmoke(context, id);
    const blasts = detonations(context)
      .filter(({ charge }) => charge.force && charge.burst !== 'water')
      .map(({ event: { position }, charge }) => ({
        ...{ from: [...position] as vec3.Vec3, to: [...position] as vec3.Vec3, duration: clearedTime },
        radius: clearedRadius * chargeScale(charge),
      }));
    cut(context, blasts);
  },
});
