import {
  createSnapshot,
  createWorld,
  defineSystem,
  loadAsset,
  loadReplay,
  math,
  nodePose,
  raycast,
  readSnapshot,
  saveReplay,
  worldPose,
} from 'reprise';
import { expect, test } from 'vitest';
import { folder } from '../../components/files.ts';
import { workshop, writeGlb } from '../../importers/gltf/models.ts';

/** A flag 1 m along +X from a "mast". "across" moves the mast 1 m a second along X for 2 s, and "up" along Y for 4 s. */
function flagpole() {
  const { document, scene, accessor, primitive, mesh } = workshop();
  const cloth = primitive({
    POSITION: [
      [0, -0.2, -0.2],
      [0, 0.2, 0],
      [0, -0.2, 0.2],
    ],
  });
  const mast = document
    .createNode('mast')
    .addChild(document.createNode('flag').setTranslation([1, 0, 0]).setMesh(mesh(cloth)));
  scene.addChild(mast);
  for (const [name, end] of Object.entries({ across: [2, 0, 0], up: [0, 4, 0] })) {
    const sampler = document.createAnimationSampler().setInput(accessor('SCALAR', [0, Math.max(...end)]));
    sampler.setOutput(accessor('VEC3', [[0, 0, 0], end]));
    const channel = document
      .createAnimationChannel()
      .setSampler(sampler)
      .setTargetNode(mast)
      .setTargetPath('translation');
    document.createAnimation(name).addSampler(sampler).addChannel(channel);
  }
  return writeGlb(document);
}

const files = folder({ 'pole.glb': await flagpole() });
const shape = { kind: 'mesh', src: 'pole.glb' };
const near = (values) => values.map((value) => expect.closeTo(value, 9));
const quarterTurn = math.quat.fromAxisAngle([0, 1, 0], Math.PI / 2);

async function open(animation, options = {}) {
  const world = await createWorld({ ...files, tickRate: 10, physics: false, ...options });
  await world.load('pole.glb');
  world.step(10);
  world.spawn({ name: 'pole', shape, ...(animation && { animation }) });
  const after = (seconds) => {
    world.step(Math.round(seconds * 10));
    return nodePose(world, 'pole', 'mast').position;
  };
  return { world, after, play: (changes) => world.set('pole', { animation: changes }) };
}

test.each([
  [{}, 0.5, 0.5],
  [{}, 2.5, 0.5],
  [{ loop: false }, 2.5, 2],
  [{ speed: 3 }, 0.5, 1.5],
  [{ speed: -1 }, 0.5, 1.5],
  [{ speed: -1, loop: false }, 0.5, 1.5],
  [{ speed: 0, offset: 0.7 }, 3, 0.7],
  [{ startTime: 0 }, 0.5, 1.5],
  [{ startTime: 5 }, 0.5, 0],
  [{ blendTime: 9 }, 0.5, 0.5],
])('%j has after %d s played %d s', async (animation, seconds, played) => {
  expect((await open(animation)).after(seconds)).toEqual(near([played, 0, 0]));
});

test('a change of speed goes on from the pose that there is, and saying the same again changes nothing', async () => {
  const { after, play } = await open({ clip: 'across' });
  after(0.5);
  play({ speed: 0 });
  expect(after(3)).toEqual(near([0.5, 0, 0]));
  for (let tick = 0; tick < 3; tick++) {
    play({ clip: tick % 2 ? 0 : 'across', speed: 2 });
    after(0.1);
  }
  expect(after(0)).toEqual(near([1.1, 0, 0]));
});

test('a new clip starts at its beginning, unless it is given a start', async () => {
  const { world, after, play } = await open({ clip: 'across' });
  after(0.5);
  play({ clip: 'up' });
  expect(after(0.3)).toEqual(near([0, 0.3, 0]));
  play({ clip: 'across', startTime: 1.5 });
  expect(after(0.1)).toEqual(near([0.4, 0, 0]));
  play({ startTime: world.time });
  expect(after(0.1)).toEqual(near([0.1, 0, 0]));
});

