import { breakable, fragment, mark, rubble } from '../../components/breakable.ts';
import type { Component } from '../../engine/component.ts';
import { defineSystem } from '../../engine/system.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import type { SampleForecast } from '../../queries/water/forecast.ts';
import { bodyCodeOf } from '../bodies/bodies.ts';

/** Breaks solids by the blows of bodies, by water and by their own weight. Blast and rounds do so in their own systems. */
export const breaking = defineSystem<Component>({
  name: 'breaking',
  run(context) {
    bodyCodeOf<typeof import('./strain.ts')>(context)?.strain(context);
  },
});

/** A fixed breakable solid samples the water within a few pieces of its sides. */
export const breakableSamples: SampleForecast = (context, expect) => {
  for (const id of context.query(breakable)) {
    const solid = solidsOf(context).get(id);
    if (!solid || solid.body) continue;
    const [minX, , minZ, maxX, , maxZ] = solid.bounds;
    const reach = 4 * (solid.shape.pieces?.size ?? context.view(id, breakable)?.pieceSize ?? 1);
    if (minX <= maxX) expect(minX - reach, minZ - reach, maxX + reach, maxZ + reach);
  }
};

/** Removes the smallest fragments and the oldest marks, of those that are over their budgets. */
export const clearing = defineSystem<Component>({
  name: 'clearing',
  run(context) {
    const [fragments, marks] = [context.peek(fragment), context.peek(mark)];
    if (fragments.count + marks.count === 0) return;
    const { fields } = rubble;
    const budgets = context.view(context.query(rubble)[0] ?? 0, rubble);
    const { budget = fields.budget.default as number, marks: mostMarks = fields.marks.default as number } =
      budgets ?? {};
    if (marks.count > mostMarks)
      for (const id of context.query(mark).slice(0, marks.count - mostMarks)) context.remove(id);
    if (fragments.count <= budget) return;
    const sized = context.query(fragment).map((id) => ({ id, volume: context.view(id, fragment)?.volume ?? 0 }));
    for (const { id } of sized.sort((a, b) => a.volume - b.volume).slice(0, sized.length - budget))
      if (context.has(id)) context.remove(id);
  },
});
