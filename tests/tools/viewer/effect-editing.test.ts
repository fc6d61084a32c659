import { defineSystem, describeEffect, effectPresets, parseSceneText, readSnapshot, sampleParticles } from 'reprise';
import { expect, test } from 'vitest';
import { EffectEditor } from '../../../tools/viewer/editing/effect-editor.ts';
import { layersOf, toggledVariation, withNewLayer, withoutLayer } from '../../../tools/viewer/editing/effect-edits.ts';
import { edit, goTo } from './scenes.ts';

const text = `// Two jets.
{
  "layers": [
    { "name": "up", "burst": 4, "lifetime": 2, "velocity": [0, 3, 0], "blend": "blended" }, // Straight up.
    { "name": "out", "burst": 12, "lifetime": 0.5, "speed": 1 }
  ]
}`;
const show = {
  entities: [],
  timeline: [{ time: 0.5, spawn: { name: 'jets', effect: { src: 'fx/jets.effect.json' } } }],
};

async function open(tick, features = {}) {
  const effects = new EffectEditor(await edit({ 'show.json': show, 'fx/jets.effect.json': text }, features));
  await effects.open(effects.files[0]);
  await goTo(effects.editor.scene, tick);
  return effects;
}

const reader = ({ editor }) => readSnapshot(editor.scene.snapshot);
const heightOf = (effects) => sampleParticles(reader(effects), 'jets', 'up')[0].position[1];
const visibleLayers = (effects) =>
  reader(effects)
    .view('jets', 'effect')
    .src.layers.flatMap(({ fixed }) => (fixed.visible ? fixed.name : []));

test('a change shows at the paused moment with no tick run, as it would have been from birth, and can be undone', async () => {
  let ticks = 0;
  const effects = await open(90, { systems: [defineSystem({ name: 'count', run: () => void ticks++ })] });
  ticks = 0;
  for (const speed of [4, 5]) await effects.set(['layers', 0, 'velocity', 1], speed, false);
  expect([heightOf(effects), effects.text]).toEqual([expect.closeTo(5, 4), text]);
  await effects.set(['layers', 0, 'velocity', 1], 7);
  expect([heightOf(effects), ticks, effects.text]).toEqual([expect.closeTo(7, 4), 0, text.replace('0, 3', '0, 7')]);
  await goTo(effects.editor.scene, 60);
  expect(heightOf(effects)).toBeCloseTo(3.5, 4);
  await effects.editor.moveInUndoStack('undo');
  expect([heightOf(effects), effects.editor.canUndo]).toEqual([expect.closeTo(1.5, 4), false]);
});

test('a longer life brings back an effect that had ended', async () => {
  const effects = await open(210);
  expect(reader(effects).has('jets')).toBe(false);
  await effects.set(['layers', 0, 'lifetime'], 5);
  await effects.editor.scene.update(0);
  expect(heightOf(effects)).toBeCloseTo(9, 4);
});

test('solo and mute change the picture, and neither the file nor the undo stack', async () => {
  const effects = await open(40);
  await effects.toggle('muted', 'up');
  expect(visibleLayers(effects)).toEqual(['out']);
  await effects.toggle('soloed', 'up');
  await goTo(effects.editor.scene, 41);
  expect([visibleLayers(effects), effects.editor.hasUnsavedChanges]).toEqual([['up'], false]);
  await effects.set(['layers', 1, 'speed'], 2);
  expect([visibleLayers(effects), effects.text.includes('visible')]).toEqual([['up'], false]);
  await effects.showAllLayers();
  expect(visibleLayers(effects)).toEqual(['up', 'out']);
});

test('it gives the cost of each layer, and loops from birth to the end of the last particle', async () => {
  const effects = await open(0);
  expect((await effects.report()).layers).toMatchObject([
    { particles: 4, cost: 4 },
    { particles: 12, cost: 12 },
  ]);
  await effects.loop();
  const { playhead } = effects.editor.scene;
  playhead.seek(149);
  for (let frame = 0; frame < 2; frame++) playhead.advance(0.1);
  expect([playhead.limits, playhead.tick, playhead.direction]).toEqual([[30, 150], 30, 1]);
});

test('a change brings what it needs and drops what it leaves idle, and a bad one is refused', async () => {
  const effects = await open(40);
  await effects.set(['layers', 1, 'shape', 'kind'], 'sphere');
  expect(await effects.set(['layers', 0, 'kind'], 'light')).toEqual([expect.stringContaining('no use for blend')]);
  expect(effects.definition.layers[1].shape).toEqual({ kind: 'sphere', radius: 0.5 });
  const before = effects.text;
  await expect(effects.set(['layers', 1, 'jitter'], 0.5)).rejects.toThrow('it needs a "rate"');
  await expect(effects.set(['layers', 1, 'size'], '2 *')).rejects.toThrow('cannot be read');
  expect(effects.text).toBe(before);
  await effects.set(['layers', 1, 'size'], '2 * power');
  expect([effects.definition.parameters, (await effects.report()).layers[1].layer.size.max]).toEqual([{ power: 1 }, 2]);
  await expect(effects.set(['layers', 1, 'speed'], 'powr')).rejects.toThrow('"power"');
  await effects.set(['layers', 1, 'size'], undefined);
  expect(effects.definition.parameters).toEqual({});
});

test('layers are added, copied and deleted, with the comments kept', async () => {
  const effects = await open(40);
  for (const how of ['child', 'copy', 'layer'])
    await effects.change((old) => withNewLayer(old, how, layersOf(old)[0])[0]);
  await effects.change((old) => withoutLayer(old, layersOf(old)[1]));
  expect(visibleLayers(effects)).toEqual(['up', 'up 2', 'child 2', 'out', 'layer']);
  expect(effects.text.match(/\/\/.*/g)).toEqual(text.match(/\/\/.*/g));
});

test('a range or a curve starts from the value as it is, and leaves it when it goes', () => {
  const steps = ['curve', 'range', 'curve', 'range'].reduce(
    (all, part) => all.concat([toggledVariation(all.at(-1), part, 1)]),
    [3],
  );
  const curve = [
    [0, 3],
    [1, 3],
  ];
  expect(steps.slice(1, 3)).toEqual([{ curve }, { curve, min: 1, max: 1 }]);
  expect(toggledVariation({ curve, smooth: true }, 'curve', 1)).toBe(3);
});

test('each preset opens as a copy that is the same, and an entity that had it gets the copy', async () => {
  const editor = await edit({ 'snow.json': { entities: [{ effect: { preset: 'Snow', parameters: { rate: 9 } } }] } });
  const effects = new EffectEditor(editor);
  await effects.openField(1, 'effect', 'src');
  expect(editor.level.scene.entities).toEqual([{ effect: { src: 'my-snow.effect.json', parameters: { rate: 9 } } }]);
  for (const [preset, definition] of Object.entries(effectPresets)) {
    await effects.create(preset, [0, 0, 0]);
    expect(parseSceneText({ file: '', text: effects.text })).toEqual(definition);
    expect((await effects.report()).lifespan).toBe(describeEffect(preset).lifespan);
    await editor.moveInUndoStack('undo');
  }
});

test('an effect file opens alone, on a stage', async () => {
  expect(new EffectEditor(await edit({ 'jets.effect.json': text })).files).toEqual(['jets.effect.json']);
  await expect(edit({ 'jets.effect.json': text.replace('"speed"', '"sped"') })).rejects.toThrow(
    /jets.effect.json:5:.*sped/,
  );
});
