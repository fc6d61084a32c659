import Ajv from 'ajv';
import {
  createWorld,
  defineEffect,
  describeEffect,
  effectLimits,
  effectPresets,
  effectSchema,
  loadEffect,
  loadReplay,
  loadScene,
  sampleParticles,
  saveReplay,
} from 'reprise';
import { describe, expect, test } from 'vitest';
import { effectOf } from '../../queries/effects/effects.ts';
import { glb, gltf, png } from '../files.ts';

const encode = (text) => new TextEncoder().encode(text);
const load = async (text) => (await createWorld({ physics: false })).load('a.effect.json', encode(text));

const example = `{
  "format": 1,
  "parameters": { "power": 1 },
  "layers": [{
    "name": "star", "burst": 12, "lifetime": { "min": 1, "max": 2 },
    "velocity": [0, "14 * power", 0], "gravity": 1, "drag": 0.7,
    "size": { "curve": [[0, 0.3], [1, 0]] }, "color": [9, 4, 1],
    "children": [{ "at": "death", "name": "glitter", "burst": 40, "lifetime": 1, "size": 0.05 }]
  }]
}`;

test('a file as people save it is the same effect', async () => {
  const clean = describeEffect(await load(example));
  expect(clean.layers.map(({ particles }) => particles)).toEqual([12, 480]);
  expect(clean.lifespan).toBe(3);
  const saved = `\uFEFF// Fireworks\n${example.replace('0.05 }', '0.05, }').replace('death', 'Death')}`.replaceAll(
    '\n',
    '\r\n',
  );
  expect(describeEffect(await load(saved))).toEqual(clean);
});

describe('a bad file is refused with its line and its cause', () => {
  test.each([
    ['"gravity": 1', '"gravty": 1', /:6:\d+: unknown layers\[0\] field "gravty"; did you mean "gravity"/],
    ['"children"', '"childern"', /:8:\d+: .*did you mean "children"/],
    ['"drag": 0.7', '"drag": -1', /:6:\d+: layers\[0\].drag is -1; it must be a finite number from 0/],
    ['14 * power', '14 * powr', /:6:\d+: layers\[0\].velocity\[1\] .*no parameter "powr"; did you mean "power"/],
    ['14 * power', '14 ^ power', /:6:\d+: .*a power is written \*\*/],
    ['14 * power', 'sqrt(-power)', /:6:\d+: .*which comes to \[0, NaN, 0\]/],
    ['[1, 0]]', '[2, 0]]', /:7:\d+: layers\[0\].size.curve\[1\]\[0\] is 2; it must be .* from 0 to 1/],
    ['"min": 1, ', '', /:5:\d+: layers\[0\].lifetime needs both "min" and "max"/],
    ['"glitter"', '"star"', /:8:\d+: .*a name that no other layer has/],
    [
      '"death"',
      '"impact"',
      /:8:\d+: layers\[0\].children\[0\].at would have no effect: it needs a parent with "collision"/,
    ],
    [
      '"burst": 40',
      '"burst": 400000',
      /:8:\d+: with the layer "glitter", the effect has 4,800,012 particles .* limit is 4,000,000/,
    ],
    ['"14 * power"', '14', /:3:\d+: parameters.power would have no effect/],
    ['"format": 1', '"format": 2', /:2:\d+: this effect has format 2, from a newer Reprise/],
    ['"drag": 0.7,', '"drag": 0.7', /:7:\d+: not valid JSON/],
    [
      '"drag": 0.7',
      '"texture": { "src": "none.png" }',
      /:6:\d+: layers\[0\].texture.src is "none.png", which cannot be read/,
    ],
  ])('%s → %s', (good, bad, message) => expect(load(example.replace(good, bad))).rejects.toThrow(message));
});

test.each([
  [{ kind: 'light', erosion: 1 }, 'erosion'],
  [{ wind: 0.5 }, 'wind'],
  [{ stretch: 0.1 }, 'stretch'],
  [{ loop: true }, 'loop'],
  [{ steps: 8 }, 'steps'],
  [{ spin: 90 }, 'spin'],
  [{ castsShadow: true }, 'castsShadow'],
  [{ collision: {} }, 'collision'],
  [{ gravity: 1, collision: { restitution: 1 } }, 'collision.restitution'],
  [{ shape: { kind: 'box', radius: 1 } }, 'shape.radius'],
  [{ rate: 1, size: { envelope: [[0, 1]] } }, 'size.envelope'],
  [{ duration: 1, bursts: [{ time: 2, count: 1 }] }, 'bursts[0]'],
  [{ wgsl: 'fn other() {}' }, 'wgsl'],
])('%j has a field that could have no effect', (layer, name) => {
  expect(() => effectOf({ burst: 1, ...layer })).toThrow(`layers[0].${name} would have no effect`);
});

