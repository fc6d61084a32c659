import { body } from '../../components/body.ts';
import { flow } from '../../components/flow/flow.ts';
import { excavation } from '../../components/shape/excavation.ts';
import { shape } from '../../components/shape/shape.ts';
import { transform } from '../../components/transform.ts';
import { water } from '../../components/water/water.ts';
import { ChangeTracker } from '../../engine/changes.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { FlowBody, type FlowPlan } from './flow-body.ts';

/**
 * The water that flowing bodies would start with, if they started now. Each is kept until the world's solids change.
 */
export class Previews {
  readonly #bodies = new Map<number, FlowBody>();
  readonly #changes = new ChangeTracker([flow, water, transform, 'identity', shape, body]);
  /** The craters of each terrain at the last look. */
  #craters: readonly unknown[] = [];
  #revision = 0;

  constructor(private readonly context: Context<Component>) {}

  /** Rises whenever a preview is dropped for being out of date. */
  get revision(): number {
    if (this.#bodies.size) this.#dropOutdated();
    return this.#revision;
  }

  /** `earlier` is the entity's water on the grid that it last ran on, if it has run. */
  of(plan: FlowPlan, earlier: FlowBody | undefined): FlowBody {
    this.#dropOutdated();
    let preview = this.#bodies.get(plan.body.id);
    if (!preview) {
      preview = new FlowBody(plan.key, plan.recipe, plan.frame);
      if (earlier?.recipe === plan.recipe) preview.takeOver(this.context, plan, earlier);
      else preview.start(this.context, plan);
      this.#bodies.set(plan.body.id, preview);
    }
    return preview;
  }

  delete(id: number): void {
    if (this.#bodies.delete(id)) this.#revision++;
  }

  clear(): void {
    this.#bodies.clear();
    this.#revision++;
  }

  #dropOutdated(): void {
    const craters = Object.values(this.context.viewResource(excavation) ?? {});
    const isDug = craters.length !== this.#craters.length || craters.some((one, index) => one !== this.#craters[index]);
    this.#craters = craters;
    if (this.#changes.since(this.context).size > 0 || isDug) this.clear();
  }
}
