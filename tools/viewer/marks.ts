import type { Mark } from './protocol.ts';

/** The order of the tracks; any other kind follows. */
const trackOrder = ['explosion', 'launch', 'hit', 'fire', 'splash', 'blast', 'contact', 'timeline', 'input', 'call'];

type Ticks = Map<string, Set<number>>;

function addTo(ticks: Ticks, marks: readonly Mark[]): void {
  for (const { tick, kind } of marks) ticks.set(kind, (ticks.get(kind) ?? new Set<number>()).add(tick));
}

/** The moments worth finding, by kind: those that are planned, and those that have been run on the current branch. */
export class Marks {
  /** This rises with every change, so that a panel knows when to redraw. */
  version = 0;
  /** Kinds that are left off the scrub bar. These come so often that they would bury the rest. */
  readonly muted = new Set(['contact', 'blast', 'input']);
  readonly #planned: Ticks = new Map();
  readonly #happened: Ticks = new Map();

  get kinds(): string[] {
    const present = [...this.#planned, ...this.#happened].flatMap(([kind, ticks]) => (ticks.size ? kind : []));
    return [...new Set([...trackOrder, ...present.toSorted()])].filter((kind) => present.includes(kind));
  }

  /** Gives the ticks that have a mark of this kind, unsorted. */
  ticksOf(kind: string): number[] {
    return [...new Set([...(this.#planned.get(kind) ?? []), ...(this.#happened.get(kind) ?? [])])];
  }

  add(marks: readonly Mark[]): void {
    if (marks.some(({ tick, kind }) => !this.#happened.get(kind)?.has(tick))) this.version++;
    addTo(this.#happened, marks);
  }

  /** Forgets what happened after a tick, and takes a new plan. */
  branch(from: number, planned: readonly Mark[]): void {
    for (const ticks of this.#happened.values()) for (const tick of ticks) if (tick > from) ticks.delete(tick);
    this.#planned.clear();
    addTo(this.#planned, planned);
    this.version++;
  }

  toggle(kind: string): void {
    if (!this.muted.delete(kind)) this.muted.add(kind);
    this.version++;
  }

  /** The tick of the nearest mark before (−1) or after (1) that is not muted; infinite if there is none. */
  nextFrom(tick: number, direction: -1 | 1): number {
    const ticks = this.kinds.flatMap((kind) => (this.muted.has(kind) ? [] : this.ticksOf(kind)));
    const ahead = ticks.map((other) => other * direction).filter((other) => other > tick * direction);
    return ahead.reduce((a, b) => Math.min(a, b), Infinity) * direction;
  }
}
