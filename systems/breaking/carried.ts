// Breakable solids on bodies. The parts of a body that are no longer joined go their own ways, and a body that comes to
// rest must bear its own weight on what it lies on.
import { type Body, body } from '../../components/body.ts';
import { breakable } from '../../components/breakable.ts';
import { ChangeTracker } from '../../engine/changes.ts';
import type { Component } from '../../engine/component.ts';
import type { Context, Reader } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { hasVolume, isFragment } from '../../queries/solids/solid.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { massProperties } from '../bodies/forces.ts';
import { letFall } from './falling.ts';
import { volumeOf } from './islands.ts';
import { type Member, Members } from './members.ts';
import { crackOverloaded, isCrackingTick } from './overload.ts';
import { maySag, restingFramework } from './resting.ts';
import { type Island, Structure } from './structure.ts';
import { subjectOf } from './subject.ts';
import { motionOf, velocityAt } from './wreck.ts';

/** `breakable.checked` ends so for a part whose body was asleep. */
const atRest = ' at rest';

/** A body that is no faster than this, in m/s and rad/s, when it is first seen has been put down to lie there. */
const stillSpeed = 0.5;

/** Finds the bodies that may be due for a check. It is a cache, so it may find more after a restore. */
export class Carried {
  readonly members: Members;
  /** Its caller removes them. */
  readonly suspects = new Set<number>();
  readonly #edits = new ChangeTracker([body]);
  readonly #sleepers = new Set<number>();

  constructor(private readonly reader: Reader<Component>) {
    this.members = new Members(reader, true);
  }

