import { flow, mostCells } from '../../components/flow/flow.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { entityLabel } from '../../engine/edits.ts';
import { RepriseError, within } from '../../engine/error.ts';
import type { HashFunction } from '../../engine/hash.ts';
import type { FlowSource } from '../../queries/flow/cells.ts';
import { noFalls } from '../../queries/flow/falls.ts';
import type { FlowStates } from '../../queries/flow/state.ts';
import type { SampleForecast } from '../../queries/water/forecast.ts';
import type { PlacedCache } from '../../queries/water/placed-cache.ts';
import { checkGravity, checkSources } from './checks.ts';
import { differencesOf } from './differences.ts';
import { FlowBody, type FlowPlan, type SavedFlowBody } from './flow-body.ts';
import type { FlowGrid } from './grid/grid.ts';
import { createPlans } from './plans.ts';
import { Previews } from './previews.ts';

type Saved = Readonly<Record<number, SavedFlowBody>>;

/**
 * Every flowing body. One starts with the first step after it is spawned, so that the order in which a scene is built
 * does not matter. Until then it has no state: what is sampled or drawn is a preview of the water that it would start
 * with.
 */
export class Flows implements FlowSource {
  readonly watches = [flow];
  readonly #started = new Map<number, FlowBody>();
  readonly #plans: PlacedCache<FlowPlan>;
  readonly #previews: Previews;
  #revision = 0;

  constructor(private readonly context: Context<Component>) {
    this.#plans = createPlans(context);
    this.#previews = new Previews(context);
  }

  get revision(): number {
    return this.#revision + this.#previews.revision;
  }

  cellsOf(id: number): FlowGrid | undefined {
    const plan = this.#plans.current().get(id);
    return plan && this.#bodyOf(plan).grid;
  }

  /** Makes each preview the water's state. */
  start(): [FlowPlan, FlowBody][] {
    return this.#plans.list().map((plan) => {
      const { id } = plan.body;
      const one = this.#bodyOf(plan);
      if (this.#started.get(id) !== one) this.#started.get(id)?.grid.dispose();
      one.setRecipe(plan.recipe);
      this.#started.set(id, one);
      this.#previews.delete(id);
      return [plan, one];
    });
  }

  step(): void {
    const { context } = this;
    for (const [plan, one] of this.#running()) this.#naming(plan, () => one.step(context, plan));
    this.#handOver();
  }

  async advance(forecasts: readonly SampleForecast[]): Promise<void> {
    const { context } = this;
    await context.accelerator?.ready;
    for (const [plan, one] of this.#running()) {
      await one.advance(context, plan, forecasts).catch((error) =>
        this.#naming(plan, () => {
          throw error;
        }),
      );
      this.#revision++;
    }
    this.#handOver();
  }

  async gather(): Promise<void> {
    for (const one of this.#started.values()) await one.gather();
  }

  /** Drops a flowing body's state, so that it starts over. */
  removing(id: number): void {
    this.#previews.delete(id);
    this.#started.get(id)?.grid.dispose();
    if (this.#started.delete(id)) this.#revision++;
  }

  edited(id: number, components: readonly string[]): void {
    if (components.includes(flow.name) && !this.context.has(id, flow)) this.removing(id);
  }

  capture(): Saved {
    return Object.fromEntries([...this.#started].map(([id, one]) => [id, one.capture()]));
  }

  view(): FlowStates {
    return Object.fromEntries(this.#plans.list().map((plan) => [plan.body.id, this.#bodyOf(plan).capture().state]));
  }

  restore(saved: Saved): void {
    const before = new Map(this.#started);
    this.#revision++;
    this.#started.clear();
    this.#previews.clear();
    for (const [name, stored] of Object.entries(saved)) {
      const { columns, rows, cellSize, center, axis } = stored.state;
      if (![columns, rows].every((cells) => cells >= 1 && cells <= mostCells))
        throw new RepriseError(
          `saved water has ${columns} × ${rows} cells, and a side may have from 1 to ${mostCells}`,
        );
      const known = before.get(Number(name));
      const one =
        known?.key === stored.key
          ? known
          : new FlowBody(stored.key, stored.recipe, { columns, rows, cellSize, center, axis });
      one.restore(stored);
      this.#started.set(Number(name), one);
    }
    for (const [id, one] of before) if (this.#started.get(id) !== one) one.grid.dispose();
  }

  hash(digest: HashFunction): string {
    const hashes = [...this.#started].map(([id, one]) => [id, one.hash(digest)]);
    return hashes.length ? digest(Object.fromEntries(hashes)) : '';
  }

  diff(a: Saved, b: Saved): string[] {
    return Object.keys({ ...a, ...b }).flatMap((id) =>
      differencesOf(a[Number(id)], b[Number(id)]).map((place) => `water ${id}: ${place}`),
    );
  }

  exportNeutral(saved: Saved): Saved {
    return saved;
  }

  /** A file from the first release has no recipe and no falls, and may have what is now refused. */
  importNeutral(neutral: unknown): void {
    const plans = this.#plans.current();
    const bodies = Object.entries((neutral ?? {}) as Saved).map(([id, stored]) => {
      const plan = plans.get(Number(id));
      const recipe = stored.recipe ?? (plan?.key === stored.key ? plan.recipe : '');
      return [id, { ...stored, recipe, state: { ...stored.state, falls: stored.state.falls ?? noFalls } }];
    });
    this.restore(Object.fromEntries(bodies));
    for (const { frame, settings } of plans.values()) {
      checkGravity(this.context);
      checkSources(this.context, frame, settings);
    }
  }

  dispose(): void {
    this.restore({});
  }

  /** Those whose clocks have not stopped. */
  #running(): [FlowPlan, FlowBody][] {
    return this.start().filter(([{ body }]) => body.timeScale > 0);
  }

  /** Passes falling water on to the bodies that it has come over, once all have stepped. */
  #handOver(): void {
    const handovers = [...this.#started.keys()]
      .sort((a, b) => a - b)
      .flatMap((id) => this.#started.get(id)?.takeHandovers() ?? []);
    for (const id of new Set(handovers.map(({ to }) => to))) {
      const rows = handovers.filter(({ to }) => to === id).map(({ values }) => values);
      this.#started.get(id)?.receive(rows, -this.context.gravity[1]);
    }
  }

  /** Does work on one body, and names it in any refusal. */
  #naming({ body: { id } }: FlowPlan, work: () => void): void {
    this.#revision++;
    within(entityLabel(this.context.nameOf(id), `entity ${id}`), [], work);
  }

  #bodyOf(plan: FlowPlan): FlowBody {
    const started = this.#started.get(plan.body.id);
    return started?.key === plan.key ? started : this.#previews.of(plan, started);
  }
}
