import type { Component } from './component.ts';
import type { WorldEvent } from './events.ts';
import type { History } from './history/history.ts';
import type { Watcher } from './history/watcher.ts';
import { refuseExtraArguments } from './misuse.ts';
import { World } from './world.ts';

export interface EventNotice {
  /** Each event is first `predicted`, and later either `confirmed` or `cancelled`. */
  readonly status: 'predicted' | 'confirmed' | 'cancelled';
  readonly event: WorldEvent;
}

/** A world's events, told once however often their ticks are run. They are matched by `key`. */
export class EventFeed {
  readonly #world: World;
  readonly #history: History;
  /** The events of each tick that has been run since the last read, as its latest run gave them. */
  readonly #fresh = new Map<number, readonly WorldEvent[]>();
  /** What has been told and may yet be cancelled, by tick. */
  readonly #predicted = new Map<number, WorldEvent[]>();
  /** Ticks before this are final. Calls can still add events to this one, so those told of it are kept. */
  #settled: number;
  #toldAtSettled = new Set<string>();

  readonly #watcher: Watcher = {
    leaving: () => this.#look(),
    departing: () => this.#look(),
    changed: (tick) => this.#forgetAfter(tick),
    jumped: (parting) => this.#forgetAfter(parting),
  };

  constructor(world: World) {
    this.#history = World.partsOf(world).history;
    this.#world = world;
    this.#settled = world.tick;
    this.#history.watchers.add(this.#watcher);
  }

  /** What has changed since the last read: cancellations, then predictions, then confirmations, each in order of tick. */
  read(): EventNotice[] {
    this.#look();
    const ticks = [...this.#fresh.keys()].sort((a, b) => a - b);
    const earlier = new Map(
      ticks.flatMap((tick) => this.#predicted.get(tick) ?? []).map((event) => [event.key, event]),
    );
    const predicted: EventNotice[] = [];
    for (const tick of ticks) {
      const events = (this.#fresh.get(tick) ?? []).filter(
        ({ key }) => tick > this.#settled || !this.#toldAtSettled.has(key),
      );
      for (const event of events) if (!earlier.delete(event.key)) predicted.push({ status: 'predicted', event });
      if (events.length) this.#predicted.set(tick, events);
      else this.#predicted.delete(tick);
    }
    this.#fresh.clear();
    const cancelled = Array.from(earlier.values(), (event): EventNotice => ({ status: 'cancelled', event }));
    return [...cancelled, ...predicted, ...this.#confirm()];
  }

  /** Stops following the world. */
  dispose(): void {
    this.#history.watchers.delete(this.#watcher);
  }

  #forgetAfter(tick: number): void {
    for (const later of this.#fresh.keys()) if (later > tick) this.#fresh.delete(later);
    if (tick >= this.#settled) return;
    // A restore has undone confirmed ticks, so what happens in them now is new.
    this.#settled = tick;
    this.#toldAtSettled = new Set(this.#world.events.map(({ key }) => key));
  }

  #look(): void {
    const { tick, events } = this.#world;
    if (tick >= this.#settled) this.#fresh.set(tick, events);
  }

  #confirm(): EventNotice[] {
    const notices: EventNotice[] = [];
    const last = Math.min(this.#world.confirmedTick, this.#world.tick);
    for (let tick = this.#settled; tick <= last; tick++) {
      if (tick > this.#settled) [this.#settled, this.#toldAtSettled] = [tick, new Set()];
      for (const event of this.#predicted.get(tick) ?? []) {
        notices.push({ status: 'confirmed', event });
        this.#toldAtSettled.add(event.key);
      }
      this.#predicted.delete(tick);
    }
    return notices;
  }
}

/** Follows a world's events from its present tick on. */
export function createEventFeed<C extends Component>(world: World<C>): EventFeed {
  refuseExtraArguments('createEventFeed', 1, arguments);
  return new EventFeed(world as unknown as World);
}
