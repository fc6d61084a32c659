import type { Component } from '../../engine/component.ts';
import { defineSystem } from '../../engine/system.ts';
import type { SampleForecast } from '../../queries/water/forecast.ts';
import { bodyCodeOf } from '../bodies/bodies.ts';

/** Gives bodies the lift and the drag of the water for this tick's step, and notes their splashes and wakes. */
export const buoyancy = defineSystem<Component>({
  name: 'buoyancy',
  run(context) {
    bodyCodeOf<typeof import('./flotation.ts')>(context)?.float(context);
  },
});

export const bodySamples: SampleForecast = (context, expect) =>
  bodyCodeOf<typeof import('./flotation.ts')>(context)?.bodySamples(context, expect);
