import { type Body, body } from '../../components/body.ts';
import { fragment, mark } from '../../components/breakable.ts';
import { material } from '../../components/material.ts';
import { type Shape, shape } from '../../components/shape/shape.ts';
import { pointToLocal, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { clamp, vec3 } from '../../engine/math/index.ts';
import { hasWeight } from '../../queries/solids/solid.ts';
import { bequeathFuel } from '../burning/fragments.ts';
import { densitiesOf, swellOf } from './density.ts';
import { raiseDust } from './dust.ts';
import { volumeOf } from './islands.ts';
import type { Subject } from './subject.ts';
import { type Culprit, motionOf, velocityAt, type Wreck } from './wreck.ts';

/** Broken faces are rough, and a heap of them soon stops rolling. */
export const rubbleBody = { friction: 0.8, linearDamping: 0.02, angularDamping: 0.6 };

/** The most that a blast gives a fragment, in m/s and in rad/s. */
const [fastestThrow, fastestTumble] = [150, 20];

const limited = (vector: vec3.ReadonlyVec3, most: number): vec3.Vec3 =>
  vec3.scale(vector, Math.min(most / vec3.length(vector), 1));

/** The middle of some pieces, and the velocities that their kicks give them as one. */
function flightOf({ subject, kicks }: Wreck, island: readonly number[]) {
  const { pieces } = subject.form.cutting;
  const volume = volumeOf(subject, island);
  let [origin, velocity, moment]: vec3.Vec3[] = [
    [0, 0, 0],
    [0, 0, 0],
    [0, 0, 0],
  ];
  let inertia = 0;
  for (const piece of island) origin = vec3.addScaled(origin, pieces[piece].center, pieces[piece].volume / volume);
  for (const piece of island) {
    const { center, spread, volume: own } = pieces[piece];
    const kick = kicks.get(piece) ?? [0, 0, 0];
    const arm = subject.directionToWorld(vec3.subtract(center, origin));
    velocity = vec3.addScaled(velocity, kick, own / volume);
    moment = vec3.addScaled(moment, vec3.cross(arm, kick), own);
    inertia += (2 / 3) * (spread[0] + spread[1] + spread[2] + own * vec3.dot(arm, arm));
  }
  // No piece is struck quite at its middle, so each also tumbles about an axis that follows from its shape.
  const { corners, center } = pieces[island[0]];
  const lever = subject.directionToWorld(vec3.subtract(corners[0], center));
  moment = vec3.addScaled(moment, vec3.cross(lever, velocity), pieces[island[0]].volume / 5);
  const spin = limited(vec3.scale(moment, 1 / inertia), fastestTumble);
  return { volume, origin, velocity: limited(velocity, fastestThrow), spin };
}

/** Gives each mark on a solid to the fragment that it is on. */
function moveMarks(context: Context<Component>, subject: Subject, heirs: ReadonlyMap<number, number>): void {
  for (const id of context.childrenOf(subject.id)) {
    if (!context.has(id, mark)) continue;
    const { position } = worldPose(context, id);
    const heir = heirs.get(subject.form.pieceAt(subject.fromWorld(position), 1e-3));
    if (heir)
      context.set(id, { parent: heir, transform: { position: pointToLocal(worldPose(context, heir), position) } });
  }
}

/** Makes a body of each loose island of a solid, unless the wreck names one for it, and leaves the solid with the rest. */
export function split(
  context: Context<Component>,
  wreck: Wreck,
  loose: readonly number[][],
  { by, cause }: Culprit,
): void {
  const { subject } = wreck;
  const { id, solid, form, settings } = subject;
  const { rotation, scale } = solid.pose;
  const [density, ownDensity] = densitiesOf(context, subject);
  const swell = swellOf(subject);
  const motion = wreck.motion ?? motionOf(context, solid.body);
  const source = form.pieces.source || id;
  const carrier = context.view(solid.body, body) as Partial<Body> | undefined;
  const whole = context.get(id, shape) as unknown as Shape;
  const look = context.get(id, material);
  const lineage = [context.causeOf(id), cause];
  const heirs = new Map<number, number>();
  let [mass, place]: [number, vec3.Vec3] = [0, [0, 0, 0]];
  const bodies = loose.map((kept) => {
    const { volume, origin, velocity, spin } = flightOf(wreck, kept);
    const position = subject.toWorld(origin);
    const { material: substance, strength, pieceSize, seed } = settings;
    const pieces = { ...form.pieces, origin, source, kept };
    const breakable = { material: substance, strength, pieceSize, seed, damage: wreck.damageOf(kept) ?? undefined };
    const parent = wreck.bodies.get(kept[0]);
    const entity = parent
      ? {
          parent,
          transform: { position: pointToLocal(worldPose(context, parent), position), rotation, scale },
          shape: { ...whole, density: clamp(density, 1e-3, 1e6), pieces },
          breakable: { ...breakable, held: false },
        }
      : {
          transform: { position, rotation, scale },
          shape: { ...whole, density: undefined, pieces },
          body: {
            ...rubbleBody,
            density: clamp(density, 1e-3, 1e6),
            gravityScale: carrier?.gravityScale,
            velocity: limited(vec3.add(velocityAt(motion, position), velocity), 1e4),
            angularVelocity: limited(vec3.add(motion.angularVelocity, spin), 2 * fastestTumble),
          },
          fragment: { source: context.has(source) ? source : 0, volume: volume * swell },
          breakable: kept.length > 1 ? breakable : undefined,
        };
    const fuel = bequeathFuel(context, id, volume / form.bulk.volume);
    const heir = context.spawn({ ...entity, material: look, flammable: fuel }, { cause: [...lineage, kept[0]] });
    for (const piece of kept) heirs.set(piece, heir);
    mass += density * volume * swell;
    place = vec3.addScaled(place, position, density * volume * swell);
    return parent ?? heir;
  });
  moveMarks(context, subject, heirs);
  raiseDust(context, wreck, heirs, lineage);
  const kept = form.kept.filter((piece) => !heirs.has(piece));
  context.set(id, {
    shape: { density: ownDensity, pieces: { ...form.pieces, source, kept } },
    breakable: { damage: wreck.damageOf(kept) },
  });
  const volume = context.view(solid.body, fragment)?.volume;
  if (volume) context.set(solid.body, { fragment: { volume: Math.max(volume - mass / density, 0) } });
  if (carrier?.mass && hasWeight(solid))
    context.set(solid.body, { body: { mass: Math.max(carrier.mass - mass, 1e-6) } });
  context.emit({
    type: 'break',
    position: vec3.scale(place, 1 / mass),
    source: id,
    target: source,
    force: 0,
    by,
    mass,
    fragments: [...new Set(bodies)],
  });
}
