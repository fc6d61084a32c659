import { RepriseError, showValue } from '../../engine/error.ts';
import { rulesDifference, rulesOf } from '../../engine/replay/rules.ts';
import type { GuestMessage } from '../protocol/messages.ts';
import type { Match } from '../protocol/role.ts';
import type { Peer } from './peer.ts';

/** Past this many, the name that was least recently claimed is free again. */
const mostNames = 4096;

/** Decides who may join. It remembers whose each name is, so that nobody else can take it after a drop. */
export class Admission {
  readonly #secrets = new Map<string, string>();

  constructor(private readonly match: Match) {}

  /** Throws the reason for a refusal. Otherwise it gives the older connections of the same players, which must go. */
  admit(peer: Peer, hello: GuestMessage & { type: 'hello' }, peers: readonly Peer[]): Peer[] {
    const { world, settings } = this.match;
    const { players, secret } = hello;
    const difference = rulesDifference(rulesOf(world), hello.rules);
    if (difference) throw new RepriseError(`the host runs other rules: ${difference}`);
    const replaced = peers.filter((other) => other.players?.some((player) => players.includes(player)));
    for (const player of players) {
      if (peer.allowed && !peer.allowed.includes(player))
        throw new RepriseError(`this connection may not play as ${showValue(player)}`);
      const owner = this.#secrets.get(player);
      const isFree = owner === undefined && !replaced.some((other) => other.players?.includes(player));
      if (settings.players.includes(player) || !(peer.allowed || isFree || owner === secret))
        throw new RepriseError(`the name ${showValue(player)} is another player's; to return, give the same secret`);
    }
    const others = peers.flatMap((other) => (other.players && !replaced.includes(other) ? [other.players] : []));
    if (settings.players.length + others.flat().length + players.length > settings.maxPlayers)
      throw new RepriseError(`the match is full: it takes ${settings.maxPlayers} players`);
    if (!players.length && others.filter(({ length }) => !length).length >= settings.maxSpectators)
      throw new RepriseError(`the match is full: it takes ${settings.maxSpectators} spectators`);
    for (const player of players) this.#claim(player, secret);
    return replaced;
  }

  #claim(player: string, secret: string): void {
    this.#secrets.delete(player);
    this.#secrets.set(player, secret);
    if (this.#secrets.size > mostNames) this.#secrets.delete(this.#secrets.keys().next().value as string);
  }
}
