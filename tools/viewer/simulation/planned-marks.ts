import type { Entity, Recording, Scene } from 'reprise';
import type { Mark } from '../protocol.ts';

/** An explosion or a launch has its event in the step after its spawn. */
function effectMark({ explosion, projectile, fire }: Entity, tick: number): Mark | undefined {
  if ((explosion ?? projectile ?? fire)?.startTime !== undefined) return undefined;
  if (explosion) return { tick: tick + 1, kind: 'explosion' };
  if (projectile) return { tick: tick + 1, kind: 'launch' };
  return fire ? { tick, kind: 'fire' } : undefined;
}

/** The marks that are known without running anything: from the scene's timeline, and from recorded calls. */
export function plannedMarks({ timeline = [] }: Scene, calls: Recording['calls'], tickRate: number): Mark[] {
  return [
    ...timeline.map((entry) => {
      const tick = Math.round(entry.time * tickRate);
      return ('spawn' in entry && effectMark(entry.spawn, tick)) || { tick, kind: 'timeline' };
    }),
    ...calls.flatMap((call) => [
      { tick: call.tick, kind: call.kind === 'inputs' ? 'input' : 'call' },
      ...[(call.kind === 'spawn' && effectMark(call.entity as Entity, call.tick)) || []].flat(),
    ]),
  ];
}
