import { LeasedContext } from './leased-context.ts';
import { refusePromise } from './misuse.ts';
import type { Simulation } from './simulation.ts';
import type { Globals } from './state.ts';
import type { System } from './system.ts';
import { applyTimeline } from './timeline.ts';

/** Called after each system, with its name: for profiling, and for finding where two runs part. */
export type AfterSystem = (system: string) => void;

/** Called in place of each system, which it must `run`. */
export type AroundSystem = (system: string, run: () => void) => void;

/** A system that is due, and the context to run it with. */
export interface Turn {
  readonly system: System;
  readonly context: LeasedContext;
}

export function runTurn({ system, context }: Turn): void {
  refusePromise('system', system.name, system.run(context));
}

/** One tick, written once for `step` and `advance`: it yields each system for its caller to run. */
export function* tickOf(
  simulation: Simulation,
  inputs: Globals['inputs'] | undefined,
  afterSystem?: AfterSystem,
): Generator<Turn> {
  const context = new LeasedContext(simulation);
  simulation.beginTick(inputs);
  try {
    for (const system of simulation.rules.systems) {
      simulation.running = system.name;
      yield { system, context };
      simulation.markColumns(true);
      afterSystem?.(system.name);
    }
  } finally {
    simulation.markColumns(true);
    simulation.running = undefined;
    LeasedContext.end(context);
  }
  applyTimeline(simulation);
}
