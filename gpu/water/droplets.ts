import type { Shot } from '../common/shot.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import type { DrawnBody } from './bounds.ts';
import shader from './droplets.wesl';

/** Cells along a side of each site that can throw spray. */
const siteSide = 2;
/** droplets.wesl's. */
const threadsForSite = 128;

/** The bodies that have white water to throw, by their place in the list. */
export function sprayingOf({ settings }: Shot, bodies: readonly DrawnBody[]): number[] {
  if (!settings.enabled || !settings.sparks) return [];
  return [...bodies.keys()].filter((index) => bodies[index].flow?.tiles.foam.some(Boolean));
}

/** Throws spray where flowing water breaks. */
export class Droplets {
  readonly #kernels: Record<'choose' | 'scatter', Kernel>;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#kernels = { choose: pipelines.kernel(shader, 'choose'), scatter: pipelines.kernel(shader, 'scatter') };
  }

  /** Adds one body's to `mistOut`, which is among the bindings. */
  draw({ view }: Shot, body: number, { flow }: DrawnBody, ...bindings: Bindings[]): void {
    if (!flow) return;
    const { frame } = this;
    const sites = [flow.columns, flow.rows].map((cells) => Math.ceil(cells / siteSide));
    const threads = Math.min(Math.ceil((view.size[0] * view.size[1]) / 4 / threadsForSite), 4096) * threadsForSite;
    const breakers = frame.scratch.passing(1, 4 + 4 * sites[0] * sites[1]);
    const own = { breakers, spraying: frame.uploads.struct(shader.structs.Spraying, { body, threads, sites }) };
    frame.encoder.clearBuffer(breakers.buffer, 0, 4);
    frame.dispatch('water spray', this.#kernels.choose, sites, ...bindings, own);
    frame.dispatch('water spray', this.#kernels.scatter, [threads], ...bindings, own);
  }
}
