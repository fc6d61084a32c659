import { breakable } from '../../components/breakable.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { watersOf } from '../../queries/water/waters.ts';
import { isSound } from './islands.ts';
import { createMembers } from './members.ts';
import { type Subject, subjectOf } from './subject.ts';
import { WaterBeside } from './water-load.ts';
import { Wreck } from './wreck.ts';

/** Seconds between looks at the water round one solid. */
const interval = 0.5;

/** A structure is checked again when the thrust on a solid has grown by this factor. */
const growth = 1.1;

/** The damage of a cracked piece doubles in a second under a dynamic pressure of this share of its strength in tension. */
const scouringShare = 1 / 400;

/** Water gets no hold on a piece with less damage than this. */
const leastScoured = 0.25;

/** Water tears at the damaged pieces on the edge of a break. Sound ones it leaves, so a breach widens only so far. */
function scour(context: Context<Component>, subject: Subject, water: WaterBeside): void {
  const { form, substance, settings } = subject;
  const here = new Set(form.kept);
  const wreck = new Wreck(context, subject);
  const exposed = [...subject.damage].filter(
    ([piece, damage]) =>
      damage >= leastScoured &&
      here.has(piece) &&
      form.cutting.pieces[piece].bonds.some(
        (bond) => !here.has(bond.first) || !here.has(bond.second) || !isSound(subject, bond),
      ),
  );
  for (const [piece, damage] of exposed) {
    const rate = water.rushAt(piece) / (scouringShare * substance.tension * settings.strength);
    if (rate > 0.05) wreck.raise(piece, damage * (1 + rate * interval * Math.min(damage, 1)));
  }
  wreck.commit({ by: 'load', cause: [context.tick, 'scour'] });
}

/** Lets water wear at the fixed breakable solids whose turn it is, and has those that it presses harder checked again. */
export function feelWater(context: Context<Component>): void {
  const waters = watersOf(context);
  if (waters.surfaces.length === 0) return;
  const turns = Math.max(Math.round(interval / context.dt), 1);
  const due = context
    .peek(breakable)
    .members()
    .ids.filter((id) => (id + context.tick) % turns === 0);
  for (const id of due) {
    const member = context.cached(createMembers).refresh().get(id);
    const water = member && new WaterBeside(waters, member.subject);
    if (!water?.mayBeWet) continue;
    const subject = subjectOf(context, id) as Subject;
    const thrusts = water.thrusts(vec3.length(context.gravity));
    const thrust = vec3.length(thrusts.reduce((sum, { force }) => vec3.add(sum, force), [0, 0, 0] as vec3.Vec3));
    if (thrust > growth * subject.settings.borne + 1) context.set(id, { breakable: { borne: thrust, checked: 'wet' } });
    if (subject.damage.size) scour(context, subject, water);
  }
}
