import { type Body, body } from '../../components/body.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Blow } from '../bodies/blow.ts';
import { jolt } from './carried.ts';
import { subjectOf } from './subject.ts';
import { Wreck } from './wreck.ts';

/** The share of a blow's energy that goes into cracks in each solid. */
const crackingShare = 0.15;

/** The solver stops a body before it knows that something will give way. If it does, the body gets back this share of the change. */
const restoredShare = 0.8;

/** m/s. A body that loses less in a blow is not shaken by it. */
const leastJolt = 0.3;

/** Damages what was struck in this tick's step. */
export function takeBlows(context: Context<Component>, blows: readonly Blow[]): void {
  const wrecks = new Map<number, Wreck | undefined>();
  const yielded = blows.filter(({ collisions }) => {
    let givesWay = false;
    for (const { solids, position, energy } of collisions) {
      for (const id of solids) {
        const subject = wrecks.has(id) ? undefined : subjectOf(context, id);
        const wreck = wrecks.get(id) ?? (subject && new Wreck(context, subject));
        wrecks.set(id, wreck);
        const failures = wreck?.failed.size ?? 0;
        wreck?.strike(position, crackingShare * energy);
        givesWay ||= (wreck?.failed.size ?? 0) > failures;
      }
    }
    return givesWay;
  });
  for (const blow of yielded) {
    const now = context.view(blow.body, body) as Body;
    const velocity = vec3.lerp(now.velocity, blow.velocity, restoredShare);
    const angularVelocity = vec3.lerp(now.angularVelocity, blow.angularVelocity, restoredShare);
    context.set(blow.body, { body: { velocity, angularVelocity } });
  }
  const jolts = blows.flatMap(({ body: id, velocity, collisions }) => {
    const lost = vec3.subtract(velocity, (context.view(id, body) as Body).velocity);
    return vec3.length(lost) > leastJolt ? [{ id, struck: collisions[0].solids[0], lost }] : [];
  });
  for (const wreck of wrecks.values()) wreck?.commit({ by: 'blow', cause: context.tick });
  for (const { id, struck, lost } of jolts) jolt(context, id, struck, lost);
}
