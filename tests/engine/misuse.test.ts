import {
  applyTorque,
  createPlayer,
  createWorld,
  defineCommand,
  defineComponent,
  defineResource,
  defineSystem,
  RepriseError,
  raycast,
  readReplay,
  recordReplay,
  worldPose,
} from 'reprise';
import { describe, expect, test } from 'vitest';
import { createGame, createStill, expectRefusal } from './kernel.ts';
import { recordInMemory } from './replay/games.ts';

describe('code that waits', () => {
  test.each([
    ['system "ai" is async', () => defineSystem({ name: 'ai', async run() {} })],
    ['command "go" is async', () => defineCommand({ name: 'go', async run() {} })],
    ['mind.settle is async', () => defineComponent({ name: 'mind', fields: {}, async settle() {} })],
  ])('%s', (message, define) => expect(define).toThrow(message));

  test('a system that returns a promise is refused, and what it does later changes nothing', async () => {
    let later;
    const run = (context) => (later = Promise.resolve().then(() => context.spawn({})));
    const world = await createStill({ systems: [{ name: 'ai', run }] });
    expectRefusal(world, () => world.step(), 'system "ai" returned a promise');
    await expect(world.advance()).rejects.toThrow('system "ai" returned a promise');
    await expect(later).rejects.toThrow('kept past the tick');
    expect(world.query()).toEqual([]);
  });
});

test('a context that is kept past its tick or its command is refused, then and in later ticks', async () => {
  const kept = [];
  const keep = defineCommand({ name: 'keep', run: (context) => void kept.push(context) });
  const run = (context) => void (context.tick === 1 ? kept.push(context) : kept[0].spawn({}));
  const world = await createStill({ systems: [{ name: 'keeper', run }], commands: [keep] });
  world.step();
  world.perform(keep, undefined);
  for (const context of kept)
    for (const use of [() => context.spawn({}), () => context.random(), () => context.query(), () => context.tick])
      expectRefusal(world, use, 'kept past the tick or the call');
  expectRefusal(world, () => world.step(), 'kept past the tick or the call');
});

test("a resource's context reads at any time, and changes nothing between calls", async () => {
  const nothing = () => null;
  const methods = { capture: nothing, restore() {}, hash: () => '', diff: () => [], exportNeutral: nothing };
  const holder = defineResource({ name: 'holder', create: (context) => ({ ...methods, context }) });
  const world = await createStill({ resources: [holder] });
  const { context } = world.resource(holder);
  expect(context.has(world.spawn({}))).toBe(true);
  expectRefusal(world, () => context.spawn({}), 'only during a tick or a command');
});

test('every use of a disposed world is refused', async () => {
  const world = await createWorld({ physics: false });
  const [id, player, { get }] = [world.spawn({ shape: { kind: 'box' } }), createPlayer(world), world];
  const members = [...Object.keys(world), ...Object.getOwnPropertyNames(Object.getPrototypeOf(world))];
  world.dispose();
  const lasting = ['constructor', 'dispose', 'tickRate', 'dt', 'duration'];
  for (const name of members.filter((member) => !lasting.includes(member)))
    await expect((async () => world[name]())(), name).rejects.toThrow('has been disposed');
  const uses = [() => get(id, 'shape'), () => worldPose(world, id), () => raycast(world, [0, 9, 0], [0, -1, 0])];
  for (const use of [...uses, () => player.seek(0)]) expect(use).toThrow('has been disposed');
});

test('recorded calls cannot be written to, in a world or in a replay', async () => {
  const world = await createGame();
  const file = recordInMemory(world);
  world.spawn({ mover: { position: [1, 2, 3] } });
  file.recorder.finish();
  for (const { calls } of [world.recording, readReplay(file.bytes())]) {
    expect(() => calls[0].entity.mover.position.fill(44)).toThrow(TypeError);
    expect(() => calls.pop()).toThrow(TypeError);
  }
});

test('an argument that a call does not take is refused, but a call may be handed to map', async () => {
  const world = await createWorld({ physics: false });
  const id = world.spawn({ name: 'one' });
  for (const [call, message] of [
    [() => world.hash(5), 'world.hash takes no arguments, and was also given 5'],
    [() => world.spawn({}, { light: {} }), 'world.spawn takes at most 1 argument'],
    [() => world.has(id, 'light', 'shape'), 'world.has takes at most 2 arguments'],
    [() => world.step(1, 2), 'around is 2'],
    [() => world.snapshot(1, { offset: 1 }), 'did you mean "timeOffset"'],
    [() => world.inputs([{ player: 'a', value: 1, tik: 0 }]), 'did you mean "tick"'],
    [() => applyTorque(world, id, [0, 1, 0], [1, 0, 0]), 'applyTorque takes at most 3 arguments'],
  ])
    expectRefusal(world, call, message);
  expect(world.query().map(world.nameOf)).toEqual(['one']);
});

describe('a write that returns a promise', () => {
  test('stops the recording when it rejects', async () => {
    const world = await createGame();
    let writes = 0;
    const recorder = recordReplay(world, async () => expect(++writes, 'disk full').toBeLessThan(4));
    world.step(100);
    await new Promise(setImmediate);
    const before = writes;
    world.step(100);
    expect([writes, recorder.failure.message]).toEqual([before, expect.stringContaining('disk full')]);
    expect(() => recorder.finish()).toThrow('disk full');
  });

  test('fails `finish` if it is the very last that rejects', async () => {
    const isEnd = (bytes) => Buffer.from(bytes).toString('latin1', 0, 4) === 'DONE';
    const write = (bytes) => (isEnd(bytes) ? Promise.reject(new RepriseError('disk full')) : Promise.resolve());
    await expect(recordReplay(await createGame(), write).finish()).rejects.toThrow('disk full');
    await expect(recordReplay(await createGame(), async () => {}).finish()).resolves.toBeUndefined();
  });
});
