import { afterEach, expect, test, vi } from 'vitest';
import { Stepper } from '../../../tools/scene/stepper.ts';

afterEach(() => vi.restoreAllMocks());

/** Steps 600 ticks of a world whose costs, in ms a tick, are given; `accelerator` is what the machine has. */
async function run({ flow, rest = 1, gpu = 3 }, mode = 'auto', accelerator = { ready: Promise.resolve(true) }) {
  let clock = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => clock);
  const spend = (time) => {
    clock += time;
  };
  const world = {
    tick: 0,
    step(_, around) {
      around('flow', () => spend(flow));
      around('bodies', () => spend(rest));
      world.tick++;
    },
    async advance(ticks) {
      spend(ticks * (gpu + rest));
      world.tick += ticks;
    },
  };
  const open = vi.fn(async () => accelerator || undefined);
  const stepper = new Stepper(world, open, mode);
  while (world.tick < 600) await stepper.advance(600 - world.tick);
  expect(world.tick).toBe(600);
  return { share: stepper.acceleratedTicks / 600, opened: open.mock.calls };
}

test('slow water moves to a real GPU, which is opened once', async () => {
  const { share, opened } = await run({ flow: 50 });
  expect(share).toBeGreaterThan(0.95);
  expect(opened).toEqual([[true]]);
});

test('quick water never opens one, however slow the rest is', async () => {
  expect(await run({ flow: 2, rest: 50 })).toEqual({ share: 0, opened: [] });
});

test('a GPU that turns out slower is left after one trial', async () => {
  const { share } = await run({ flow: 20, gpu: 40 });
  expect(share).toBeGreaterThan(0);
  expect(share).toBeLessThanOrEqual(0.1);
});

test.each([null, { ready: Promise.resolve(false) }])(
  'with none to be had or trusted, the CPU goes on',
  async (none) => {
    expect(await run({ flow: 50 }, 'auto', none)).toEqual({ share: 0, opened: [[true]] });
  },
);

test('on and off decide it whatever the cost', async () => {
  expect(await run({ flow: 1, gpu: 40 }, 'on')).toEqual({ share: 1, opened: [[false]] });
  expect(await run({ flow: 50 }, 'off')).toEqual({ share: 0, opened: [] });
});
