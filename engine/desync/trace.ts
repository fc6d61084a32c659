import { type Checkpoint, checkpointOf } from '../checkpoint.ts';
import type { Component } from '../component.ts';
import type { Digest } from '../state.ts';
import type { AroundSystem } from '../tick.ts';
import { World } from '../world.ts';

/** One tick, seen from inside. */
export interface TickTrace {
  readonly before: Checkpoint;
  /** The state after each system, for comparing; it is not one to restore. */
  readonly stages: readonly { readonly system: string; readonly after: Checkpoint }[];
  /** Returns to before the tick, and keeps the recording. False if a late input or a restore has made that impossible. */
  rewind(): boolean;
}

/** Steps a world by one tick, and keeps its state after each system. */
export function traceTick<C extends Component>(world: World<C>, around?: AroundSystem): TickTrace {
  const { simulation, history } = World.partsOf(world);
  const capture = (): Checkpoint => checkpointOf(simulation, simulation.captureState(), {});
  const [before, comeBack, revision] = [capture(), history.hold(), history.revision];
  const rewind = (): boolean => {
    const holds = revision === history.revision && before.tick >= history.firstTick;
    if (holds) comeBack();
    return holds;
  };
  const stages: TickTrace['stages'][number][] = [];
  world.step(1, (system, run) => {
    if (around) around(system, run);
    else run();
    stages.push({ system, after: capture() });
  });
  return { before, stages, rewind };
}

/** A world's hash, with a short one for each component and resource in use, as a replay holds them. */
export function digestOf<C extends Component>(world: World<C>): Digest {
  return World.partsOf(world).simulation.digest();
}