test('a blend that is cut short does not jump, and all of it rewinds and replays', async () => {
  const { world, after, play } = await open({ clip: 'across', blendTime: 1 });
  after(0.2);
  play({ clip: 'up' });
  const halfWay = after(0.5);
  expect(halfWay).toEqual(near([0.35, 0.25, 0]));
  play({ clip: 'across' });
  expect(after(0)).toEqual(halfWay);
  expect(after(0.2)).toEqual(near([0.9 * 0.3 * 0.8 + 0.2 * 0.2, 0.7 * 0.7 * 0.8, 0]));
  expect(after(1)).toEqual(near([1.2, 0, 0]));
  play({ blendTime: 50 });
  expect(after(0)).toEqual(near([1.2, 0, 0]));
  for (const copy of [await loadReplay(saveReplay(world)), world]) {
    copy.seek(17);
    expect(nodePose(copy, 'pole', 'mast').position).toEqual(halfWay);
  }
});

test('an attached entity follows its node, in the world and with no world', async () => {
  const { world, after } = await open({ clip: 'up' });
  const lamp = { name: 'lamp', parent: 'pole', attachment: { node: 'flag', position: [0, 0, 0.5] } };
  world.spawn(lamp);
  expect(worldPose(world, 'lamp').position).toEqual(near([1, 0, 0.5]));
  after(2);
  expect(worldPose(readSnapshot(world.snapshot(0.5)), 'lamp').position).toEqual(near([1, 1.95, 0.5]));
  const entities = [lamp, { name: 'pole', shape, animation: { clip: 'up', startTime: 7 } }];
  const snapshot = createSnapshot({ time: 10, entities, assets: { 'pole.glb': await loadAsset('pole.glb', files) } });
  expect(worldPose(readSnapshot(snapshot), 'lamp').position).toEqual(near([1, 3, 0.5]));
});

test('an articulation turns a node, with what is attached to it and what rays meet, in the same tick', async () => {
  const aim = defineSystem({
    name: 'aim',
    run: (context) => context.each(['articulation'], (_, turret) => Object.assign(turret, { rotation: quarterTurn })),
  });
  const { world } = await open(undefined, { systems: [aim] });
  world.spawn({ name: 'turret', parent: 'pole', articulation: { node: 'mast' } });
  world.spawn({ name: 'lamp', parent: 'pole', attachment: { node: 'flag' } });
  const distances = () =>
    [
      [1, 0, 0],
      [0, 0, -1],
    ].map((direction) => raycast(world, [0, 0, 0], direction)?.distance);
  expect(distances()).toEqual([expect.closeTo(1, 9), undefined]);
  world.step();
  expect(worldPose(world, 'lamp').position).toEqual(near([0, 0, -1]));
  expect(distances()).toEqual([undefined, expect.closeTo(1, 9)]);
  expect(nodePose(readSnapshot(world.snapshot(0.5)), 'pole', 'flag').position).toEqual(
    near([Math.SQRT1_2, 0, -Math.SQRT1_2]),
  );
  world.set('pole', { transform: { position: [0, 0, -50] } });
  expect(distances()).toEqual([undefined, expect.closeTo(51, 9)]);
  world.remove('turret');
  expect(distances()).toEqual([undefined, undefined]);
});

test.each([
  [{ shape, animation: { clip: 'acros' } }, 'unknown clip "acros"; did you mean "across"?'],
  [{ shape, animation: { clip: 2 } }, "one of its model's clips, from 0 to 1"],
  [{ shape: { kind: 'box' }, animation: {} }, 'an animation needs a shape that is a mesh'],
  [{ parent: 'pole', attachment: { node: 'flg' } }, 'no node named "flg"; did you mean "flag"?'],
  [{ articulation: { node: 'mast' } }, 'an articulation needs a parent whose shape is a mesh'],
])('%j is refused, and nothing changes', async (entity, message) => {
  const { world } = await open();
  const hash = world.hash();
  expect(() => world.spawn(entity)).toThrow(message);
  expect(world.hash()).toBe(hash);
});
