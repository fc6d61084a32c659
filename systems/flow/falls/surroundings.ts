import { flow } from '../../../components/flow/flow.ts';
import type { Component } from '../../../engine/component.ts';
import type { Context } from '../../../engine/context.ts';
import type { vec3 } from '../../../engine/math/index.ts';
import { raycast } from '../../../queries/casts/raycast.ts';
import { isWithinOutline, type RestingWater, waterEntities } from '../../../queries/water/bodies.ts';

/** Another body of water, that falling water may land in. */
export interface Receiver {
  readonly id: number;
  readonly body: RestingWater;
  readonly flows: boolean;
  /** The world y that it takes water at: the bottom of a flow, or the level of any other. */
  readonly height: number;
}

/** What lies around and below one flowing body, in one tick. */
export class Surroundings {
  #receivers: readonly Receiver[] | undefined;

  constructor(
    private readonly context: Context<Component>,
    private readonly own: number,
  ) {}

  /** The highest other water that is under a point. */
  receiverUnder(x: number, y: number, z: number): Receiver | undefined {
    this.#receivers ??= this.#listReceivers();
    return this.#receivers.find(({ body, height }) => height < y && isWithinOutline(body, x, z));
  }

  /** Metres to the first solid along a ray; Infinity if none is within reach. */
  distanceToSolid(origin: vec3.ReadonlyVec3, direction: vec3.ReadonlyVec3, reach: number): number {
    return raycast(this.context, origin, direction, reach)?.distance ?? Infinity;
  }

  #listReceivers(): Receiver[] {
    const { context } = this;
    return waterEntities(context)
      .filter(({ id }) => id !== this.own)
      .map(({ id, resting: body }): Receiver => {
        const flows = context.has(id, flow);
        return { id, body, flows, height: body.center[1] - (flows ? body.depth : 0) };
      })
      .sort((a, b) => b.height - a.height);
  }
}
