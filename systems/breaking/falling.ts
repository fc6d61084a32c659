import { body } from '../../components/body.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { densitiesOf, swellOf } from './density.ts';
import type { Member } from './members.ts';
import { rubbleBody } from './split.ts';
import type { Island, Structure } from './structure.ts';
import { type Subject, subjectOf } from './subject.ts';
import { type Motion, motionOf, velocityAt, Wreck } from './wreck.ts';

export const wreckOf = (context: Context<Component>, { subject }: Member): Wreck =>
  new Wreck(context, subjectOf(context, subject.id) as Subject);

/** Spawns a body with no shape, at the centre of mass of the islands that will be its children. */
function spawnCarrier(context: Context<Component>, group: readonly Island[], motion: Motion): number {
  let [mass, volume, heaviest, source] = [0, 0, 0, 0];
  let moment: vec3.Vec3 = [0, 0, 0];
  for (const { member, pieces } of group) {
    const { subject } = member;
    const [[density], swell, before] = [densitiesOf(context, subject), swellOf(subject), mass];
    for (const piece of pieces) {
      const { center, volume: own } = subject.form.cutting.pieces[piece];
      volume += own * swell;
      mass += density * own * swell;
      moment = vec3.addScaled(moment, subject.toWorld(center), density * own * swell);
    }
    if (mass - before > heaviest) [heaviest, source] = [mass - before, subject.form.pieces.source || subject.id];
  }
  const position = vec3.scale(moment, 1 / mass);
  const [{ member, pieces }] = group;
  const { id, solid } = member.subject;
  const { gravityScale } = context.view(solid.body, body) ?? {};
  const { angularVelocity } = motion;
  return context.spawn(
    {
      transform: { position },
      body: { ...rubbleBody, gravityScale, velocity: velocityAt(motion, position), angularVelocity },
      fragment: { source: context.has(source) ? source : 0, volume },
    },
    { cause: [context.causeOf(id), context.tick, 'together', pieces[0]] },
  );
}

/** Sets some islands of a structure free. Those that are joined to each other become one body. */
export function letFall(context: Context<Component>, structure: Structure, islands: readonly Island[]): void {
  const motion = motionOf(context, structure.members[0].subject.solid.body);
  const wrecks = new Map(
    [...new Set(islands.map(({ member }) => member))].map((each) => [each, wreckOf(context, each)]),
  );
  for (const group of structure.groupsOf(islands)) {
    if (group.length === 1) continue;
    const carrier = spawnCarrier(context, group, motion);
    for (const { member, pieces } of group) wrecks.get(member)?.bodies.set(pieces[0], carrier);
  }
  const falling = new Set(islands);
  for (const [member, wreck] of wrecks) {
    wreck.motion = motion;
    wreck.commit({ by: 'load', cause: context.tick }, ([piece]) => !falling.has(structure.islandOf(member, piece)));
  }
}
