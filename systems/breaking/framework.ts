import { boundsAround, halfExtentsOf } from '../../engine/geometry/bounds.ts';
import type { Patch, Polygon } from '../../engine/geometry/polygon.ts';
import { cbrt, vec3 } from '../../engine/math/index.ts';
import { type Bond, cracked } from '../../queries/breakable/bonds.ts';
import { islandsOf, isSound, volumeOf } from './islands.ts';
import type { Member } from './members.ts';
import type { Node, Section, SectionPart } from './stress.ts';
import type { Island, Structure } from './structure.ts';
import type { Subject } from './subject.ts';

/** Stress is worked out closely for this many members at a time, as about `nodesEach` nodes for each and `mostNodes` in all. */
const mostMembers = 48;
const nodesEach = 12;
const mostNodes = 84;

/** The other members are gathered in about this many nodes. */
const roughNodes = 18;

const prop = { second: -1, tension: 0, compression: Infinity };

/** A piece that parts a section there if it cracks. */
export interface Weakness {
  readonly member: Member;
  readonly piece: number;
}

interface OpenSection extends Section {
  readonly parts: SectionPart[];
  readonly weaknesses: Weakness[];
}

/** How many cubes of a side lie along each axis of what is left of a solid. */
const cubesIn = ({ form }: Subject, side: number): number[] =>
  halfExtentsOf(form.bounds).map((half) => Math.max(Math.round((2 * half) / side), 1));

/** The least side for which the cubes of some solids are few enough. */
function sideFor(members: readonly Member[]): number {
  const wanted = Math.max(Math.min(nodesEach * (members.length + 1), mostNodes), members.length);
  const count = (side: number): number =>
    members.reduce((sum, { subject }) => sum + cubesIn(subject, side).reduce((a, b) => a * b), 0);
  let side = Math.min(...members.map(({ subject }) => subject.form.pieces.size));
  while (count(side) > wanted) side *= 1.15;
  return side;
}

/** Whole chunks that hold together and lie in one cube. */
function lumpsOf(subject: Subject, side: number): number[][] {
  const { kept, bounds, cutting } = subject.form;
  const counts = cubesIn(subject, side);
  const chunks = new Map<number, { sum: vec3.Vec3; count: number }>();
  for (const piece of kept) {
    const { chunk, center } = cutting.pieces[piece];
    const { sum = [0, 0, 0], count = 0 } = chunks.get(chunk) ?? {};
    chunks.set(chunk, { sum: vec3.add(sum, center), count: count + 1 });
  }
  const cubes = new Map<number, number>();
  for (const [chunk, { sum, count }] of chunks) {
    const along = (axis: number): number =>
      Math.floor(((sum[axis] / count - bounds[axis]) / (bounds[axis + 3] - bounds[axis])) * counts[axis]);
    cubes.set(chunk, (along(0) * counts[1] + along(1)) * counts[2] + along(2));
  }
  const cubeOf = (piece: number): number | undefined => cubes.get(cutting.pieces[piece].chunk);
  return islandsOf(subject, (bond) => bond.strength > cracked || cubeOf(bond.first) === cubeOf(bond.second));
}

function centerOf({ member: { subject }, pieces }: Pick<Island, 'member' | 'pieces'>): vec3.Vec3 {
  const [all, volume] = [subject.form.cutting.pieces, volumeOf(subject, pieces)];
  let center: vec3.Vec3 = [0, 0, 0];
  for (const piece of pieces) center = vec3.addScaled(center, all[piece].center, all[piece].volume / volume);
  return subject.toFrame(center);
}

/** A structure as nodes and sections in its frame. All of it must be standing. */
export class Framework {
  /** Those that are modelled closely. */
  readonly members: readonly Member[];
  readonly nodes: Node[] = [];
  readonly #sections = new Map<string, OpenSection>();
  readonly #nodesOf = new Map<Member, Map<number, number>>();

