import { body } from '../../components/body.ts';
import { type Flow, flow, mostCells } from '../../components/flow/flow.ts';
import { frameOf } from '../../components/flow/frame.ts';
import { excavation } from '../../components/shape/excavation.ts';
import { shape } from '../../components/shape/shape.ts';
import { transform, worldPose } from '../../components/transform.ts';
import { water } from '../../components/water/water.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { entityLabel } from '../../engine/edits.ts';
import { RepriseError, within } from '../../engine/error.ts';
import { hashOf } from '../../engine/hash.ts';
import { defineResource } from '../../engine/resource.ts';
import type { FlowSource } from '../../queries/flow/cells.ts';
import { type FlowStates, flowsName } from '../../queries/flow/state.ts';
import { type WaterBody, waterBodies } from '../../queries/water/bodies.ts';
import type { SampleForecast } from '../../queries/water/forecast.ts';
import { FlowBody, type FlowPlan, type SavedFlowBody } from './flow-body.ts';
import type { FlowGrid } from './grid/grid.ts';
import { FlowHasher } from './hasher.ts';

type Saved = Readonly<Record<number, SavedFlowBody>>;

/** The components that the first water follows from. */
const origins = [flow, water, transform, 'identity', shape, body];

type Memory<Value> = Map<number, { readonly value: Value; readonly from: readonly unknown[] }>;

/** What `make` gave for an entity, for as long as all that it was made `from` is the same. */
function remember<Value>(memory: Memory<Value>, id: number, from: readonly unknown[], make: () => Value): Value {
  const known = memory.get(id);
  if (known?.from.length === from.length && known.from.every((part, index) => part === from[index])) return known.value;
  const value = make();
  memory.set(id, { value, from });
  return value;
}

/**
 * Every flowing body. One starts with the first step after it is spawned, so that the order in which a scene is built
 * does not matter. Until then it has no state: what is sampled or drawn is a preview of the water that it would start with.
 */
export class Flows implements FlowSource {
  revision = 0;
  readonly watches = [flow];
  readonly #started = new Map<number, FlowBody>();
  readonly #previews: Memory<FlowBody> = new Map();
  readonly #known: Memory<FlowPlan> = new Map();
  readonly #comparer = new FlowHasher();

  constructor(private readonly context: Context<Component>) {}

  cellsOf(id: number): FlowGrid | undefined {
    return this.context.has(id, flow) ? this.#basinOf(this.#planOf(id)).grid : undefined;
  }

  /** Makes each preview the water's state. */
  start(): [FlowPlan, FlowBody][] {
    return this.#plans().map((plan) => {
      const basin = this.#basinOf(plan);
      if (this.#started.get(plan.body.id) !== basin) this.#started.get(plan.body.id)?.grid.dispose();
      this.#started.set(plan.body.id, basin);
      this.#previews.delete(plan.body.id);
      return [plan, basin];
    });
  }

  step(): void {
    const { context } = this;
    for (const [plan, basin] of this.start()) this.#working(plan, () => basin.step(context, plan));
  }

  async advance(forecasts: readonly SampleForecast[]): Promise<void> {
    const { context } = this;
    await context.accelerator?.ready;
    for (const [plan, basin] of this.start()) {
      await basin.advance(context, plan, forecasts).catch((error) =>
        this.#working(plan, () => {
          throw error;
        }),
      );
      this.revision++;
    }
  }

  async gather(): Promise<void> {
    for (const one of this.#started.values()) await one.gather();
  }

  /** Drops a body's state, so that it starts over. */
  removing(id: number): void {
    this.#previews.delete(id);
    this.#known.delete(id);
    this.#started.get(id)?.grid.dispose();
    if (this.#started.delete(id)) this.revision++;
  }

  edited(id: number, components: readonly string[]): void {
    if (components.includes(flow.name) && !this.context.has(id, flow)) this.removing(id);
  }

  capture(): Saved {
    return Object.fromEntries([...this.#started].map(([id, basin]) => [id, basin.capture()]));
  }

  view(): FlowStates {
    return Object.fromEntries(this.#plans().map((plan) => [plan.body.id, this.#basinOf(plan).capture().state]));
  }

  restore(saved: Saved): void {
    const before = new Map(this.#started);
    this.revision++;
    this.#started.clear();
    this.#previews.clear();
    for (const [name, one] of Object.entries(saved)) {
      const { columns, rows, cellSize, center, axis } = one.state;
      if (![columns, rows].every((cells) => cells >= 1 && cells <= mostCells))
        throw new RepriseError(
          `saved water has ${columns} × ${rows} cells, and a side may have from 1 to ${mostCells}`,
        );
      const known = before.get(Number(name));
      const basin = known?.key === one.key ? known : new FlowBody(one.key, { columns, rows, cellSize, center, axis });
      basin.restore(one);
      this.#started.set(Number(name), basin);
    }
    for (const [id, basin] of before) if (this.#started.get(id) !== basin) basin.grid.dispose();
  }

  hash(): string {
    const hashes = Object.entries(this.capture()).map(([id, saved]) => [id, this.#comparer.hash(saved)]);
    return hashes.length ? hashOf(hashes) : '';
  }

  diff(a: Saved, b: Saved): string[] {
    return Object.keys({ ...a, ...b }).flatMap((id) =>
      this.#comparer.diff(a[Number(id)], b[Number(id)]).map((place) => `water ${id}: ${place}`),
    );
  }

  exportNeutral(saved: Saved): Saved {
    return saved;
  }

  importNeutral(neutral: unknown): void {
    this.restore((neutral ?? {}) as Saved);
  }

  dispose(): void {
    this.restore({});
  }

  /** Does work on one body, and names it in any refusal. */
  #working({ body: { id } }: FlowPlan, work: () => void): void {
    this.revision++;
    within(entityLabel(this.context.nameOf(id), `entity ${id}`), [], work);
  }

  #plans(): FlowPlan[] {
    return Array.from(this.context.peek(flow).members().ids, (id) => this.#planOf(id));
  }

  #planOf(id: number): FlowPlan {
    const { context } = this;
    const { revision, rowOf, boxes, boxStride, offsets } = context.peek(flow);
    const { position, rotation, scale } = worldPose(context, id);
    return remember(
      this.#known,
      id,
      [revision, context.peek(water).revision, ...position, ...rotation, ...scale],
      () => {
        const body = waterBodies(context).find((one) => one.id === id) as WaterBody;
        const settings = context.view(id, flow) as Flow;
        const frame = frameOf(body, settings.cellSize);
        const key = `${Object.values(frame)} ${boxes[rowOf(id) * boxStride + offsets.initial]?.hash}`;
        return { body, settings, frame, key };
      },
    );
  }

  #basinOf(plan: FlowPlan): FlowBody {
    const { context } = this;
    const { id } = plan.body;
    const started = this.#started.get(id);
    if (started?.key === plan.key) return started;
    const dug = Object.values(context.viewResource(excavation) ?? {});
    const from = [...origins.map((name) => context.peek(name).revision), ...dug];
    return remember(this.#previews, id, from, () => {
      const basin = new FlowBody(plan.key, plan.frame);
      basin.start(context, plan);
      return basin;
    });
  }
}

export const flows = defineResource({ name: flowsName, create: (context) => new Flows(context) });
