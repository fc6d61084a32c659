import type { Component } from '../../engine/component.ts';
import { defineSystem } from '../../engine/system.ts';
import type { SampleForecast } from '../../queries/water/forecast.ts';
import { bodyCodeOf } from '../on-demand.ts';

/** Gives bodies the lift and the drag of the water for this tick's step, and notes their splashes and wakes. */
export const buoyancy = defineSystem<Component>({
  name: 'buoyancy',
  run(context) {
    bodyCodeOf(context)?.float(context);
  },
});

export const bodySamples: SampleForecast = (context, expect) => bodyCodeOf(context)?.bodySamples(context, expect);
