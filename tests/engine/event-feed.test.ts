import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEventFeed } from '../../engine/event-feed.ts';
import { createGame, createStill } from './kernel.ts';

/** The fuse is lit by an input, and burns until tick 10, or for the `delay` that is given. */
const fuse = {
  name: 'fuse',
  run(context) {
    const { lit, delay = 0 } = context.input('a') ?? {};
    if (lit && context.tick === 10 + delay) context.emit({ type: 'blast', key: 'the blast' });
  },
};

async function blastAtTen(options = {}) {
  const world = await createStill({ systems: [fuse], ...options });
  const feed = createEventFeed(world);
  const read = () => feed.read().map(({ status, event }) => `${status} ${event.tick}`);
  world.step(5);
  const before = world.checkpoint();
  world.input('a', { lit: true }, 7);
  world.step(10);
  expect(read()).toEqual(['predicted 10']);
  return { world, read, before, feed };
}

test('a blast that is run again is told once, and confirmed once', async () => {
  const { world, read, before } = await blastAtTen();
  world.input('b', 1, 5);
  world.hashAt(12);
  expect(read()).toEqual([]);
  world.restore(before);
  world.input('a', { lit: true });
  for (let tick = 0; tick < 10; tick++) expect([world.step(), read()]).toEqual([undefined, []]);
  world.confirm(9);
  expect(read()).toEqual([]);
  world.confirm(10);
  expect([read(), read()]).toEqual([['confirmed 10'], []]);
  world.seek(0);
  world.step(15);
  expect(read()).toEqual([]);
});

test('run again without its cause, it is cancelled once', async () => {
  const late = await blastAtTen();
  late.world.input('a', { lit: false }, 7);
  expect([late.read(), late.read()]).toEqual([['cancelled 10'], []]);

  const { world, read, before } = await blastAtTen();
  world.restore(before);
  world.step(4);
  expect(read()).toEqual([]);
  world.step(6);
  world.confirm(15);
  expect([read(), read()]).toEqual([['cancelled 10'], []]);
});

test('one that moves to another tick under the same key is not told again', async () => {
  const { world, read } = await blastAtTen();
  world.input('a', { lit: true, delay: 2 }, 7);
  world.confirm(15);
  expect(read()).toEqual(['confirmed 12']);
});

test('after a restore to before it was confirmed, it is news again', async () => {
  const { world, read, before, feed } = await blastAtTen();
  world.confirm(15);
  read();
  world.restore(before);
  world.input('a', { lit: true });
  world.step(6);
  expect(read()).toEqual(['predicted 10']);
  feed.dispose();
  world.input('a', { lit: false }, 5);
  expect(read()).toEqual([]);
});

test('it is confirmed when it leaves the recording', async () => {
  const { world, read } = await blastAtTen({ record: { window: 1 } });
  world.step(120);
  expect(read()).toEqual(['confirmed 10']);
});

test('whatever the lateness, what is confirmed is what a punctual world emits, and the rest is cancelled', async () => {
  const late = fc.array(fc.record({ push: fc.integer({ min: -1, max: 1 }), delay: fc.nat(8) }), {
    minLength: 40,
    maxLength: 40,
  });
  let cancellations = 0;
  await fc.assert(
    fc.asyncProperty(late, async (inputs) => {
      const [world, punctual] = [await createGame(), await createGame()];
      const feed = createEventFeed(world);
      const [expected, confirmed, open] = [[], [], new Set()];
      for (let now = 1; now <= 50; now++) {
        if (inputs[now - 1]) punctual.input('a', { push: inputs[now - 1].push });
        punctual.step();
        expected.push(...punctual.events.map(({ key }) => key));
        world.step();
        world.inputs(
          inputs.flatMap(({ push, delay }, tick) =>
            tick + delay + 1 === now ? { player: 'a', value: { push }, tick } : [],
          ),
        );
        world.confirm(now === 50 ? now : Math.max(now - 9, 0));
        for (const { status, event } of feed.read()) {
          expect(open.has(event.key)).toBe(status !== 'predicted');
          if (!open.delete(event.key)) open.add(event.key);
          if (status === 'confirmed') confirmed.push(event.key);
          if (status === 'cancelled') cancellations++;
        }
      }
      expect([confirmed, open.size, world.hash()]).toEqual([expected, 0, punctual.hash()]);
    }),
    { seed: 5, numRuns: 15 },
  );
  expect(cancellations).toBeGreaterThan(15);
});
