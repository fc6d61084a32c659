import { expect, test } from 'vitest';
import {
  createDriver,
  createSnapshot,
  createWorld,
  defineComponent,
  defineSystem,
  field,
  loadSceneText,
  RepriseError,
  raycast,
  readCamera,
  worldPose,
} from '../../index.ts';
import { createStill, expectRefusal } from './kernel.ts';

async function furnished() {
  const world = await createWorld();
  world.spawn({ name: 'crate', shape: { kind: 'box' }, sun: {} });
  world.spawn({ name: 'lid', parent: 'crate' });
  world.remove(world.spawn({}));
  world.step(2);
  return world;
}

const terrain = (heights) => ({ shape: { kind: 'terrain', heights } });
const cyclic = {};
cyclic.self = cyclic;

test.each([
  ['spawn', [{ transform: { position: [0, NaN, 0] } }], 'new entity: transform.position is [0, NaN, 0]; it must be 3'],
  ['spawn', [{ name: 'a', light: { intensity: Infinity } }], 'entity "a": light.intensity is Infinity'],
  [
    'set',
    [1, { material: { opacity: 2 } }],
    'entity "crate": material.opacity is 2; it must be a finite number from 0 to 1',
  ],
  ['set', [1, { material: {}, shape: { radius: '1' } }], 'shape.radius is "1"'],
  ['set', [1, { shape: { radius: null } }], 'shape.radius is null'],
  ['set', [1, { transform: { position: [1, 2] } }], 'is [1, 2]; it must be 3 finite numbers'],
  ['set', [1, { transform: { position: { x: 1, y: 2, z: 3 } } }], 'is { x: 1, y: 2, z: 3 }'],
  ['set', [1, { transform: { rotation: [0, 0, 0, 0] } }], 'not all 0'],
  ['set', [1, { transform: { scale: [1, 0, 1] } }], 'none of them 0'],
  ['set', [1, { material: { color: [255, 0, 0] } }], '3 numbers from 0 to 1 (linear RGB), or "#rrggbb"'],
  ['set', [1, { shape: { visible: 1 } }], 'true or false'],
  ['set', [1, { shape: { kind: 'spere' } }], 'did you mean "sphere"?'],
  ['set', [1, { shape: { halfExtent: [1, 1, 1] } }], 'unknown shape field "halfExtent"; did you mean "halfExtents"?'],
  ['spawn', [{ explosion: { mass: 1 } }], 'did you mean "chargeMass"?'],
  ['spawn', [{ transfrom: {} }], 'unknown component "transfrom"; did you mean "transform"?'],
  ['spawn', [{ explosion: { seed: 1.5 } }], 'a whole number from 0 to 4294967295'],
  ['spawn', [{ explosion: { gradient: [{ at: 2, color: [0, 0, 0] }] } }], 'explosion.gradient[0].at is 2'],
  ['spawn', [{ shape: {} }], 'shape.kind is missing; it must be one of "box"'],
  ['spawn', [{ shape: 'box' }], 'shape is "box"; it must be an object'],
  ['spawn', [null], 'entity is null'],
  ['spawn', [[{}]], 'it must be an object of components'],
  ['spawn', [{ shape: { kind: 'mesh', src: 'a.glb' } }], 'shape.src is "a.glb", which is not loaded'],
  ['set', [1, { shape: { kind: 'mesh' } }], 'shape.src is missing'],
  ['spawn', [terrain(undefined)], 'this has neither'],
  ['spawn', [terrain([[0, 0], [0]])], 'shape.heights[1] is [0]; it must be a row of 2 numbers'],
  [
    'spawn',
    [
      terrain([
        [0, 0],
        [0, NaN],
      ]),
    ],
    'shape.heights[1][1] is NaN',
  ],
  ['spawn', [terrain(new Array(1e7))], '2 to 1025 equal rows'],
  ['spawn', [{ sky: { kind: 'map' } }], 'sky.src is missing'],
  ['spawn', [{ camera: { near: 2, far: 1 } }], 'more than near'],
  ['spawn', [{ sun: {} }], 'a world has one "sun", and entity "crate" has it already'],
  ['spawn', [{ name: 'lid' }], 'unique, and entity 2 has it already'],
  ['spawn', [{ name: '' }], 'not empty'],
  ['spawn', [{ parent: 'crat' }], 'no entity has that name; did you mean "crate"?'],
  ['spawn', [{ parent: 3 }], 'parent is 3; it must be the id or the name of an entity that exists'],
  ['set', [1, { parent: 'lid' }], 'nor one of its descendants'],
  ['set', [2, { parent: 2 }], 'neither the entity itself'],
  ['set', [3, {}], 'id is 3; it must be the id or the name of an entity that exists'],
  ['remove', [3], 'removed or never spawned'],
  ['remove', [undefined], 'id is missing'],
  ['get', [1, 'shap'], 'did you mean "shape"?'],
  ['query', ['ligth'], 'did you mean "light"?'],
  ['step', [-1], 'ticks is -1; it must be a whole number of at least 0'],
  ['step', [1 / 60], 'a whole number'],
  ['seek', [NaN], 'tick is NaN'],
  ['input', [{}, 1], 'player is'],
  ['input', ['a', { aim: [NaN] }], 'input.aim[0] is NaN'],
  ['input', ['a', new Map()], 'finite numbers, strings, booleans and null'],
  ['input', ['a', cyclic], 'at most 32 deep'],
  ['input', ['a', 1, 0.5], 'tick is 0.5'],
  ['snapshot', [1.5], 'alpha is 1.5; it must be a finite number from 0 to 1'],
  ['restore', [undefined], 'what world.checkpoint() returned'],
  ['perform', [undefined], 'what defineCommand returned'],
])('%s is refused: case %#', async (call, args, message) => {
  const world = await furnished();
  expectRefusal(world, () => world[call](...args), message);
  expect(world.spawn({})).toBe(4);
});

