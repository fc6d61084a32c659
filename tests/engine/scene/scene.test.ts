import { describe, expect, test } from 'vitest';
import { loadScene, loadSceneText, RepriseError } from '../../../index.ts';
import { createStill } from '../kernel.ts';

const open = (text) => loadSceneText({ file: 'yard.json', text });

const text = `{
  "seed": "démo", "tickRate": 10, "duration": 4,
  "entities": [
    { "name": "ground // not a comment", "shape": { "kind": "plane" } },
    { "name": "lamp", "light": { "intensity": 5 } }
  ],
  "timeline": [
    { "time": 1, "set": { "name": "lamp", "light": { "range": 2 } } },
    { "time": 2, "remove": "lamp" }
  ]
}`;

describe('scene text', () => {
  test.each([
    ['comments', `// A yard\n${text.replace('"entities"', '/* all */ "entities"')} // end`],
    ['trailing commas', text.replaceAll(' }', ', }').replace(']\n}', '],\n}')],
    ['a byte-order mark', `\uFEFF${text}`],
    ['accents decomposed', text.normalize('NFD')],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['numbers spelled otherwise', text.replace('5', '0.5e1').replace('10', '10.0')],
    ['a schema', text.replace('{', '{ "$schema": "./scene.schema.json",')],
    ['a choice in capitals', text.replace('plane', 'Plane')],
  ])('with %s is the same scene', async (_, variant) => {
    expect(variant).not.toBe(text);
    expect((await open(variant)).hash()).toBe((await open(text)).hash());
  });

  test('with the accents of any of its names decomposed is the same scene', async () => {
    const named = (name, parent, remove) => ({
      entities: [{ name }],
      timeline: [
        { time: 1, spawn: { parent } },
        { time: 2, remove },
      ],
    });
    const [whole, apart] = ['caf\u00e9', 'cafe\u0301'];
    const clean = await loadScene(named(whole, whole, whole));
    for (const names of [
      [apart, whole, whole],
      [whole, apart, apart],
    ])
      expect((await loadScene(named(...names))).hash()).toBe(clean.hash());
    expect([clean.find(apart), clean.find('cafe')]).toEqual([1, undefined]);
  });

  test('with a #rrggbb colour and a preset in other letters is the same scene', async () => {
    const withPond = (color, preset) =>
      open(JSON.stringify({ entities: [{ material: { color } }, { water: { preset } }] }));
    expect((await withPond('#FF00ff', 'murkypond')).hash()).toBe((await withPond([1, 0, 1], 'murkyPond')).hash());
    // The sRGB curve gives 0.21586 for 128/255.
    expect((await withPond('#808080', 'pool')).get(1, 'material').color[0]).toBeCloseTo(0.21586, 5);
    await expect(withPond('#f0f', 'pool')).rejects.toThrow('"#rrggbb"');
  });

  test.each([
    ['5 }', '-5 }', 'yard.json:5:47: entity "lamp": light.intensity is -5; it must be a finite number from 0 to'],
    ['"intensity"', '"intensty"', /^yard.json:5:\d+: .*did you mean "intensity"/],
    ['"kind": "plane"', '"radius": 1', /^yard.json:4:\d+: .*shape.kind is missing/],
    ['"range": 2', '"range": 0', /^yard.json:8:\d+: timeline\[0\]: entity "lamp": light.range is 0/],
    ['"remove": "lamp"', '"remove": "lamb"', /^yard.json:9:28: timeline\[1\]: .*did you mean "lamp"/],
    ['"time": 2', '"time": 0.5', /^yard.json:8:\d+: timeline\[0\]: .*no entity has that name/],
    ['"time": 2', '"time": -2', 'yard.json:9:15: timeline[1]: time is -2'],
    ['"time": 2,', '"time": 2, "spawn": {},', 'exactly one of "spawn", "set" and "remove"'],
    ['"duration"', '"durration"', /^yard.json:2:\d+: unknown scene field "durration"; did you mean "duration"/],
    ['"duration": 4', '"format": 2', 'from a newer Reprise'],
    ['"plane"', '"mesh", "src": "no such.glb"', /^yard.json:4:\d+: entities\[0\].shape.src: cannot load "no such.glb"/],
    ['} },\n', '} }\n', 'yard.json:5:5: not valid JSON: comma expected'],
    ['5 }', 'NaN }', 'yard.json:5:47: not valid JSON: invalid symbol at "NaN"'],
    ['5 }', '5 }, "light": {}', 'yard.json:5:52: "light" is given twice in one object'],
    [text, '', 'yard.json:1:1: not valid JSON'],
    [text, '{}', 'entities is missing'],
    [text, '['.repeat(1e5), 'nested too deeply'],
  ])('names the file, line and cause: case %#', async (from, to, message) => {
    for (const ending of ['\n', '\r\n']) {
      const opening = open(text.replace(from, to).replaceAll('\n', ending));
      await expect(opening).rejects.toThrow(RepriseError);
      await expect(opening).rejects.toThrow(message);
    }
  });
});

