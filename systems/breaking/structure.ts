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

/** The members that are joined to one, directly or through others, nearest first. */
export class Structure {
  readonly members: Member[];
  readonly ties = new Map<Member, Tie[]>();
  readonly islands: Island[] = [];
  readonly #islandsOf = new Map<Member, Map<number, Island>>();

  constructor(start: Member, all: Members) {
    const found = new Set([start]);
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

  /** The islands that the ground holds up, through those that `count`. */
  standing(counts: (island: Island) => boolean = () => true): Set<Island> {
    const standing = new Set(this.islands.filter((island) => island.isGrounded && counts(island)));
    for (const island of standing) for (const other of island.joined) if (counts(other)) standing.add(other);
    return standing;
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
