import { blastTarget } from '../../components/blast-target.ts';
import { breakable } from '../../components/breakable.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { boundsOverlap, sweptBounds } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import { hasVolume, type Solid } from '../../queries/solids/solid.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { push } from '../bodies/forces.ts';
import { subjectOf } from '../breaking/subject.ts';
import { motionOf, Wreck } from '../breaking/wreck.ts';
import type { Detonation } from '../explosion/detonation.ts';
import { Exposure, Load } from './exposure.ts';
import { shatter } from './shattering.ts';
import { Wave } from './wave.ts';

/** A charge breaches no material farther than this, in m/kg^⅓. */
const farthestBreach = 4;

const boxAround = (point: vec3.ReadonlyVec3, reach: number): number[] =>
  sweptBounds([...point, ...point], [0, 0, 0], reach);

/** The solids of an entity and of its descendants. */
function solidsUnder(context: Context<Component>, id: number): Solid[] {
  const own = solidsOf(context).get(id);
  return [...(own ? [own] : []), ...context.childrenOf(id).flatMap((child) => solidsUnder(context, child))];
}

/** By the id of each body, and of each fixed solid that asks. */
function loadsOf(context: Context<Component>, wave: Wave): Map<number, Load> {
  const exposure = new Exposure(wave);
  const box = boxAround(wave.origin, wave.range);
  const loads = new Map<number, Load>();
  const measure = (target: number, solid: Solid): void => {
    if (!solid.shape.collides || !hasVolume(solid) || !boundsOverlap(solid.bounds, 0, box)) return;
    const load = loads.get(target) ?? new Load();
    exposure.measure(solid, load);
    if (load.area > 0) loads.set(target, load);
  };
  for (const solid of solidsOf(context).partsWithin(box)) measure(solid.body, solid);
  for (const id of context.query(blastTarget))
    for (const solid of solidsUnder(context, id)) if (!solid.body) measure(id, solid);
  return loads;
}

function wrecksOf(context: Context<Component>, wave: Wave, { event }: Detonation): Wreck[] {
  const solids = solidsOf(context);
  const box = boxAround(event.position, wave.range + farthestBreach * wave.chargeScale);
  return context.query(breakable).flatMap((id) => {
    const solid = solids.get(id);
    const subject = solid && boundsOverlap(solid.bounds, 0, box) ? subjectOf(context, id) : undefined;
    if (!subject) return [];
    const wreck = new Wreck(context, subject);
    shatter(wave, event.position, wreck);
    // Its fragments are thrown by their own kicks, and not also by that of their body.
    if (wreck.failed.size) wreck.motion = motionOf(context, subject.solid.body);
    return [wreck];
  });
}

/** Does all that one explosion's blast does. */
export function strike(context: Context<Component>, detonation: Detonation): void {
  const { event, charge } = detonation;
  const wave = new Wave(context, detonation);
  const wrecks = wrecksOf(context, wave, detonation);
  for (const [target, { area, impulse, moment, weighted }] of loadsOf(context, wave)) {
    push(context, target, impulse, moment);
    const position = vec3.scale(weighted, 1 / area);
    context.emit({
      type: 'blast',
      key: `blast:${event.key}:${context.causeOf(target)}`,
      position,
      source: event.source,
      target,
      owner: charge.owner,
      impulse: vec3.length(impulse),
      direction: vec3.normalize(impulse),
      area,
      distance: vec3.distance(position, event.position),
    });
  }
  for (const wreck of wrecks) wreck.commit({ by: 'blast', cause: event.key });
}