test('what is past a limit is refused before it is worked through', async () => {
  const layers = Array.from({ length: 1e5 }, (_, index) => ({ name: `${index}`, burst: 1 }));
  expect(() => defineEffect({ layers })).toThrow(`layers[64] is past the limit of ${effectLimits.layers} layers`);
  const nested = layers.reduce((child, layer) => ({ ...layer, children: [child] }));
  expect(() => defineEffect({ layers: [nested] })).toThrow('past the limit of 4 layers within each other');
  expect(() => effectOf({ burst: 3e6, curl: { strength: 1 }, steps: 32 })).toThrow('the limit is 64,000,000');
  expect(() => effectOf({ kind: 'light', rate: 1000 })).toThrow('1,000 lights, decals and volumes');
  expect(() => effectOf({ burst: 1, duration: 1e-5, loop: true })).toThrow('loops at one time');
  await expect(load(' '.repeat(2e6))).rejects.toThrow('the limit is 1000000');
});

test("a spawn's parameters are checked, and a refusal changes nothing", async () => {
  const world = await createWorld({ physics: false });
  const src = effectOf(
    { rate: 'rate', color: 'color' },
    { parameters: { rate: { default: 5, min: 0 }, color: '#ff8000' } },
  );
  const spawn = (effect) => () => world.spawn({ effect });
  expect(spawn({ src, parameters: { rat: 1 } })).toThrow('unknown parameter "rat"; did you mean "rate"?');
  expect(spawn({ src, parameters: { rate: -1 } })).toThrow('effect.parameters.rate is -1');
  expect(spawn({ src, parameters: { color: 1 } })).toThrow('effect.parameters.color is 1');
  expect(spawn({ src, parameters: { rate: 1e8 } })).toThrow('100,000,000 particles');
  expect(spawn({ src, preset: 'dust' })).toThrow('either "src" or "preset"');
  expect(spawn({ preset: 'dsut' })).toThrow('did you mean "dust"?');
  expect(world.query('effect')).toEqual([]);
});

test('the schema takes every preset, and marks a wrong field', () => {
  const validate = new Ajv({ strict: false }).compile(effectSchema());
  for (const [name, definition] of Object.entries(effectPresets)) expect(validate(definition), name).toBe(true);
  expect(validate(JSON.parse(example))).toBe(true);
  expect(validate(JSON.parse(example.replace('"size": 0.05', '"sise": 0.05')))).toBe(false);
});

describe('the files that an effect names', () => {
  // Two triangles, of which the one at z = 5 has three times the area.
  const triangles = new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 5, 3, 0, 5, 0, 1, 5]);
  const layer = {
    name: 'a',
    burst: 2000,
    shape: { kind: 'mesh', src: 'art/two.glb' },
    speed: 1,
    texture: { src: 'art\\dot #1.png' },
  };
  const files = {
    '/fx/a.effect.json': encode(JSON.stringify({ layers: [layer] })),
    '/fx/art/two.glb': glb(gltf({}, [triangles])),
    '/fx/art/dot #1.png': png([[0, 255, 0]]),
  };
  const read = async ({ pathname }) => files[decodeURIComponent(pathname)];

  test("are loaded with a scene, and particles start evenly over a mesh's surface", async () => {
    const world = await loadScene(
      { entities: [{ name: 'it', effect: { src: 'fx/a.effect.json' } }] },
      { base: 'file:///', read, physics: false },
    );
    const found = sampleParticles(world, 'it', 'a');
    expect(found.filter(({ position }) => position[2] === 5).length / 2000).toBeCloseTo(0.75, 1);
    expect(new Set(found.map(({ velocity }) => velocity.join()))).toEqual(new Set(['0,0,1']));
  });

  test('go into a replay, also for an effect that was made in code', async () => {
    expect(() => defineEffect({ layers: [layer] })).toThrow('await loadEffect() in place of defineEffect()');
    const first = await loadEffect({ layers: [layer] }, { base: 'file:///fx/', read });
    const src = defineEffect({ layers: [{ ...layer, burst: 9 }] }, first.named);
    const world = await createWorld({ physics: false });
    world.step(2);
    world.spawn({ name: 'it', effect: { src } });
    world.step(5);
    const replay = await loadReplay(saveReplay(world));
    replay.seek(7);
    expect(replay.hash()).toBe(world.hash());
    expect(replay.view('it', 'effect').src).toMatchObject({ hash: src.hash, named: src.named, isFromReplay: true });
    expect(src.named['art\\dot #1.png'].levels[0]).toMatchObject({ width: 4, height: 1 });
  });
});
