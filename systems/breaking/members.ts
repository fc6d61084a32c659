import { breakable } from '../../components/breakable.ts';
import { shape } from '../../components/shape/shape.ts';
import { ChangeTracker } from '../../engine/changes.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { sweptBounds } from '../../engine/geometry/bounds.ts';
import { hashOf } from '../../engine/hash.ts';
import { IdIndex } from '../../engine/id-index.ts';
import { vec3 } from '../../engine/math/index.ts';
import { cracked, shattered } from '../../queries/breakable/bonds.ts';
import { boundsToLocal, cellsUnder } from '../../queries/solids/convexes.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { cratersIn, TerrainForm } from '../../queries/solids/terrain-form.ts';
import { islandsOf } from './islands.ts';
import { joiningGap, neighboursOf, type Seat, seatsOf } from './seats.ts';
import { createWholes, type Subject, subjectOf } from './subject.ts';

/** A breakable solid, and what it is joined to. */
export class Member {
  #ties: readonly { seat: Seat; piece: number }[] | undefined;
  #islands: readonly number[][] | undefined;

  constructor(
    readonly subject: Subject,
    readonly neighbours: readonly Solid[],
    /** Stands for all that its seats and its islands follow from. */
    readonly signature: string,
  ) {}

  /** The seats at which neither side has cracked, each with the piece that it meets if that is of another member. */
  tiesAmong(all: Members): readonly { seat: Seat; piece: number }[] {
    const { subject } = this;
    this.#ties ??= seatsOf(subject, this.neighbours).flatMap((seat) => {
      const other = all.get(seat.other)?.subject;
      if (!other) return [{ seat, piece: -1 }];
      const beyond = subject.toFrame(vec3.addScaled(seat.center, seat.normal, joiningGap / 2));
      const piece = other.form.pieceAt(other.fromFrame(beyond), 1.5 * joiningGap);
      return piece >= 0 && other.damageOf(piece) < cracked ? [{ seat, piece }] : [];
    });
    return this.#ties;
  }

  /** Takes over what an earlier member with the same signature has worked out. */
  inherit(earlier: Member): void {
    this.#ties = earlier.#ties;
    this.#islands = earlier.#islands;
  }

  get islands(): readonly number[][] {
    this.#islands ??= islandsOf(this.subject);
    return this.#islands;
  }
}

/** Stands for all of a solid that bears on what it is joined to. */
function aspectOf(reader: Reader<Component>, { id, body, formKey, fit, shape: own }: Solid): string {
  const { damage = [], checked: _checked, borne: _borne, held, ...rest } = reader.view(id, breakable) ?? {};
  const failed = damage.flatMap((value, at) =>
    at % 2 && value >= cracked ? [damage[at - 1], value >= shattered] : [],
  );
  return hashOf([id, body, formKey, fit.position, fit.rotation, fit.scale, own.density, rest, failed, held === true]);
}

/** The craters of a fixed terrain under a solid. */
function cratersUnder({ presentBounds }: Solid, { form, body, pose }: Solid): unknown {
  if (body || !(form instanceof TerrainForm)) return undefined;
  const [[left, right], [top, bottom]] = cellsUnder(form, boundsToLocal(pose, presentBounds));
  return cratersIn(form.terrain, { row: top, column: left, rows: bottom - top + 1, columns: right - left + 1 });
}

/**
 * The breakable solids that are fixed, or else those on bodies. It is a cache: it suspects more after a restore than after
 * a straight run, so a member is checked only if its signature is not that in its `breakable.checked`.
 */
export class Members {
  /** Those whose signatures may have changed. Its caller removes them. */
  readonly suspects = new Set<number>();
  readonly #members = new Map<number, Member>();
  readonly #stale = new Set<number>();
  /** For each solid, the members that have it as a neighbour. */
  readonly #dependants = new IdIndex();
  readonly #aspects = new Map<number, string>();
  readonly #edits = new ChangeTracker([breakable]);
  #seen: object | undefined;

  constructor(
    private readonly reader: Reader<Component>,
    private readonly areCarried: boolean,
  ) {}

  /** Call it again after anything has changed. */
  refresh(): this {
    const { reader } = this;
    const solids = solidsOf(reader);
    const moved = this.#seen && solids.layoutChanges.since(this.#seen);
    this.#seen = solids.layoutChanges.position();
    if (!moved) this.#aspects.clear();
    const replaced = new Set(moved ?? [...this.#members.keys(), ...reader.query(breakable)]);
    for (const id of new Set([...this.#edits.since(reader), ...replaced])) {
      const [solid, aspect] = [solids.get(id), this.#aspects.get(id)];
      this.#aspects.delete(id);
      const isOurs = solid && Boolean(solid.body) === this.areCarried;
      if (!reader.has(id, breakable) || reader.view(id, shape)?.pieces) reader.cached(createWholes).forget(id);
      if (this.#members.has(id) || (isOurs && reader.has(id, breakable))) this.#suspect(id);
      if (aspect && solid && !replaced.has(id) && this.#aspectOf(solid) === aspect) continue;
      for (const other of this.#dependants.get(id)) this.#suspect(other);
      if (!isOurs || !moved) continue;
      const near =
        solids.byBody.get(solid.body) ??
        solids.fixedWithin(sweptBounds(solid.presentBounds, [0, 0, 0], 2 * joiningGap));
      for (const other of near) if (reader.has(other.id, breakable)) this.#suspect(other.id);
    }
    return this;
  }

  /** Lets go of the last members, in a world that has no more. */
  clear(): void {
    if (this.#members.size === 0) return;
    for (const id of this.refresh().suspects) this.get(id);
    this.suspects.clear();
  }

  get(id: number): Member | undefined {
    const known = this.#members.get(id);
    if (!this.#stale.delete(id)) return known;
    const { reader } = this;
    for (const other of known?.neighbours ?? []) this.#dependants.delete(other.id, id);
    this.#members.delete(id);
    const subject = subjectOf(reader, id);
    if (!subject || Boolean(subject.solid.body) !== this.areCarried) return undefined;
    const { solid } = subject;
    const neighbours = neighboursOf(solidsOf(reader), solid);
    const signature = hashOf([solid, ...neighbours].map((each) => [this.#aspectOf(each), cratersUnder(solid, each)]));
    for (const other of neighbours) this.#dependants.add(other.id, id);
    const member = new Member(subject, neighbours, signature);
    if (known?.signature === signature) member.inherit(known);
    this.#members.set(id, member);
    return member;
  }

  #aspectOf(solid: Solid): string {
    const aspect = this.#aspects.get(solid.id) ?? aspectOf(this.reader, solid);
    this.#aspects.set(solid.id, aspect);
    return aspect;
  }

  #suspect(id: number): void {
    this.suspects.add(id);
    this.#stale.add(id);
  }
}

export const createMembers = (reader: Reader<Component>): Members => new Members(reader, false);
