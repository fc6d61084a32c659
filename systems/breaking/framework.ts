import { halfExtentsOf } from '../../engine/geometry/bounds.ts';
import type { Patch, Polygon } from '../../engine/geometry/polygon.ts';
import { vec3 } from '../../engine/math/index.ts';
import { type Bond, cracked } from '../../queries/breakable/bonds.ts';
import { islandsOf, isSound, volumeOf } from './islands.ts';
import type { Member } from './members.ts';
import type { Node, Section, SectionPart } from './stress.ts';
import type { Island, Structure } from './structure.ts';
import type { Subject } from './subject.ts';

/** Stress is worked out for this many members at a time, as about `nodesEach` nodes for each and `mostNodes` in all. */
const mostMembers = 48;
const nodesEach = 12;
const mostNodes = 96;

/** A piece that parts a section there if it cracks. */
export interface Weakness {
  readonly member: Member;
  readonly piece: number;
}

interface OpenSection extends Section {
  readonly parts: SectionPart[];
  readonly weaknesses: Weakness[];
}

const densityOf = ({ solid, substance }: Subject): number => solid.shape.density ?? substance.density;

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

/** The part of a structure that is nearest to its first member, as nodes and sections. All of it must be standing. */
export class Framework {
  readonly members: readonly Member[];
  readonly nodes: Node[] = [];
  readonly #sections = new Map<string, OpenSection>();
  readonly #nodesOf = new Map<Member, Map<number, number>>();

  constructor(
    structure: Structure,
    private readonly gravity: vec3.ReadonlyVec3,
  ) {
    this.members = structure.members.slice(0, mostMembers);
    const side = sideFor(this.members);
    for (const member of this.members) if (!member.subject.settings.held) this.#addMember(member, side);
    // What lies beyond is ground if it stands by itself, and otherwise a load.
    const isBeyond = ({ member }: Island): boolean => !this.#nodesOf.has(member);
    const ground = structure.standing(isBeyond);
    const bearers: { member: Member; piece: number; patch: Patch }[] = [];
    for (const [member, ties] of structure.ties) {
      for (const { seat, other } of ties) {
        const ends = [{ member, piece: seat.piece }, other];
        const [near, far] = this.#nodesOf.has(member) ? ends : ends.toReversed();
        if (!near || !this.#nodesOf.has(near.member)) continue;
        const second = (far && this.#nodesOf.get(far.member)?.get(far.piece)) ?? -1;
        // Each of two members has a seat for the same place.
        const part = this.#partOf(member.subject, seat, [seat.corners], near.member === member ? 1 : -1, far ? 0.5 : 1);
        if (far && second < 0 && !ground.has(structure.islandOf(far.member, far.piece)))
          bearers.push({ ...near, patch: part });
        else this.#join(near, second, part, far?.member.subject);
      }
    }
    const hanging = structure.islands.filter((island) => isBeyond(island) && !ground.has(island));
    const mass = hanging.reduce(
      (sum, { member: { subject }, pieces }) => sum + densityOf(subject) * volumeOf(subject, pieces),
      0,
    );
    const area = bearers.reduce((sum, { patch }) => sum + patch.area, 0);
    for (const { member, piece, patch } of bearers)
      this.load(member, piece, patch.center, vec3.scale(gravity, (mass * patch.area) / area));
  }

  get sections(): readonly (Section & { readonly weaknesses: readonly Weakness[] })[] {
    return [...this.#sections.values()];
  }

  /** Adds newtons at a point in the world. */
  load(member: Member, piece: number, point: vec3.ReadonlyVec3, force: vec3.ReadonlyVec3): void {
    const node = this.nodes[this.#nodesOf.get(member)?.get(piece) ?? -1];
    if (!node) return;
    node.force = vec3.add(node.force, force);
    node.torque = vec3.add(node.torque, vec3.cross(vec3.subtract(point, node.center), force));
  }

  #addMember(member: Member, side: number): void {
    const { subject } = member;
    const { pieces } = subject.form.cutting;
    const nodeOf = new Map<number, number>();
    this.#nodesOf.set(member, nodeOf);
    for (const lump of lumpsOf(subject, side)) {
      const volume = volumeOf(subject, lump);
      let center: vec3.Vec3 = [0, 0, 0];
      for (const piece of lump) {
        center = vec3.addScaled(center, pieces[piece].center, pieces[piece].volume / volume);
        nodeOf.set(piece, this.nodes.length);
      }
      const force = vec3.scale(this.gravity, densityOf(subject) * volume);
      this.nodes.push({ center: subject.toWorld(center), force, torque: [0, 0, 0] });
    }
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
      center: subject.toWorld(patch.center),
      normal: subject.directionToWorld(vec3.scale(patch.normal, sign)),
      corners: polygons.flatMap((polygon) => polygon.map((corner) => subject.toWorld(corner))),
    };
  }

  #join(weakness: Weakness, second: number, part: SectionPart, other: Subject | undefined): void {
    const { member, piece } = weakness;
    const first = this.#nodesOf.get(member)?.get(piece) as number;
    const isTurned = second >= 0 && second < first;
    const ends = isTurned ? { first: second, second: first } : { first, second };
    const key = `${ends.first} ${ends.second}`;
    const least = (name: 'tension' | 'compression'): number =>
      Math.min(
        ...[member.subject, other ?? member.subject].map(
          ({ substance, settings }) => substance[name] * settings.strength,
        ),
      );
    const section = this.#sections.get(key) ?? {
      ...ends,
      tension: least('tension'),
      compression: least('compression'),
      parts: [],
      weaknesses: [],
    };
    section.parts.push(isTurned ? { ...part, normal: vec3.scale(part.normal, -1) } : part);
    section.weaknesses.push(weakness);
    this.#sections.set(key, section);
  }
}