  constructor(
    structure: Structure,
    /** Its members, with those that matter most first. */
    ranked: readonly Member[],
    private readonly gravity: vec3.ReadonlyVec3,
    private readonly densityOf: (subject: Subject) => number,
  ) {
    this.members = ranked.slice(0, mostMembers);
    const side = sideFor(this.members);
    for (const member of this.members) if (!member.subject.settings.held) this.#addMember(member, side);
    this.#addRoughly(
      structure.islands.filter(({ member }) => !this.#nodesOf.has(member) && !member.subject.settings.held),
    );
    for (const [member, ties] of structure.ties) {
      for (const { seat, other } of ties) {
        const ends = [{ member, piece: seat.piece }, other];
        const [near, far] = this.#nodesOf.has(member) ? ends : ends.toReversed();
        const second = this.#nodeAt(far);
        if (!near || this.#nodeAt(near) === second) continue;
        // Each of two members has a seat for the same place.
        const part = this.#partOf(member.subject, seat, [seat.corners], near.member === member ? 1 : -1, far ? 0.5 : 1);
        this.#join(near, second, part, far?.member.subject);
      }
    }
  }

  get sections(): readonly (Section & { readonly weaknesses: readonly Weakness[] })[] {
    return [...this.#sections.values()];
  }

  /** Lets the ground bear a piece up, without holding it down. */
  prop(member: Member, piece: number): void {
    const first = this.#nodeAt({ member, piece });
    if (first < 0) return;
    const { center, volume } = member.subject.form.cutting.pieces[piece];
    const key = `${first} rests`;
    const section = this.#sections.get(key) ?? { ...prop, first, parts: [], weaknesses: [] };
    const [side, normal] = [cbrt(volume), vec3.normalize(this.gravity)];
    section.parts.push({ area: side * side, center: member.subject.toFrame(center), normal, corners: [] });
    this.#sections.set(key, section);
  }

  /** Adds newtons at a point. */
  load(member: Member, piece: number, point: vec3.ReadonlyVec3, force: vec3.ReadonlyVec3): void {
    const node = this.nodes[this.#nodeAt({ member, piece })];
    if (!node) return;
    node.force = vec3.add(node.force, force);
    node.torque = vec3.add(node.torque, vec3.cross(vec3.subtract(point, node.center), force));
  }

  /** −1 for the ground, and for what is held. */
  #nodeAt(place: Weakness | undefined): number {
    return (place && this.#nodesOf.get(place.member)?.get(place.piece)) ?? -1;
  }

  #addNode(parts: readonly Pick<Island, 'member' | 'pieces'>[]): void {
    let [mass, moment]: [number, vec3.Vec3] = [0, [0, 0, 0]];
    for (const { member, pieces } of parts) {
      const own = this.densityOf(member.subject) * volumeOf(member.subject, pieces);
      mass += own;
      moment = vec3.addScaled(moment, centerOf({ member, pieces }), own);
      const nodeOf = this.#nodesOf.get(member) ?? new Map<number, number>();
      for (const piece of pieces) nodeOf.set(piece, this.nodes.length);
      this.#nodesOf.set(member, nodeOf);
    }
    this.nodes.push({ center: vec3.scale(moment, 1 / mass), force: vec3.scale(this.gravity, mass), torque: [0, 0, 0] });
  }

  /** Makes one node of all the islands in each cube of a grid. */
  #addRoughly(islands: readonly Island[]): void {
    const centers = islands.map(centerOf);
    const box = boundsAround(centers);
    const cubesOf = (side: number): string[] =>
      centers.map((center) => center.map((at, axis) => Math.floor((at - box[axis]) / side)).join());
    let side = Math.max(...halfExtentsOf(box), 1) / roughNodes;
    while (new Set(cubesOf(side)).size > roughNodes) side *= 1.3;
    const cubes = new Map<string, Island[]>();
    for (const [index, cube] of cubesOf(side).entries())
      if (!cubes.get(cube)?.push(islands[index])) cubes.set(cube, [islands[index]]);
    for (const parts of cubes.values()) this.#addNode(parts);
  }

  #addMember(member: Member, side: number): void {
    const { subject } = member;
    const { pieces } = subject.form.cutting;
    for (const lump of lumpsOf(subject, side)) this.#addNode([{ member, pieces: lump }]);
    const nodeOf = this.#nodesOf.get(member) as Map<number, number>;
    for (const [piece, node] of nodeOf) {
      for (const bond of pieces[piece].bonds) {
        const second = nodeOf.get(bond.first === piece ? bond.second : bond.first) ?? -1;
        if (second <= node || !isSound(subject, bond)) continue;
        const part = this.#partOf(subject, bond, bond.polygons, bond.first === piece ? 1 : -1, 1);
        this.#join({ member, piece }, second, part, subject);
      }
    }
  }

  #partOf(
    subject: Subject,
    patch: Patch & Pick<Bond, 'normal'>,
    polygons: readonly Polygon[],
    sign: number,
    share: number,
  ): SectionPart {
    return {
      area: share * patch.area,
      center: subject.toFrame(patch.center),
      normal: subject.directionToFrame(vec3.scale(patch.normal, sign)),
      corners: polygons.flatMap((polygon) => polygon.map((corner) => subject.toFrame(corner))),
    };
  }

  #join(weakness: Weakness, second: number, part: SectionPart, other: Subject | undefined): void {
    const { member } = weakness;
    const first = this.#nodeAt(weakness);
    const isTurned = second >= 0 && second < first;
    const ends = isTurned ? { first: second, second: first } : { first, second };
    const least = (name: 'tension' | 'compression'): number =>
      Math.min(
        ...[member.subject, other ?? member.subject].map(
          ({ substance, settings }) => substance[name] * settings.strength,
        ),
      );
    const strengths = { tension: least('tension'), compression: least('compression') };
    const key = `${ends.first} ${ends.second} ${strengths.tension}`;
    const section = this.#sections.get(key) ?? { ...ends, ...strengths, parts: [], weaknesses: [] };
    section.parts.push(isTurned ? { ...part, normal: vec3.scale(part.normal, -1) } : part);
    section.weaknesses.push(weakness);
    this.#sections.set(key, section);
  }
}
