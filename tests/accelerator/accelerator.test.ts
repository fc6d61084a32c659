import {
  createWorld,
  defineSystem,
  flowDiagnostics,
  flowStateOf,
  loadScene,
  recordReplay,
  resetFlow,
  sampleWater,
} from 'reprise';
import { createAccelerator } from 'reprise/gpu';
import { createHeadlessAccelerator } from 'reprise/node';
import { verifyReplay } from 'reprise/testing';
import seedrandom from 'seedrandom';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { block, terrace, water } from '../systems/flow/scenes.ts';
import { coupled, coupledTicks, hashesOf, spied, tampered } from './coupled.ts';

const warn = vi.fn();
const accelerator = await createHeadlessAccelerator({ onWarning: warn });
const hashes = await hashesOf(coupled, coupledTicks);
afterAll(() => accelerator.dispose());

/** How much each of the accelerator's totals rises by during some work. */
async function traffic(work) {
  const before = accelerator.diagnostics;
  await work();
  return Object.fromEntries(
    Object.entries(accelerator.diagnostics).map(([name, total]) => [name, total - before[name]]),
  );
}

/** Seven tiles in a row, all in motion, with a crate in the first. */
const canal = {
  entities: [
    water([24, 1], { initial: { level: [Array.from({ length: 24 }, (_, index) => 0.1 * (index % 2))] } }),
    block([-21, 0, 0], [0.3, 0.2, 0.3], { density: 400 }),
  ],
};

test('every tick of a scene with every kind of coupling has the hash of the CPU, and its replay verifies with no GPU', async () => {
  const world = await loadScene(coupled, { accelerator });
  const chunks = [];
  const recorder = recordReplay(world, (bytes) => chunks.push(bytes.slice()));
  const seen = new Set();
  const { ticks, misses } = await traffic(async () => {
    for (let tick = 1; tick <= coupledTicks; tick++) {
      await world.advance();
      expect(world.hash(), `tick ${tick}`).toBe(hashes[tick]);
      for (const { type } of world.events) seen.add(type);
    }
  });
  expect({ ticks, misses }).toEqual({ ticks: coupledTicks, misses: 0 });
  expect([...seen]).toEqual(expect.arrayContaining(['explosion', 'hit', 'splash']));
  expect(world.get(world.find('fire'), 'fire').dousedAge).toBeGreaterThan(0);
  recorder.finish();
  expect(await verifyReplay(Buffer.concat(chunks))).toBeUndefined();
});

test('one long advance foresees all that the built-in systems read, and leaves keyframes to seek from', async () => {
  const world = await loadScene(coupled, { accelerator });
  expect(await traffic(() => world.advance(coupledTicks))).toMatchObject({ ticks: coupledTicks, misses: 0 });
  expect(world.hash()).toBe(hashes[coupledTicks]);
  world.seek(31);
  expect(world.hash()).toBe(hashes[31]);
});

test('a waterfall has the hashes of the CPU too, with no miss', async () => {
  const scene = { tickRate: 20, entities: terrace(1.5, 0.3, { cellSize: 0.25, initial: { level: [[1.7, -9]] } }) };
  const world = await loadScene(scene, { accelerator });
  expect(await traffic(() => world.advance(36))).toMatchObject({ ticks: 36, misses: 0 });
  expect(flowDiagnostics(world, 'water').falling).toBeGreaterThan(0.01);
  expect(world.hash()).toBe((await hashesOf(scene, 36))[36]);
});

test('switching between CPU and GPU at random ticks, and rewinding, changes nothing', async () => {
  const random = seedrandom.alea('switching');
  const world = await loadScene(coupled, { record: { keyframeInterval: 5 } });
  const { ticks } = await traffic(async () => {
    while (world.tick < coupledTicks - 4) {
      const [count, way] = [1 + Math.floor(3 * random()), random()];
      world.accelerator = way < 0.85 ? accelerator : undefined;
      if (way < 0.1) world.seek(Math.max(world.tick - count, 0));
      else if (way < 0.45) world.step(count);
      else await world.advance(count);
      if (random() < 0.3) expect(world.hash()).toBe(hashes[world.tick]);
    }
  });
  expect(ticks).toBeGreaterThan(8);
  expect(world.hash()).toBe(hashes[world.tick]);
});

