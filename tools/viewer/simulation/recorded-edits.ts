import type { World } from 'reprise';
import { type Edit, inputsOf } from './edited-world.ts';
import { type CallOrigin, Origins } from './origins.ts';

/**
 * A replay's own calls as edits. The replay's world is never changed, so it can say what their ids meant. It must
 * stand at its first tick. `scratch` gives a world like it, which is free to be overwritten.
 */
export function recordedEdits(world: World, scratch: () => World): Edit[] {
  const { calls, firstTick } = world.recording;
  // The replay's world applies a tick's calls as part of the step, and those may hide what the tick spawned.
  const stepWithoutCalls = (): World => {
    const other = scratch();
    other.restore(world.checkpoint());
    for (const call of calls)
      if (call.kind === 'inputs' && call.tick === world.tick) other.inputs(inputsOf(call.values));
    other.step();
    return other;
  };
  const origins = new Origins(world, stepWithoutCalls);
  // The first tick's other calls are part of the state that the replay starts from.
  const ahead = calls.filter(({ kind, tick }) => tick > firstTick || kind === 'inputs');
  return ahead.map((call) => {
    const spawned: CallOrigin = { kind: 'call', tick: call.tick };
    if (call.kind === 'spawn') origins.remember(call.id, spawned);
    return { call, spawned, originOf: (id) => origins.originOf(id, call.tick) };
  });
}
