import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createDriver } from '../../index.ts';
import { createStill } from './kernel.ts';

async function driven(options) {
  const world = await createStill({ systems: [{ name: 'tick', run: (context) => context.emit({ type: 'tick' }) }] });
  return [world, createDriver(world, options)];
}

test.each([30, 60, 144])('ten seconds at %i frames a second are 600 ticks', async (rate) => {
  const [world, driver] = await driven();
  for (let frame = 0; frame < 10 * rate; frame++) driver.update(1 / rate);
  expect(world.tick).toBe(600);
});

test('ticks and alpha add up to the time passed, and no event is missed', () => {
  const frames = fc.array(fc.double({ min: 0, max: 0.1, noNaN: true }));
  const property = fc.asyncProperty(frames, fc.constantFrom(0.25, 1, 3), async (frames, speed) => {
    const [world, driver] = await driven({ speed });
    const heard = [];
    let passed = 0;
    for (const elapsed of frames) {
      const { alpha, events } = driver.update(elapsed);
      heard.push(...events.map(({ tick }) => tick));
      passed += elapsed;
      expect(world.snapshot(alpha).tick + alpha).toBeCloseTo(passed * speed * 60, 7);
    }
    expect(heard).toEqual(Array.from({ length: world.tick }, (_, index) => index + 1));
  });
  return fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a pause holds the picture and owes nothing', async () => {
  const [, driver] = await driven();
  const { alpha } = driver.update(0.025);
  driver.paused = true;
  expect(driver.update(5)).toEqual({ ticks: 0, alpha, events: [], dropped: 0 });
  driver.paused = false;
  expect(driver.update(0).ticks).toBe(0);
});

test('catching up after a stall is bounded', async () => {
  const [, driver] = await driven({ maxCatchUp: 0.5 });
  expect(driver.update(60)).toMatchObject({ ticks: 30, dropped: 59.5 });
  expect(driver.update(1 / 60).ticks).toBe(1);
});

test('bad times and speeds are refused', async () => {
  const [world, driver] = await driven();
  expect(() => driver.update(NaN)).toThrow('elapsed is NaN');
  expect(() => Object.assign(driver, { speed: -1 })).toThrow('speed is -1');
  expect(() => createDriver(world, { sped: 2 })).toThrow('did you mean "speed"?');
  expect(driver.update(1 / 60).ticks).toBe(1);
});
