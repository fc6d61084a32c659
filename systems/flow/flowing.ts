import type { Component } from '../../engine/component.ts';
import { defineSystem, type System } from '../../engine/system.ts';
import type { SampleForecast } from '../../queries/water/forecast.ts';
import { flows } from './resource.ts';

/** Starts new flowing water from the world as the tick finds it, before anything has moved. */
export const filling = defineSystem<Component>({
  name: 'filling',
  run(context) {
    context.resource(flows)?.start();
  },
});

/**
 * Fits flowing water to this tick's ground, bodies and blasts, and steps it. `forecasts` are those of all who sample
 * it.
 */
export function flowing(forecasts: readonly SampleForecast[]): System {
  return defineSystem<Component>({
    name: 'flow',
    run(context) {
      context.resource(flows)?.step();
    },
    async runAsync(context) {
      await context.resource(flows)?.advance(forecasts);
    },
  });
}
