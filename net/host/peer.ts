import { RepriseError, showValue } from '../../engine/error.ts';
import type { Fields } from '../../engine/fields/field.ts';
import type { Change } from '../inputs/input-log.ts';
import { inputText } from '../inputs/input-text.ts';
import { sessionLimits } from '../limits.ts';
import { Allowance } from '../link/allowance.ts';
import { Link } from '../link/link.ts';
import { type GuestMessage, guestMessages } from '../protocol/messages.ts';
import { LinkMonitor } from '../protocol/reports.ts';
import { introductionTimeout, type Match } from '../protocol/role.ts';
import type { Transport } from '../transports/transport.ts';

/** A guest, as the host knows it. */
export class Peer {
  readonly link: Link;
  readonly monitor: LinkMonitor;
  /** `undefined` until it has introduced itself. */
  players: readonly string[] | undefined;
  /** The hashes of the files that it has, or that are on their way. */
  files = new Set<string>();
  /** Whether it has been sent the inputs so far, and so is sent each new one. */
  isWelcomed = false;
  /** The state that it waits for: the tick that it would like, and the host's time before which it gets none. */
  request: { readonly tick: number; readonly notBefore: number } | undefined;
  /** How many states it has lately asked for, and when it last did. */
  requests = { count: 0, at: 0 };
  mayReport = false;
  /** The first tick that it may still give an input for. */
  until = 0;
  lateInputs = 0;
  #changes: Change[] = [];
  readonly #allowance: Allowance;

  constructor(
    transport: Transport,
    private readonly number: number,
    /** The names that the game has vouched for, if it has. */
    readonly allowed: readonly string[] | undefined,
    { world, settings, notify }: Match,
  ) {
    this.link = new Link(transport, {
      packetsPerSecond: sessionLimits.guestPacketsPerSecond,
      messageBytes: [sessionLimits.guestMessageBytes, 0],
      timeout: settings.timeout,
      firstTimeout: introductionTimeout,
    });
    this.monitor = new LinkMonitor(this.link, notify);
    const { guestMessagesPerSecond, playersPerGuest, inputLead } = sessionLimits;
    // After an interruption, a guest may have the whole of its lead to send at once.
    this.#allowance = new Allowance(guestMessagesPerSecond + playersPerGuest * world.tickRate, inputLead);
  }

  get name(): string {
    return this.players?.[0] ?? `@${this.number}`;
  }

  /** Throws for a message that is malformed, or past the guest's rate. */
  *receive(elapsed: number): Generator<GuestMessage> {
    this.#allowance.refill(elapsed);
    for (const bytes of this.link.receive(elapsed)) {
      const message = guestMessages.read(bytes);
      if (this.#allowance.take(1 + (message.type === 'inputs' ? message.changes.length : 0)))
        throw new RepriseError(`it sends over ${sessionLimits.guestMessagesPerSecond} messages a second`);
      yield message;
    }
  }

  /** Checks a message of inputs, and keeps them for `takeChanges`. `latest` is the furthest that `until` may be. */
  addInputs(until: number, changes: readonly Change[], latest: number, fields: Fields | undefined): void {
    if (until < this.until || until > latest)
      throw new RepriseError(`its inputs end at tick ${until}, which is not from ${this.until} to ${latest}`);
    const earliest = new Map(this.players?.map((player) => [player, this.until]));
    for (const [tick, player, input] of changes) {
      const first = earliest.get(player);
      if (first === undefined)
        throw new RepriseError(`it gave an input for ${showValue(player)}, who is not its player`);
      if (tick < first || tick >= until)
        throw new RepriseError(`it gave an input for tick ${tick}, which is not from ${first} to ${until - 1}`);
      if (input === null) throw new RepriseError('it gave a change with no input');
      earliest.set(player, tick + 1);
      this.#changes.push([tick, player, inputText(JSON.parse(input), fields)]);
    }
    this.until = until;
  }

  /** Its new inputs. Of those that are too late for their own ticks, each player's last holds from the first open one. */
  takeChanges(confirmed: number): Change[] {
    const changes = this.#changes;
    this.#changes = [];
    this.lateInputs += changes.filter(([tick]) => tick < confirmed).length;
    const atOpenTick = new Map(
      changes.filter(([tick]) => tick <= confirmed).map(([, player, input]) => [player, input]),
    );
    return [
      ...Array.from(atOpenTick, ([player, input]): Change => [confirmed, player, input]),
      ...changes.filter(([tick]) => tick > confirmed),
    ];
  }
}
