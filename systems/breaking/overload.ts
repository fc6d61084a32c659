import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { cracked } from '../../queries/breakable/bonds.ts';
import { wreckOf } from './falling.ts';
import type { Framework } from './framework.ts';
import type { Member } from './members.ts';
import { stressesIn } from './stress.ts';
import type { Wreck } from './wreck.ts';

/** The sections that fail at once are those within this share of the worst, since that one may relieve the rest. A blow is too quick for that. */
const failingTogether = 0.8;

/** A section that has this many times what it can bear fails whatever the others do. */
const hopeless = 8;

/** Seconds between one round of cracks in a structure and the next. */
const crackingTime = 0.05;

export const isCrackingTick = ({ tick, dt }: Context<Component>): boolean =>
  tick % Math.max(Math.round(crackingTime / dt), 1) === 0;

/** Cracks the sections that cannot bear their load, and says whether there were any. */
export function crackOverloaded(
  context: Context<Component>,
  framework: Framework,
  by: 'load' | 'blow' = 'load',
): boolean {
  const { nodes, sections } = framework;
  const close = new Set(framework.members);
  // The rough part of the model is good enough only for a blow.
  const counts = (index: number): boolean =>
    by === 'blow' || sections[index].weaknesses.every(({ member }) => close.has(member));
  const stresses = stressesIn(nodes, sections).map((stress, index) => (counts(index) ? stress : 0));
  const worst = stresses.reduce((most, stress) => Math.max(most, stress), 0);
  if (worst <= 1) return false;
  const limit = by === 'blow' ? 1 : Math.min(Math.max(failingTogether * worst, 1), hopeless);
  const wrecks = new Map<Member, Wreck>();
  for (const { weaknesses } of sections.filter((_, index) => stresses[index] >= limit)) {
    for (const { member, piece } of weaknesses) {
      const wreck = wrecks.get(member) ?? wreckOf(context, member);
      wreck.raise(piece, cracked);
      wrecks.set(member, wreck);
    }
  }
  for (const wreck of wrecks.values()) wreck.commit({ by, cause: [context.tick, 'stress'] });
  return [...wrecks.values()].some(({ failed }) => failed.size > 0);
}