test('a tick takes one round trip, and brings back only the water round a floater', async () => {
  const world = await loadScene(canal, { accelerator });
  await world.advance(2);
  const [two, seven] = [await traffic(() => world.advance(2)), await traffic(() => world.advance(7))];
  const [sent, fetched] = ['bytesSent', 'bytesFetched'].map((name) => (seven[name] - two[name]) / 5);
  const planeBytes = 192 * 8 * 4;
  expect(seven.trips - two.trips).toBe(5);
  expect(sent).toBeLessThan(planeBytes / 2);
  expect(fetched).toBeLessThan(2 * planeBytes);
  // The end of an advance brings back every plane that has changed.
  expect(two.bytesFetched).toBeGreaterThan(5 * planeBytes);
});

test('when every advance is of one tick, the whole state comes back with that tick, in the same trip', async () => {
  const world = await loadScene(canal, { accelerator });
  const frame = async () => {
    await world.advance();
    world.snapshot();
  };
  for (let tick = 0; tick < 3; tick++) await frame();
  expect(await traffic(frame)).toMatchObject({ trips: 1, misses: 0 });
});

test('a snapshot shares the tiles that have not changed, and those of the depths before', async () => {
  const world = await loadScene({ entities: [water([16, 4], { sources: [{ position: [-15, 0] }] })] }, { accelerator });
  const tilesAfter = async (ticks) => {
    await world.advance(ticks);
    return flowStateOf(world, world.find('water')).tiles;
  };
  const [before, now] = [await tilesAfter(2), await tilesAfter(1)];
  expect(now.bed).toBe(before.bed);
  expect(now.depth[0]).not.toEqual(before.depth[0]);
  expect(now.depthBefore[0]).toBe(before.depth[0]);
  expect(now.depth[3]).toBeDefined();
  for (const plane of Object.keys(now)) expect(now[plane][3]).toBe(before[plane][3]);
});

test('more tiles than a readback had room for take one more trip, and share a buffer', async () => {
  const level = [Array.from({ length: 128 }, (_, index) => 0.1 * (index % 2))];
  const scene = { entities: [water([255, 4.25], { initial: { level } })] };
  const world = await loadScene(scene, { accelerator });
  expect(await traffic(() => world.advance(2))).toMatchObject({ ticks: 2, trips: 2 + 2, misses: 0 });
  expect(world.hash()).toBe((await hashesOf(scene, 2))[2]);
  const [first, second] = flowStateOf(world, world.find('water')).tiles.velocityX;
  expect(first.buffer === second.buffer).toBe(true);
});

test('no pipeline is given an override, and only a mapped buffer is unmapped', async () => {
  const [overrides, statesAtUnmap] = [[], []];
  const { device } = accelerator;
  const watched = spied(device, {
    createComputePipelineAsync(descriptor) {
      overrides.push(Object.keys(descriptor.compute.constants ?? {}));
      return device.createComputePipelineAsync(descriptor);
    },
    createBuffer(descriptor) {
      const buffer = device.createBuffer(descriptor);
      const unmap = buffer.unmap.bind(buffer);
      return Object.defineProperty(buffer, 'unmap', { value: () => statesAtUnmap.push(buffer.mapState) && unmap() });
    },
  });
  const own = createAccelerator(watched);
  const world = await loadScene(canal, { accelerator: own });
  await world.advance(3);
  expect([own.diagnostics.ticks, overrides.length > 10, overrides.flat()]).toEqual([3, true, []]);
  expect(new Set(statesAtUnmap)).toEqual(new Set(['mapped']));
  world.dispose();
  own.dispose();
});

describe('water that was not foreseen is the same too', () => {
  test.each(['craters', 'flow'])("for a game's system that samples anywhere, after %s", async (after) => {
    const runs = [];
    for (const options of [{}, { accelerator }]) {
      const samples = [];
      const run = (context) => context.tick > 4 && samples.push(sampleWater(context, [40 * context.random() - 16, 0]));
      const world = await loadScene(canal, { ...options, systems: [defineSystem({ name: 'probe', after, run })] });
      const { misses } = await traffic(() => world.advance(10));
      runs.push({ samples, hash: world.hash() });
      expect(misses).toBe(options.accelerator ? 1 : 0);
    }
    expect(runs[1]).toEqual(runs[0]);
  });

  test('and a place that is sampled while it is dry is already prefetched when the water gets there', async () => {
    const scene = { tickRate: 20, entities: [water([24, 1], { initial: { level: [[1, -9]] } })] };
    const depths = [];
    const run = (context) => context.tick > 2 && depths.push(sampleWater(context, [4.9, 0]).depth);
    const world = await loadScene(scene, { accelerator, systems: [defineSystem({ name: 'probe', run })] });
    await world.advance(2);
    sampleWater(world, [4.9, 0]);
    expect((await traffic(() => world.advance(23))).misses).toBe(0);
    expect([depths[3], depths.at(-1) > 0]).toEqual([0, true]);
  });

  test('for a body that a system puts there, while another is pressing on the water', async () => {
    const crate = block([10, 0, 0], [0.3, 0.2, 0.3], { density: 400, velocity: [2, 0, 0] });
    const run = (context) => context.tick === 4 && context.spawn(crate);
    const systems = [defineSystem({ name: 'dropper', after: 'craters', run })];
    const world = await loadScene(canal, { systems, accelerator });
    expect((await traffic(() => world.advance(7))).misses).toBe(1);
    expect(world.hash()).toBe((await hashesOf(canal, 7, { systems }))[7]);
  });

  test('and a hash that is asked for while the GPU works disturbs nothing', async () => {
    const world = await loadScene(canal, { accelerator });
    const peek = vi.fn(() => world.hash() && sampleWater(world, [5, 0]));
    const peeking = setInterval(peek, 1);
    await world.advance(5).finally(() => clearInterval(peeking));
    expect(peek).toHaveReturned();
    expect(world.hash()).toBe((await hashesOf(canal, 5))[5]);
  });
});

