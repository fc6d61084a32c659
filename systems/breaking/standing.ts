import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { halfExtentsOf } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import { watersOf } from '../../queries/water/waters.ts';
import { letFall } from './falling.ts';
import { Framework } from './framework.ts';
import { createMembers, type Member } from './members.ts';
import { crackOverloaded, isCrackingTick } from './overload.ts';
import { Structure } from './structure.ts';
import type { Subject } from './subject.ts';
import { WaterBeside } from './water-load.ts';

const densityOf = ({ solid, substance }: Subject): number => solid.shape.density ?? substance.density;

/** Sets free what nothing holds up, and says whether there was any. A solid that has never had support is `held` instead. */
function dropUnsupported(context: Context<Component>, structure: Structure): boolean {
  const standing = structure.standing();
  const loose = structure.islands.filter((island) => !standing.has(island));
  const falling = new Set(loose.map(({ member }) => member));
  const fresh = structure.members.filter(({ subject }) => subject.settings.held === undefined);
  for (const member of fresh) context.set(member.subject.id, { breakable: { held: falling.has(member) } });
  if (fresh.some((member) => falling.has(member))) return true;
  if (falling.size) letFall(context, structure, loose);
  return falling.size > 0;
}

function loadedFramework(context: Context<Component>, structure: Structure): Framework {
  const ranked = structure.ranked(({ signature, subject }) => signature !== subject.settings.checked);
  const framework = new Framework(structure, ranked, context.gravity, densityOf);
  const waters = watersOf(context);
  for (const member of framework.members)
    for (const { piece, point, force } of new WaterBeside(waters, member.subject).thrusts(vec3.length(context.gravity)))
      framework.load(member, piece, point, force);
  return framework;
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
  const stress = densityOf(member.subject) * vec3.length(context.gravity) * height;
  return area * height > 0.99 * form.bulk.volume && stress < substance.compression * settings.strength;
}

function check(context: Context<Component>, structure: Structure): void {
  const isNew = structure.members.some(({ subject }) => subject.settings.held === undefined);
  if (dropUnsupported(context, structure)) return;
  if (!isNew && !isCrackingTick(context)) return;
  const framework = standsPlainly(context, structure) ? undefined : loadedFramework(context, structure);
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
      const structure = new Structure([members.get(id) as Member], members);
      for (const { subject } of structure.members) done.add(subject.id);
      check(context, structure);
    }
    members.refresh().suspects.add(id);
  }
}
