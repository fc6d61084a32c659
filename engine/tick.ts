import { applyTimeline } from './scene/timeline.ts';
import type { Simulation } from './simulation.ts';
import type { Globals } from './state.ts';
import type { System } from './system.ts';

/** Called after each system, with its name: for profiling, and for finding where two runs part. */
export type AfterSystem = (system: string) => void;

/** Called in place of each system, which it must `run`. */
export type AroundSystem = (system: string, run: () => void) => void;

/** One tick, written once for `step` and `advance`: it yields each system for its caller to run. */
export function* tickOf(
  simulation: Simulation,
  inputs: Globals['inputs'] | undefined,
  afterSystem?: AfterSystem,
): Generator<System> {
  simulation.beginTick(inputs);
  simulation.inSystems = true;
  try {
    for (const system of simulation.rules.systems) {
      yield system;
      afterSystem?.(system.name);
    }
  } finally {
    simulation.inSystems = false;
  }
  applyTimeline(simulation);
}