test('water that is reset, resized or removed between advances follows', async () => {
  const results = [];
  for (const options of [{}, { accelerator }]) {
    const world = await loadScene(canal, options);
    const id = world.find('water');
    const edits = [
      () => resetFlow(world, id),
      () => world.set(id, { flow: { cellSize: 0.5 } }),
      () => world.remove(id),
    ];
    const seen = [];
    for (const edit of [...edits, () => {}]) {
      const { ticks } = await traffic(() => world.advance(2));
      expect(ticks).toBe(options.accelerator && world.has(id) ? 2 : 0);
      seen.push(world.hash());
      edit();
    }
    results.push(seen);
  }
  expect(results[1]).toEqual(results[0]);
});

test('water that would need endless substeps is refused in the same words, and the GPU stays in use', async () => {
  const world = await createWorld({ accelerator, gravity: [0, -10000, 0] });
  world.spawn(water([0.02, 0.02], { cellSize: 0.01 }, 9000));
  await expect(world.advance()).rejects.toThrow(/"water".*substeps a second.*flow\.cellSize/);
  expect([world.tick, accelerator.isActive]).toEqual([0, true]);
});

test('what is not an accelerator, a device or an option is refused', async () => {
  await expect(createWorld({ accelerator: Promise.resolve(accelerator) })).rejects.toThrow(/await createHeadless/);
  expect(() => createAccelerator(undefined)).toThrow('GPUDevice');
  expect(() => createAccelerator(accelerator.device, { smallest: 1 })).toThrow('smallestGrid');
});

test('a device that reorders one sum fails the self-test, and leaves the work to the CPU with one warning', async () => {
  const onWarning = vi.fn();
  // (a + b) + c becomes a + (b + c), where that first appears in each shader.
  const sums = /let (\w+) = fence\((\w+) \+ (\w+)\);([^;]*;)?\nlet (\w+) = fence\(\1 \+ (\w+)\);/;
  const reorder = (code) => code.replace(sums, 'let $1 = fence($2 + $3);$4\nlet $5 = fence($2 + fence($3 + $6));');
  const careless = createAccelerator(tampered(accelerator.device, reorder), { onWarning });
  const world = await loadScene(coupled, { accelerator: careless });
  await world.advance(5);
  expect([await careless.ready, careless.diagnostics.ticks, world.hash()]).toEqual([false, 0, hashes[5]]);
  expect(onWarning.mock.calls).toEqual([[expect.stringMatching(/self-test: its \w+ differs/)]]);
});

// Last, since it ends the device.
test('destroying the device in mid-advance, or before a result is read, gives one warning and the same hash', async () => {
  const waiting = await loadScene(canal, { accelerator });
  await waiting.advance(3);
  let flows = 0;
  const afterSystem = (name) =>
    name === 'craters' && ++flows === 12 && setImmediate(() => accelerator.device.destroy());
  const world = await loadScene(coupled, { accelerator, afterSystem });
  expect(warn).not.toHaveBeenCalled();
  expect((await traffic(() => world.advance(coupledTicks))).ticks).toBeOneOf([11, 12]);
  expect(world.hash()).toBe(hashes[coupledTicks]);
  expect(waiting.hash()).toBe((await hashesOf(canal, 3))[3]);
  expect([accelerator.isActive, warn.mock.calls.length]).toEqual([false, 1]);
});
