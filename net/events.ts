import { createEventFeed, type EventFeed, type EventNotice } from '../engine/event-feed.ts';
import type { WorldEvent } from '../engine/events.ts';
import type { World } from '../engine/world.ts';

/** An event feed that lasts through the states which a guest takes from the host, and confirms no tick twice. */
export class SessionEvents {
  /** A guest has none until its first state, since its world is not yet the match's. */
  #feed: EventFeed | undefined;
  #notices: EventNotice[] = [];
  /** What has been predicted, and neither confirmed nor cancelled, by key. */
  readonly #open = new Map<string, WorldEvent>();
  /** The ticks up to this were confirmed before the state was last replaced. */
  #told = -1;

  constructor(private readonly world: World) {}

  read(): EventNotice[] {
    this.#collect();
    return this.#notices.splice(0);
  }

  /** Cancels what is open, and follows the world anew after `work`. */
  across(work: () => void, isMend: boolean): void {
    this.#collect();
    this.#notices.push(...Array.from(this.#open.values(), (event): EventNotice => ({ status: 'cancelled', event })));
    this.#open.clear();
    if (this.#feed) this.#told = Math.max(this.#told, this.world.confirmedTick);
    this.#feed?.dispose();
    work();
    // After a drop, the host may be one that has started again from an earlier tick.
    if (!isMend) this.#told = Math.min(this.#told, this.world.tick);
    this.#feed = createEventFeed(this.world);
  }

  dispose(): void {
    this.#feed?.dispose();
  }

  #collect(): void {
    for (const notice of this.#feed?.read() ?? []) {
      const { status, event } = notice;
      if (event.tick <= this.#told) continue;
      if (status === 'predicted') this.#open.set(event.key, event);
      else this.#open.delete(event.key);
      this.#notices.push(notice);
    }
  }
}
