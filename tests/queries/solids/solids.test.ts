import fc from 'fast-check';
import { createWorld, math, RepriseError, raycast, readSnapshot, SnapshotFollower } from 'reprise';
import { expect, test } from 'vitest';
import { everywhere } from '../../../engine/geometry/bounds.ts';
import { DynamicTree } from '../../../engine/geometry/dynamic-tree.ts';
import { randomFrom } from '../../../engine/random.ts';
import { solidsOf } from '../../../queries/solids/solids.ts';

test('a dynamic tree finds the boxes that a scan does, as they come in rows, move and go', () => {
  const [random, tree, boxes, leaves] = [randomFrom(1), new DynamicTree(), new Map(), new Map()];
  const around = (centre, reach) => [...centre.map((part) => part - reach), ...centre.map((part) => part + reach)];
  const anywhere = (reach) => around([random() * 3000, random() * 4, random() * 4], reach);
  for (let item = 0; item < 3000; item++) {
    boxes.set(item, around([item, 2, 2], 0.4));
    leaves.set(item, tree.insert(item, boxes.get(item)));
    const other = Math.floor(random() * item);
    if (!boxes.has(other) || item % 3 === 0) continue;
    if (item % 3 === 1) tree.move(leaves.get(other), boxes.set(other, anywhere(random())).get(other));
    else if (boxes.delete(other)) tree.remove(leaves.get(other));
  }
  for (const query of Array.from({ length: 100 }, () => anywhere(3))) {
    const meets = (box) => [0, 1, 2].every((axis) => box[axis] <= query[axis + 3] && box[axis + 3] >= query[axis]);
    const found = [];
    tree.collect(query, found);
    expect(found.sort((a, b) => a - b)).toEqual([...boxes.keys()].filter((item) => meets(boxes.get(item))));
  }
});

const [pick, place] = [fc.nat(100), fc.tuple(fc.nat(6), fc.nat(3), fc.nat(6))];
const shape = fc.constantFrom({ kind: 'box' }, { kind: 'sphere', radius: 0.8 }, { kind: 'cylinder' }, null);
const move = fc.oneof(
  { weight: 3, arbitrary: fc.record({ spawn: fc.record({ shape, transform: fc.record({ position: place }) }), pick }) },
  fc.record({ set: fc.record({ transform: fc.record({ position: place }) }), pick }),
  fc.record({ set: fc.record({ shape }), pick }),
  fc.record({ set: fc.constantFrom({ body: {} }, { body: null }, { parent: null }, { parent: 1 }), pick }),
  fc.record({ remove: pick }),
  fc.record({ restore: pick }),
  fc.record({ step: fc.nat(3) }),
);

function describeSolids(reader) {
  const solids = solidsOf(reader);
  const rays = [0, 1, 2, 3, 4, 5].map((x) => raycast(reader, [x + 0.1, 20, x], math.vec3.normalize([0, -9, 1])));
  const all = solids
    .within(everywhere)
    .map(({ id, body, lineage, bounds, fit }) => [id, body, lineage, [...bounds], fit]);
  return { rays, all, parts: new Map(Array.from(solids.byBody, ([id, parts]) => [id, parts.map((part) => part.id)])) };
}

test('solids that have followed every edit and restore answer as fresh ones do', () =>
  fc.assert(
    fc.asyncProperty(fc.array(move, { minLength: 15, maxLength: 30 }), async (moves) => {
      const [world, follower] = [await createWorld(), new SnapshotFollower()];
      const saved = [world.checkpoint()];
      for (const each of moves) {
        const ids = world.query();
        const id = ids[(each.pick ?? each.remove) % ids.length];
        try {
          if (each.spawn) world.spawn({ ...each.spawn, parent: each.pick % 2 ? id : undefined });
          else if (each.set) world.set(id, each.set);
          else if ('remove' in each) world.remove(id);
          else if ('restore' in each) world.restore(saved[each.restore % saved.length]);
          else world.step(each.step);
        } catch (error) {
          if (!(error instanceof RepriseError)) throw error;
        }
        saved.push(world.checkpoint());
        const fresh = describeSolids(readSnapshot(world.snapshot()));
        expect(describeSolids(world)).toEqual(fresh);
        expect(describeSolids(follower.follow(world.snapshot()))).toEqual(fresh);
      }
      world.dispose();
    }),
    { seed: 8, numRuns: 60 },
  ));
