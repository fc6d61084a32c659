import type { Component } from '../../engine/component.ts';
import { defineSystem } from '../../engine/system.ts';
import { flows } from './flows.ts';

/** Starts new flowing water from the world as the tick finds it, before anything has moved. */
export const filling = defineSystem<Component>({
  name: 'filling',
  run(context) {
    context.resource(flows)?.start();
  },
});

/** Fits flowing water to this tick's ground, bodies and blasts, and steps it. */
export const flowing = defineSystem<Component>({
  name: 'flow',
  run(context) {
    context.resource(flows)?.step();
  },
  async runAsync(context) {
    await context.resource(flows)?.advance();
  },
});
