import { largestOf } from './islands.ts';
import type { Member, Members } from './members.ts';
import type { Seat } from './seats.ts';

/** A seat that holds. The other side of it is a piece of another member, or else the ground. */
export interface Tie {
  readonly seat: Seat;
  readonly other?: { readonly member: Member; readonly piece: number };
}

/** Pieces of one member that hold together. */
export interface Island {
  readonly member: Member;
  readonly pieces: readonly number[];
  readonly joined: Set<Island>;
  isGrounded: boolean;
}

/** Some members, and those that are joined to them, directly or through others, nearest first. */
export class Structure {
  readonly members: Member[];
  readonly ties = new Map<Member, Tie[]>();
  readonly islands: Island[] = [];
  readonly #islandsOf = new Map<Member, Map<number, Island>>();

  constructor(starts: readonly Member[], all: Members) {
    const found = new Set(starts);
    for (const member of found) {
      const ties = member.tiesAmong(all).map(({ seat, piece }) => {
        const other = all.get(seat.other);
        return { seat, other: other && { member: other, piece } };
      });
      this.ties.set(member, ties);
      for (const { other } of ties) if (other) found.add(other.member);
      // Only one of two members may find the seat between them.
      for (const { id } of member.neighbours) {
        const other = all.get(id);
        if (other && !found.has(other) && other.tiesAmong(all).some(({ seat }) => seat.other === member.subject.id))
          found.add(other);
      }
    }
    this.members = [...found];
    for (const member of found) this.#addIslands(member);
    for (const [member, ties] of this.ties) {
      for (const { seat, other } of ties) {
        const island = this.islandOf(member, seat.piece);
        if (!other) island.isGrounded = true;
        else {
          const partner = this.islandOf(other.member, other.piece);
          island.joined.add(partner);
          partner.joined.add(island);
        }
      }
    }
  }

  islandOf(member: Member, piece: number): Island {
    return this.#islandsOf.get(member)?.get(piece) as Island;
  }

  /** The islands that the ground holds up. */
  standing(): Set<Island> {
    const standing = new Set(this.islands.filter((island) => island.isGrounded));
    for (const island of standing) for (const other of island.joined) standing.add(other);
    return standing;
  }

  /** The members that pass a test, and then the others. */
  ranked(isFirst: (member: Member) => boolean): Member[] {
    return [...this.members.filter(isFirst), ...this.members.filter((member) => !isFirst(member))];
  }

  /** Drops the ties to solids that cannot break. What is `held` stays so. */
  letGoOfGround(): void {
    for (const [member, ties] of this.ties)
      this.ties.set(
        member,
        ties.filter(({ other }) => other),
      );
    for (const island of this.islands) island.isGrounded &&= island.member.subject.settings.held === true;
  }

  /** Some islands, in sets that hold together. */
  groupsOf(islands: readonly Island[]): Island[][] {
    const left = new Set(islands);
    const groups: Island[][] = [];
    for (const start of left) {
      const group = [start];
      left.delete(start);
      for (const island of group) for (const other of island.joined) if (left.delete(other)) group.push(other);
      groups.push(group);
    }
    return groups;
  }

  #addIslands(member: Member): void {
    const { subject } = member;
    const byPiece = new Map<number, Island>();
    const held = subject.settings.held ? largestOf(subject, member.islands) : undefined;
    for (const pieces of member.islands) {
      const island = { member, pieces, joined: new Set<Island>(), isGrounded: pieces === held };
      this.islands.push(island);
      for (const piece of pieces) byPiece.set(piece, island);
    }
    this.#islandsOf.set(member, byPiece);
  }
}