test('a refused call in the past does not cut the recording', async () => {
  const world = await furnished();
  world.seek(0);
  expectRefusal(world, () => world.remove(9), 'id is 9');
  expect(world.recording.lastTick).toBe(2);
});

test('a checkpoint that does not fit is refused', async () => {
  const holding = (spec) => ({ components: [defineComponent({ name: 'own', fields: { value: spec } })] });
  const world = await createStill(holding(field.vec2()));
  world.spawn({ mover: {} });
  const from = async (options) => (await createStill(options)).checkpoint();
  const transferred = structuredClone(world.checkpoint());
  structuredClone(transferred, { transfer: [transferred.state.tables.mover.groups[0].pages[0].numbers.buffer] });
  for (const [checkpoint, message] of [
    [await from({}), 'other components: none there, own#'],
    [await from(holding(field.vec3())), 'other components: own#'],
    [await from({ ...holding(field.vec2()), tickRate: 30 }), 'other tickRate: 30 there, 60 here'],
    [{ ...world.checkpoint(), rulesVersion: 0 }, 'rules version 0'],
    [JSON.parse(JSON.stringify(world.checkpoint())), 'JSON loses typed arrays'],
    [transferred, '"mover" table is damaged'],
    [world.snapshot(), 'what world.checkpoint() returned'],
  ])
    expectRefusal(world, () => world.restore(checkpoint), message);
});

const run = () => {};

test.each([
  [{ tickrate: 30 }, 'unknown option "tickrate"; did you mean "tickRate"?'],
  [{ tickRate: 0 }, 'tickRate is 0; it must be a finite number from 1 to 10000 Hz'],
  [{ gravity: -9.81 }, 'gravity is -9.81'],
  [{ record: { budget: 1 } }, 'did you mean "memoryBudget"?'],
  [{ afterSystem: true }, 'afterSystem is true; it must be a function'],
  [{ components: [{ name: 'a', run }] }, 'each with "fields"'],
  [{ components: [{ name: 'shape', fields: {} }] }, 'two different components are named "shape"'],
  [{ systems: [{ name: 'a', after: 'drfit', run }] }, 'system "a": unknown system "drfit"; did you mean "drift"?'],
  [
    {
      systems: [
        { name: 'a', after: 'b', run },
        { name: 'b', after: 'a', run },
      ],
    },
    'in a circle: a, b',
  ],
])('options are refused: case %#', async (options, message) => {
  await expect(createWorld(options)).rejects.toThrow(RepriseError);
  await expect(createWorld(options)).rejects.toThrow(message);
});

const withField = (value) => () => defineComponent({ name: 'a', fields: { value } });

test.each([
  [() => defineComponent({ name: 'parent', fields: {} }), 'a word other than'],
  [() => defineComponent({ name: 'a', fields: { constructor: field.number() } }), 'every object has it'],
  [withField(100), 'a field, such as field.number()'],
  [withField(field.number({ default: -1, min: 0 })), 'bad default: a.value is -1'],
  [withField(field.list(field.asset(['model']), { maxLength: 2 })), 'has an asset inside it'],
  [() => defineSystem({ name: 'a' }), 'a.run is missing'],
  [() => defineSystem({ name: 'a', after: 'b', before: 'c', run }), 'not both'],
  [() => createSnapshot({ entities: [] }), 'time is missing'],
  [() => createSnapshot({ time: 0, entities: [{ light: { range: 0 } }] }), 'entities[0]: light.range is 0'],
  [() => createSnapshot({ time: 0, entities: [], timeline: [{ time: 1, spawn: {} }] }), 'no timeline'],
  [() => createSnapshot({ time: 0, entities: [], assets: { a: Promise.resolve() } }), 'await loadAsset()'],
])('definitions and snapshots are refused: case %#', (call, message) => {
  expect(call).toThrow(RepriseError);
  expect(call).toThrow(message);
});

test.each([
  ['a promise to drive', (promised) => createDriver(promised), /await createWorld/],
  ['a promise to read', (promised) => worldPose(promised, 1), /must be a world/],
  ['a snapshot to cast rays in', (_, world) => raycast(world.snapshot(), [0, 0, 0], [0, 1, 0]), /readSnapshot/],
  ['a snapshot to find a camera in', (_, world) => readCamera(world.snapshot()), /readSnapshot/],
  ['a misspelt name', (_, world) => world.set('crat', { light: {} }), /did you mean "crate"/],
  ["a scene's text alone", () => loadSceneText('{ "entities": [] }'), /\{ file, text \}/],
])('%s is refused with the remedy', async (_, call, message) => {
  const promised = furnished();
  const failure = promised.then((world) => call(promised, world));
  await expect(failure).rejects.toThrow(message);
  await expect(failure).rejects.toBeInstanceOf(RepriseError);
});

test('a disposed world says so, and may be disposed again', async () => {
  const world = await furnished();
  world.dispose();
  world.dispose();
  for (const call of ['step', 'hash', 'snapshot', 'spawn']) expect(() => world[call]()).toThrow('has been disposed');
});
