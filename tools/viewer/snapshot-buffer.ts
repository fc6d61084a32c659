import { momentOf, type Snapshot, snapshotAt } from 'reprise';

interface Entry {
  readonly snapshot: Snapshot;
  /** The tick of the snapshot before it. This one stands for all the time since. */
  readonly after: number;
}

/** The snapshot that is showing, and those that the worker has sent ahead of the playhead, in order. */
export class SnapshotBuffer {
  #entries: Entry[] = [];
  #current!: Snapshot;
  /** The snapshot that the current one was interpolated from. */
  #source: Snapshot | undefined;

  /** It is the same object until something changes. */
  get current(): Snapshot {
    return this.#current;
  }

  get lastTick(): number {
    return (this.#entries.at(-1) as Entry).snapshot.tick;
  }

  /** Drops every snapshot, and shows this one. */
  reset(snapshot: Snapshot): void {
    this.#entries = [{ snapshot, after: snapshot.tick - 1 }];
    this.#current = this.#source = snapshot;
  }

  append(snapshot: Snapshot): void {
    if (snapshot.tick > this.lastTick) this.#entries.push({ snapshot, after: this.lastTick });
  }

  /** Whether it has the snapshot of exactly this tick. */
  has(tick: number): boolean {
    return this.#entries.some(({ snapshot }) => snapshot.tick === tick);
  }

  /** Whether this tick has a snapshot, or lies between two. */
  spans(tick: number): boolean {
    return tick > this.#entries[0].after && tick <= this.lastTick;
  }

  /** Shows a position, in ticks, that it spans, and drops the snapshots before it. */
  show(position: number): void {
    const moment = momentOf(position);
    while (this.#entries[0].snapshot.tick < moment.tick) this.#entries.shift();
    const [{ snapshot, after }] = this.#entries;
    // A snapshot can be interpolated only over its own tick, so where ticks were left out that one is stretched.
    const alpha = (moment.tick - 1 - after + moment.alpha) / (snapshot.tick - after);
    if (snapshot !== this.#source || alpha !== this.#current.alpha) this.#current = snapshotAt(snapshot, alpha);
    this.#source = snapshot;
  }
}
