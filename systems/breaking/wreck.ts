import { type Body, body } from '../../components/body.ts';
import type { BuiltInEvents } from '../../components/events.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { cracked, shattered } from '../../queries/breakable/bonds.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { massProperties } from '../bodies/forces.ts';
import { islandsOf, largestOf } from './islands.ts';
import { neighboursOf, seatsOf } from './seats.ts';
import { split } from './split.ts';
import type { Subject } from './subject.ts';

/** Less damage than this does no harm, however often it comes. */
export const leastDamage = 0.1;

/** Who or what broke something. The `cause` is plain data, from which the causes of its fragments follow. */
export interface Culprit {
  readonly by: NonNullable<BuiltInEvents['break']['by']>;
  readonly cause: unknown;
}

/** How the points of a solid move. */
export interface Motion {
  readonly center: vec3.Vec3;
  readonly velocity: vec3.ReadonlyVec3;
  readonly angularVelocity: vec3.ReadonlyVec3;
}

export function motionOf(context: Context<Component>, id: number): Motion {
  if (!id) return { center: [0, 0, 0], velocity: [0, 0, 0], angularVelocity: [0, 0, 0] };
  const { velocity, angularVelocity } = context.view(id, body) as Body;
  return { center: massProperties(context, id).center, velocity, angularVelocity };
}

export const velocityAt = ({ center, velocity, angularVelocity }: Motion, point: vec3.ReadonlyVec3): vec3.Vec3 =>
  vec3.add(velocity, vec3.cross(angularVelocity, vec3.subtract(point, center)));

/** The harm that comes to one solid from one cause. Nothing changes in the world until `commit`. */
export class Wreck {
  /** What each piece would add to its velocity in the world if it were free. */
  readonly kicks = new Map<number, vec3.Vec3>();
  /** The pieces whose damage has passed a bond's strength. */
  readonly failed = new Set<number>();
  /** For an island that leaves together with others, by its first piece: the body that they all join. */
  readonly bodies = new Map<number, number>();
  /** That which its fragments start with. By default it is its body's. */
  motion: Motion | undefined;
  #isHarmed = false;

  constructor(
    private readonly context: Context<Component>,
    readonly subject: Subject,
  ) {}

  /** Adds damage that has yet to be divided by the solid's `strength`. */
  harm(piece: number, amount: number): void {
    const felt = amount / this.subject.settings.strength;
    if (felt >= leastDamage) this.raise(piece, this.subject.damageOf(piece) + felt);
  }

  /** Makes a piece's damage at least this. */
  raise(piece: number, damage: number): void {
    const before = this.subject.damageOf(piece);
    const after = Math.min(damage, shattered);
    if (after <= before) return;
    this.subject.damage.set(piece, after);
    this.#isHarmed = true;
    if ((before < cracked && after >= cracked) || after === shattered) this.failed.add(piece);
  }

  /** Spends joules on cracks round a point in the world. They reach as many of the nearest pieces as they can pay for. */
  strike(point: vec3.ReadonlyVec3, energy: number): void {
    const { form, substance, settings } = this.subject;
    const { pieces } = form.cutting;
    const volume = energy / substance.toughness;
    const farthest = volume / (leastDamage * settings.strength);
    const usual = form.bulk.volume / form.kept.length;
    if (farthest < usual) return;
    const place = this.subject.fromWorld(point);
    const nearestFirst = form.kept
      .map((piece) => ({ piece, distance: vec3.distance(pieces[piece].center, place) }))
      .sort((a, b) => a.distance - b.distance);
    let reached = 0;
    for (const { piece } of nearestFirst) {
      reached += pieces[piece].volume;
      if (reached > farthest) return;
      // It takes far more to shatter a chunk than to crack it off.
      const share = volume / Math.max(reached, usual);
      this.harm(piece, share > 1 ? Math.sqrt(share) : share);
    }
  }

  /** Keeps the damage, and sets free what nothing holds now, or what `stays` does not keep. Says whether any was. */
  commit(culprit: Culprit, stays?: (island: readonly number[]) => boolean): boolean {
    const { context, subject } = this;
    const islands = this.failed.size || stays ? islandsOf(subject) : [];
    const loose = islands.length ? this.#looseAmong(islands, stays) : [];
    if (loose.length) split(context, this, loose, culprit);
    else if (this.#isHarmed) context.set(subject.id, { breakable: { damage: this.damageOf(subject.form.kept) } });
    return loose.length > 0;
  }

  /** As `breakable.damage` has it. */
  damageOf(pieces: readonly number[]): number[] | null {
    const { damage } = this.subject;
    const pairs = pieces.flatMap((piece) => (damage.has(piece) ? [piece, damage.get(piece) as number] : []));
    return pairs.length ? pairs : null;
  }

  #looseAmong(islands: readonly number[][], stays?: (island: readonly number[]) => boolean): number[][] {
    if (stays) return islands.filter((island) => !stays(island));
    const { subject } = this;
    const { solid, settings } = subject;
    const seats = seatsOf(subject, neighboursOf(solidsOf(this.context), solid));
    const seated = new Set(seats.map(({ piece }) => piece));
    const loose = islands.filter((island) => !island.some((piece) => seated.has(piece)));
    const keepsLargest = loose.length === islands.length && (solid.body || settings.held);
    const largest = keepsLargest ? largestOf(subject, islands) : undefined;
    // A body stays as its largest part. A solid that is held does so unless that is no more than cracked pieces.
    const isKept = solid.body || largest?.some((piece) => subject.damageOf(piece) < cracked);
    return loose.filter((island) => !(isKept && island === largest));
  }
}
