import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';

/**
 * How a feature announces where it will sample water in the next tick: it calls `expect` with boxes in the world. Only
 * an accelerator asks, to fetch that water in good time. A forecast that is wrong costs time, and changes no result.
 */
export type SampleForecast = (
  context: Context<Component>,
  expect: (minX: number, minZ: number, maxX: number, maxZ: number) => void,
) => void;

/** A forecast covers this many ticks of travel at the present speed, which leaves room to gain some. */
export const forecastTicks = 1.5;