  refresh(): this {
    const { reader, members } = this;
    const solids = solidsOf(reader);
    for (const id of members.refresh().suspects) {
      const carrier = reader.has(id, breakable) && solids.get(id)?.body;
      if (carrier) this.suspects.add(carrier);
      else members.get(id);
    }
    members.suspects.clear();
    const bodies = reader.peek(body);
    for (const id of this.#edits.since(reader)) {
      const row = bodies.rowOf(id);
      const isAsleep = row >= 0 && bodies.numbers[row * bodies.stride + bodies.offsets.asleep] !== 0;
      if (this.#sleepers.delete(id) || isAsleep) this.suspects.add(id);
      if (isAsleep) this.#sleepers.add(id);
    }
    return this;
  }
}

export const createCarried = (reader: Reader<Component>): Carried => new Carried(reader);

const gravityOn = ({ gravity }: Context<Component>, { gravityScale }: Body): vec3.Vec3 =>
  vec3.scale(gravity, gravityScale);

/** A body of one solid cannot come apart, so it is checked only if it is new, or asleep and slender enough. */
function needsCheck(context: Context<Component>, id: number, settings: Body): boolean {
  const subject = subjectOf(context, id);
  if (!subject) return false;
  const { checked } = subject.settings;
  if (!checked && !isFragment(subject.solid)) return true;
  return settings.asleep ? maySag(context, subject, gravityOn(context, settings)) : checked.endsWith(atRest);
}

/** Lets a body fail by one step, and says whether it is now as it should be. */
function check(context: Context<Component>, members: Members, id: number): boolean {
  const solids = solidsOf(context).byBody.get(id) ?? [];
  if (!solids.some((solid) => context.has(solid.id, breakable))) return true;
  const settings = context.view(id, body) as Body;
  const { asleep, velocity, angularVelocity } = settings;
  if (solids.length === 1 && !needsCheck(context, solids[0].id, settings)) return true;
  members.refresh();
  const parts = solids.flatMap((solid) => members.get(solid.id) ?? []);
  const markOf = ({ signature }: Member): string => signature + (asleep ? atRest : '');
  const due = parts.filter((part) => part.subject.settings.checked !== markOf(part));
  if (due.length === 0) return true;
  const isPutDown =
    due.some(({ subject }) => !subject.settings.checked && !isFragment(subject.solid)) &&
    Math.max(vec3.length(velocity), vec3.length(angularVelocity)) < stillSpeed;
  if (partWays(context, new Structure(parts, members))) return false;
  if (asleep && !isPutDown && !isCrackingTick(context)) return false;
  const gravity = gravityOn(context, settings);
  const mayFail = (asleep || isPutDown) && (solids.length > 1 || maySag(context, due[0].subject, gravity));
  const structure = mayFail ? new Structure([due[0]], members) : undefined;
  const framework =
    structure &&
    restingFramework(
      context,
      structure,
      structure.ranked((part) => due.includes(part)),
      gravity,
    );
  if (framework && crackOverloaded(context, framework)) return false;
  const done = (framework ?? structure)?.members ?? due;
  for (const part of done) context.set(part.subject.id, { breakable: { checked: markOf(part) } });
  return due.every((part) => done.includes(part));
}

/** A sudden change of velocity strains a structure as an acceleration of this many times it does: the rad/s of a floor's vibration. */
const ringing = 150;

/** m/s. A single fragment has been through a break already, and a lesser jolt is taken to do it no more harm. */
const rubbleJolt = 4;

/** Cracks what cannot bear a body's own momentum, when it has lost a velocity in a blow to its solid `struck`. */
export function jolt(context: Context<Component>, id: number, struck: number, lost: vec3.ReadonlyVec3): void {
  const solids = solidsOf(context).byBody.get(id) ?? [];
  if (solids.length === 1 && isFragment(solids[0]) && vec3.length(lost) < rubbleJolt) return;
  const start = [struck, ...solids.map((solid) => solid.id)].find((part) => subjectOf(context, part));
  const subject = subjectOf(context, start ?? 0);
  const pull = vec3.scale(lost, ringing);
  if (!subject || (solids.length === 1 && !maySag(context, subject, pull))) return;
  const members = context.cached(createCarried).members.refresh();
  const structure = new Structure([members.get(subject.id) as Member], members);
  const largestFirst = structure.members.toSorted((a, b) => b.subject.form.bulk.volume - a.subject.form.bulk.volume);
  const framework = restingFramework(context, structure, largestFirst, pull);
  if (framework) crackOverloaded(context, framework, 'blow');
}

export function checkBodies(context: Context<Component>): void {
  const { members, suspects } = context.cached(createCarried).refresh();
  for (const id of [...suspects].sort((a, b) => a - b)) if (check(context, members, id)) suspects.delete(id);
}

const bulkOf = (group: readonly Island[]): number =>
  group.reduce((sum, { member, pieces }) => sum + volumeOf(member.subject, pieces), 0);

/** What is joined to a part that cannot break stays with the body. If it has none, its largest group does. */
function looseIn(context: Context<Component>, structure: Structure, id: number): Island[] {
  const standing = structure.standing();
  const parts = solidsOf(context).byBody.get(id) ?? [];
  if (parts.every((part) => context.has(part.id, breakable) || !hasVolume(part))) {
    const largest = structure.groupsOf(structure.islands).reduce((a, b) => (bulkOf(b) > bulkOf(a) ? b : a));
    for (const island of largest) standing.add(island);
  }
  return structure.islands.filter((island) => !standing.has(island));
}

/** Sets free what is no longer joined to a body, and says whether anything changed. A part that never was is `held` instead. */
function partWays(context: Context<Component>, structure: Structure): boolean {
  const id = structure.members[0].subject.solid.body;
  const loose = looseIn(context, structure, id);
  const isLoose = (member: Member): boolean => loose.some((island) => island.member === member);
  const fresh = structure.members.filter(({ subject }) => subject.settings.held === undefined);
  for (const member of fresh) context.set(member.subject.id, { breakable: { held: isLoose(member) } });
  if (loose.length === 0 || fresh.some(isLoose)) return loose.length > 0;
  const motion = motionOf(context, id);
  letFall(context, structure, loose);
  for (const part of solidsOf(context).byBody.get(id) ?? [])
    if (part.id !== id && isFragment(part) && !hasVolume(part)) context.remove(part.id);
  // Its velocity is that of its centre of mass, which has moved.
  context.set(id, { body: { velocity: velocityAt(motion, massProperties(context, id).center) } });
  return true;
}
