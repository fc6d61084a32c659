import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { halfExtentsOf } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import { cracked } from '../../queries/breakable/bonds.ts';
import { watersOf } from '../../queries/water/waters.ts';
import { Framework } from './framework.ts';
import { createMembers, type Member } from './members.ts';
import { stressesIn } from './stress.ts';
import { Structure } from './structure.ts';
import { type Subject, subjectOf } from './subject.ts';
import { WaterBeside } from './water-load.ts';
import { Wreck } from './wreck.ts';

/** The sections that fail at once are those within this share of the worst, since that one may relieve the rest. */
const failingTogether = 0.8;

/** A section that has this many times what it can bear fails whatever the others do. */
const hopeless = 8;

/** Seconds between one round of cracks in a structure and the next. */
const crackingTime = 0.05;

const wreckOf = (context: Context<Component>, { subject }: Member): Wreck =>
  new Wreck(context, subjectOf(context, subject.id) as Subject);

/** Sets free what nothing holds up, and says whether there was any. A solid that has never had support is `held` instead. */
function dropUnsupported(context: Context<Component>, structure: Structure): boolean {
  const standing = structure.standing();
  const falling = new Set(structure.islands.filter((island) => !standing.has(island)).map(({ member }) => member));
  const fresh = structure.members.filter(({ subject }) => subject.settings.held === undefined);
  for (const member of fresh) context.set(member.subject.id, { breakable: { held: falling.has(member) } });
  if (fresh.some((member) => falling.has(member))) return true;
  const wrecks = [...falling].map((member) => [member, wreckOf(context, member)] as const);
  for (const [member, wreck] of wrecks)
    wreck.commit({ by: 'load', cause: context.tick }, ([piece]) => standing.has(structure.islandOf(member, piece)));
  return falling.size > 0;
}

/** Cracks the sections that cannot bear their load, and says whether there were any. */
function crackOverloaded(context: Context<Component>, framework: Framework): boolean {
  const waters = watersOf(context);
  for (const member of framework.members)
    for (const { piece, point, force } of new WaterBeside(waters, member.subject).thrusts(vec3.length(context.gravity)))
      framework.load(member, piece, point, force);
  const { nodes, sections } = framework;
  const stresses = stressesIn(nodes, sections);
  const worst = stresses.reduce((most, stress) => Math.max(most, stress), 0);
  if (worst <= 1) return false;
  const limit = Math.min(Math.max(failingTogether * worst, 1), hopeless);
  const wrecks = new Map<Member, Wreck>();
  for (const { weaknesses } of sections.filter((_, index) => stresses[index] >= limit)) {
    for (const { member, piece } of weaknesses) {
      const wreck = wrecks.get(member) ?? wreckOf(context, member);
      wreck.raise(piece, cracked);
      wrecks.set(member, wreck);
    }
  }
  for (const wreck of wrecks.values()) wreck.commit({ by: 'load', cause: context.tick });
  return [...wrecks.values()].some(({ failed }) => failed.size > 0);
}

/** Whether it is one dry, sound box that stands on the whole of its foot. Its only stress is then that of its own weight. */
function standsPlainly(context: Context<Component>, { members: [member, other], ties }: Structure): boolean {
  const { solid, substance, settings, form, damage } = member.subject;
  if (other || damage.size || !solid.kind.fillsBounds || new WaterBeside(watersOf(context), member.subject).mayBeWet)
    return false;
  const down = vec3.normalize(context.gravity);
  const foot =
    ties.get(member)?.filter(({ seat }) => vec3.dot(member.subject.directionToWorld(seat.normal), down) > 0.9999) ?? [];
  const area = foot.reduce((sum, { seat }) => sum + seat.area, 0);
  const height = foot.length ? 2 * Math.abs(vec3.dot(halfExtentsOf(form.bounds), foot[0].seat.normal)) : 0;
  const stress = (solid.shape.density ?? substance.density) * vec3.length(context.gravity) * height;
  return area * height > 0.99 * form.bulk.volume && stress < substance.compression * settings.strength;
}

function check(context: Context<Component>, structure: Structure): void {
  const isNew = structure.members.some(({ subject }) => subject.settings.held === undefined);
  if (dropUnsupported(context, structure)) return;
  if (!isNew && context.tick % Math.max(Math.round(crackingTime / context.dt), 1)) return;
  const framework = standsPlainly(context, structure) ? undefined : new Framework(structure, context.gravity);
  if (framework && crackOverloaded(context, framework)) return;
  for (const { subject, signature } of (framework ?? structure).members)
    context.set(subject.id, { breakable: { checked: signature } });
}

/** Lets each structure that has changed, or has a new load, fail by one step. A collapse so spreads over some ticks. */
export function checkStructures(context: Context<Component>): void {
  const members = context.cached(createMembers).refresh();
  const isDue = (id: number): boolean => {
    const member = members.get(id);
    return member !== undefined && member.signature !== member.subject.settings.checked;
  };
  const due = [...members.suspects].filter(isDue).sort((a, b) => a - b);
  members.suspects.clear();
  const done = new Set<number>();
  for (const id of due) {
    if (!done.has(id) && isDue(id)) {
      const structure = new Structure(members.get(id) as Member, members);
      for (const { subject } of structure.members) done.add(subject.id);
      check(context, structure);
    }
    members.refresh().suspects.add(id);
  }
}