describe('a scene', () => {
  test('gives its header, unless the options say otherwise', async () => {
    const scene = { tickRate: 10, gravity: [0, -1, 0], duration: 3, entities: [] };
    expect(await createStill({}, scene)).toMatchObject({ tickRate: 10, gravity: [0, -1, 0], duration: 3 });
    expect((await createStill({ tickRate: 20 }, scene)).tickRate).toBe(20);
  });

  test('has defaults for its entities and later ones, and is not changed by loading', async () => {
    const scene = { defaults: { mover: { speed: 5 } }, entities: [{ mover: {} }, { mover: { speed: 6 } }, {}, {}] };
    const copy = structuredClone(scene);
    const world = await createStill({}, scene);
    world.set(3, { mover: {} });
    world.set(2, { mover: { position: [1, 0, 0] } });
    world.spawn({ mover: {} });
    expect(world.query().map((id) => world.get(id, 'mover')?.speed)).toEqual([5, 6, 5, undefined, 5]);
    expect([scene, Object.isFrozen(scene.defaults.mover)]).toEqual([copy, false]);
  });

  test('may name an entity that comes later, but not in a circle', async () => {
    const entities = [{ name: 'a', parent: 'b', tag: { friend: 'c' } }, { name: 'b' }, { name: 'c' }];
    const world = await createStill({}, { entities });
    expect([world.parentOf(1), world.get(1, 'tag').friend]).toEqual([2, 3]);
    entities[1].parent = 'a';
    await expect(createStill({}, { entities })).rejects.toThrow('nor one of its descendants');
  });
});

describe('a timeline', () => {
  const say = (time, text) => ({ time, set: { name: 'sign', tag: { text } } });
  const withSign = (timeline) => ({ tickRate: 10, entities: [{ name: 'sign' }], timeline });

  test('applies at the nearest tick, in file order, and time 0 at load', async () => {
    const timeline = [say(0.26, 'three'), say(0.14, 'hidden'), say(0.06, 'one'), say(0.04, 'load')];
    const world = await createStill({}, withSign(timeline));
    const texts = [0, 1, 2, 3, 1].map((tick) => {
      world.seek(tick);
      return world.get(1, 'tag').text;
    });
    expect(texts).toEqual(['load', 'one', 'one', 'three', 'one']);
    expect(world.recording.calls).toEqual([]);
  });

  test('travels in a checkpoint', async () => {
    const [world, other] = [await createStill({}, withSign([say(1, 'hi')])), await createStill({ tickRate: 10 })];
    other.restore(structuredClone(world.checkpoint()));
    other.step(10);
    expect(other.get(1, 'tag').text).toBe('hi');
  });

  test('is rehearsed at load', async () => {
    const suns = [1, 2].map((time) => ({ time, spawn: { sun: {} } }));
    await expect(loadScene({ entities: [], timeline: suns })).rejects.toThrow('timeline[1]: entity 2: a world has one');
    await expect(createStill({}, withSign([{ time: 9, spawn: { name: 'sign' } }]))).rejects.toThrow('must be unique');
  });

  test("may name what a game's system spawns", async () => {
    const maker = { name: 'maker', run: (context) => context.tick === 2 && context.spawn({ name: 'sign' }) };
    const world = await createStill({ systems: [maker] }, { ...withSign([say(1, 'hi')]), entities: [] });
    world.step(10);
    expect(world.get(world.find('sign'), 'tag').text).toBe('hi');
  });

  test('passes over setting and removing what is gone', async () => {
    const world = await createStill({}, withSign([say(0.2, 'hi'), { time: 0.3, remove: 'sign' }]));
    world.remove(1);
    world.step(4);
    expect([world.tick, world.query()]).toEqual([4, []]);
  });
});
