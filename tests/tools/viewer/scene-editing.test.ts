import {
  builtInComponents,
  defineComponent,
  defineSystem,
  field,
  loadReplay,
  loadSceneText,
  math,
  readCamera,
  readSnapshot,
  worldPose,
} from 'reprise';
import seedrandom from 'seedrandom';
import { describe, expect, test, vi } from 'vitest';
import { emptySceneText } from '../../../tools/scene/stages.ts';
import { Grip } from '../../../tools/viewer/editing/dragging.ts';
import { add, duplicate, keepView, rename, reparent, retime } from '../../../tools/viewer/editing/level-edits.ts';
import { paletteOf } from '../../../tools/viewer/editing/palette.ts';
import { yard } from '../fixtures.ts';
import { bytesOf, downAt, edit, goTo, stateOf } from './scenes.ts';

const { quat } = math;
const near = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));
const at = async ({ scene }, tick) => readSnapshot(await goTo(scene, tick));
const names = ({ level }) => level.items.map(({ action, patch }) => `${action} ${patch.name}`);

/** The state that a world which is made from the editor's text has at a tick. */
async function straightRun({ draft }, tick, features = {}) {
  const world = await loadSceneText({ file: '', text: draft.text }, features);
  world.step(tick);
  const state = stateOf(world.snapshot());
  world.dispose();
  return state;
}

function tickCounter() {
  const counter = {
    ticks: 0,
    features: { systems: [defineSystem({ name: 'count', run: () => void counter.ticks++ })] },
  };
  return counter;
}

describe('causes, not moments', () => {
  const charge = 6;

  test('a charge that is made 50 kg at 1.3 s is so at 1.2 s, and that is saved in the entity itself', async () => {
    const editor = await edit({ 'yard.json': yard });
    await goTo(editor.scene, 78);
    await editor.set([[charge, { explosion: { chargeMass: 50 } }]]);
    const massShown = () => readSnapshot(editor.scene.snapshot).get(charge, 'explosion').chargeMass;
    expect([editor.scene.snapshot.tick, massShown(), editor.scene.isSettled]).toEqual([78, 50, false]);
    expect(editor.draft.text).toBe(JSON.stringify(yard).replace('"chargeMass":1', '"chargeMass":50'));
    expect(stateOf(await goTo(editor.scene, 78))).toEqual(await straightRun(editor, 78));
    await goTo(editor.scene, 72);
    expect(massShown()).toBe(50);
  });

  test('a change at a time is one entry of the timeline, and leaves what came before', async () => {
    const editor = await edit({ 'yard.json': yard });
    editor.isAtTime = true;
    await goTo(editor.scene, 79);
    await editor.set([[2, { shape: { kind: 'sphere' } }]]);
    await editor.set([[2, { shape: { radius: 2 }, material: null }]]);
    expect(editor.level.scene.timeline.slice(1)).toEqual([
      { time: 1.32, set: { name: 'block', shape: { kind: 'sphere', radius: 2 }, material: null } },
    ]);
    expect([(await at(editor, 78)).get(2, 'shape').kind, (await at(editor, 79)).get(2, 'shape').kind]).toEqual([
      'box',
      'sphere',
    ]);
    await goTo(editor.scene, 10);
    await expect(editor.set([[charge, { explosion: { chargeMass: 2 } }]])).rejects.toThrow('not there at this time');
    editor.selected = [2];
    await editor.removeSelected();
    expect(editor.level.scene.timeline).toEqual([{ time: 0.17, remove: 'block' }, ...yard.timeline]);
  });

  test('a tool, its undo and its redo run no more ticks than lie since the last keyframe', async () => {
    const counter = tickCounter();
    const editor = await edit({ 'yard.json': yard }, counter.features);
    await goTo(editor.scene, 205);
    counter.ticks = 0;
    expect(await editor.useTool('crate', '1 m wide', downAt(5, 0))).toBe(true);
    for (const direction of ['undo', 'redo']) await editor.moveInUndoStack(direction);
    await goTo(editor.scene, 205);
    expect(counter.ticks).toBeLessThanOrEqual(3 * 10);
    expect([editor.level.scene.duration, editor.scene.playhead.end]).toEqual([7, 420]);
    const expected = await straightRun(editor, 300, counter.features);
    expect(stateOf(await goTo(editor.scene, 300))).toEqual(expected);
    const replay = await loadReplay(await bytesOf((await editor.scene.save('replay')).content), counter.features);
    replay.seek(300);
    expect(stateOf(replay.snapshot())).toEqual(expected);
  });

  test('what is refused, or only previewed, leaves no trace', async () => {
    const editor = await edit({ 'yard.json': yard });
    const before = stateOf(await goTo(editor.scene, 70));
    await expect(editor.set([[2, { material: { opacity: 7 } }]])).rejects.toThrow(/"block".*opacity is 7/);
    editor.preview([[2, { shape: { kind: 'sphere' } }]]);
    await editor.finishEdits();
    expect(readSnapshot(editor.scene.snapshot).get(2, 'shape').kind).toBe('sphere');
    await editor.refresh();
    await editor.useTool('gun', '105 mm shell', { origin: [0, 5, 0], direction: [0, -1, 0] });
    const [made] = (await at(editor, 75)).query('explosion').slice(-1);
    await expect(editor.set([[made, { explosion: { chargeMass: 9 } }]])).rejects.toThrow('Change its cause');
    await editor.moveInUndoStack('undo');
    expect([stateOf(await goTo(editor.scene, 70)), editor.hasUnsavedChanges, editor.canUndo]).toEqual([
      before,
      false,
      false,
    ]);
  });
});

describe('the level', () => {
  const cart = {
    entities: [
      { name: 'post', shape: { kind: 'box' } },
      {
        name: 'cart',
        transform: { position: [4, 1, 0], rotation: quat.fromAxisAngle([0, 1, 0], 1), scale: [2, 2, -2] },
      },
      { name: 'lamp', parent: 'cart', transform: { position: [0, 1, 0] }, light: {} },
      { parent: 2, light: {} },
      { name: 'ball', transform: { position: [0, 3, 0] }, shape: { kind: 'sphere' }, body: {} },
      { name: 'rope', joint: { kind: 'rope', a: 'ball' } },
    ],
    timeline: [
      { time: 1, set: { name: 'lamp', light: { intensity: 5 } } },
      { time: 2, remove: 'cart' },
      { time: 3, spawn: { name: 'cart', shape: { kind: 'sphere' } } },
      { time: 4, set: { name: 'cart', shape: { radius: 3 } } },
    ],
  };

  test('deleting takes children, their entries and joints with it, and ids that name others follow', async () => {
    const editor = await edit({ 'cart.json': cart });
    editor.selected = [1, 5];
    await editor.removeSelected();
    expect(editor.level.scene.entities.slice(2)).toEqual([{ parent: 1, light: {} }, { name: 'rope' }]);
    editor.selected = [1];
    await editor.removeSelected();
    expect(names(editor)).toEqual(['start rope', 'spawn cart', 'set cart']);
  });

  test('a copy has its own children and entries', async () => {
    const editor = await edit({ 'cart.json': cart });
    await editor.apply((level) => duplicate(level, [2]));
    const reader = await at(editor, 70);
    expect([editor.selected, reader.childrenOf('cart 2').length]).toEqual([[reader.find('cart 2')], 2]);
    expect(reader.get('lamp 2', 'light').intensity).toBe(5);
    expect((await at(editor, 130)).query('light')).toEqual([]);
  });

  test('a new name reaches all that meant the entity, and not a later one of the old name', async () => {
    const editor = await edit({ 'cart.json': cart });
    await editor.apply((level) => rename(level, 2, 'wagon'));
    await editor.apply((level) => rename(level, 5, 'bob'));
    expect(names(editor).slice(-3)).toEqual(['remove wagon', 'spawn cart', 'set cart']);
    expect(editor.level.scene.entities).toMatchObject([{}, {}, { parent: 'wagon' }, {}, {}, { joint: { a: 'bob' } }]);
    await expect(editor.apply((level) => rename(level, 1, 'bob'))).rejects.toThrow('already called "bob"');
    await expect(editor.apply((level) => rename(level, 5, ' '))).rejects.toThrow('It needs a name');
  });

  test('an entity stays where it is when it gets or loses a parent', async () => {
    const editor = await edit({ 'cart.json': cart });
    const poses = async () =>
      Promise.all([1, 3].map(async (id) => Object.values(worldPose(await at(editor, 0), id)).flat()));
    const before = await poses();
    await editor.apply((level) => reparent(level, [1], 2));
    await editor.apply((level) => reparent(level, [3], undefined));
    expect(await poses()).toEqual(before.map((pose) => near(pose, 3)));
    expect([1, 3].map((id) => readSnapshot(editor.scene.snapshot).parentOf(id))).toEqual([2, undefined]);
    await expect(editor.apply((level) => reparent(level, [2], 1))).rejects.toThrow('inside one of its own children');
    await expect(editor.apply((level) => reparent(level, [3], 7))).rejects.toThrow('is born later');
  });

  test('one event is retimed or deleted, and an entity can be born later', async () => {
    const editor = await edit({ 'cart.json': cart });
    await editor.apply((level) => retime(level, -1, 30));
    expect((await at(editor, 30)).get('lamp', 'light').intensity).toBe(5);
    await expect(editor.apply((level) => retime(level, -1, 150))).rejects.toThrow('no entity has that name');
    await editor.removeEvent(-4);
    editor.selected = [1];
    await editor.apply((level) => retime(level, 1, 45));
    expect(names(editor).slice(5)).toEqual(['set lamp', 'spawn post', 'remove cart', 'spawn cart']);
    expect([(await at(editor, 44)).has('post'), [(await at(editor, 45)).find('post')]]).toEqual([
      false,
      editor.selected,
    ]);
  });

  test('a view is kept as a new camera, or given to the chosen one', async () => {
    const editor = await edit({ 'yard.json': yard });
    const view = { position: [1, 2, 3], target: [4, 5, 6], fov: 30 };
    for (const chosen of [2, 5]) await editor.apply((level) => keepView(level, view, chosen));
    const reader = await at(editor, 0);
    for (const name of ['camera', 'skyward']) expect(readCamera(reader, name)).toMatchObject(view);
  });

  test("every entry of the palette can be added, a game's own component too", async () => {
    const fields = { pitch: field.number({ min: 20 }), kind: field.choice(['brass', 'glass']) };
    const features = { components: [defineComponent({ name: 'bell', fields })] };
    const editor = await edit({ 'new.json': emptySceneText }, features);
    await editor.apply((level) => add(level, { shape: { kind: 'sphere' }, body: {} }));
    const [palette, before] = [paletteOf(editor.level.components), editor.level];
    expect(new Set(palette.map(({ component }) => component)).size).toBe(builtInComponents.length + 1);
    for (const entry of palette.filter(({ needsFile }) => !needsFile)) {
      const refusal = await editor.addFromPalette(entry, downAt(3, 2)).catch((error) => error.message);
      // The scene has a sun already, and no model.
      if (refusal) expect(refusal).toMatch(/a world has one "sun"|whose shape is a mesh|a shape that is a mesh/);
      else expect((await at(editor, 0)).has(editor.selected[0], entry.component.name)).toBe(true);
      if (editor.level !== before) await editor.moveInUndoStack('undo');
    }
  });
});

describe('dragging', () => {
  const boxes = { entities: [-1, 3].map((x) => ({ transform: { position: [x, 0, 0] }, shape: { kind: 'box' } })) };
  const from = (x, y, z) => ({ origin: [0, 10, 10], direction: math.vec3.normalize([x, y - 10, z - 10]) });
  const half = Math.SQRT1_2;

  test.each([
    ['move', 0, [2, 0, 0], [3.3, 0, 0], 0, { position: [4.3, 0, 0] }],
    ['move', 1, [1, 1, 0], [1, 2.8, 0], 0.5, { position: [3, 2, 0] }],
    ['move', 'middle', [1, 0, 0], [2.2, 0, -2.9], 1, { position: [4, 0, -3] }],
    [
      'turn',
      1,
      [2, 0, 0],
      [1.1, 0, -1],
      45,
      { position: [1, 0, -2], rotation: [0, near([half])[0], 0, near([half])[0]] },
    ],
    ['scale', 0, [2, 0, 0], [2.6, 0, 0], 0.25, { position: [4, 0, 0], scale: [1.5, 1, 1] }],
  ])('%s by the handle %s, on two entities about their middle', async (tool, handle, start, end, snap, transform) => {
    const editor = await edit({ 'boxes.json': boxes });
    const grip = Grip.of(tool, [1, 2], await at(editor, 0), editor.level);
    await editor.move(grip, grip.dragged(handle, from(...start), from(...end), 1, snap));
    expect(editor.level.scene.entities[1].transform).toEqual(transform);
    await editor.moveInUndoStack('undo');
    expect(editor.draft.text).toBe(JSON.stringify(boxes));
  });

  test('a body that has fallen is moved from its birth by as much, and its child only with it', async () => {
    const ball = { transform: { position: [0, 9, 0] }, shape: { kind: 'sphere' }, body: {} };
    const editor = await edit({ 'fall.json': { entities: [ball, { parent: 1, light: {} }] } });
    const grip = Grip.of('move', [1, 2], await at(editor, 30), editor.level);
    await editor.move(grip, grip.stepped(0, -1, 0.5));
    expect(editor.level.scene.entities.map(({ transform }) => transform)).toEqual([
      { position: [-0.5, 9, 0] },
      undefined,
    ]);
  });
});

test.each([0, 1, 2, 3, 4, 5])(
  'in random history %i, the world is always that of the text, and undo gives each text back',
  async (seed) => {
    const random = seedrandom(`scene edits ${seed}`);
    const pick = (items) => items[Math.floor(random() * items.length)];
    const editor = await edit({ 'yard.json': `// A yard.\n${JSON.stringify(yard, null, 2)}` });
    const anyTick = () => pick([0, 1, 20, 20, 41, 60, 65]);
    const texts = [editor.draft.text];
    let position = 0;
    for (let turn = 1; turn <= 25; turn++) {
      const { key } = pick(editor.level.items.slice(1));
      editor.isAtTime = random() < 0.5;
      editor.selected = [key];
      const moves = {
        undo: () => editor.moveInUndoStack('undo'),
        redo: () => editor.moveInUndoStack('redo'),
        tool: () =>
          editor.useTool(
            ...pick([
              ['crate', '1 m wide'],
              ['fire', '1 m in radius'],
            ]),
            downAt(turn % 3, 0),
          ),
        add: () => editor.apply((level) => add(level, { name: 'lamp', light: {} }, anyTick())),
        set: () => editor.set([[key, { transform: { position: [turn, 2, 0] } }]]),
        copy: () => editor.apply((level) => duplicate(level, [key])),
        retime: () => editor.apply((level) => retime(level, key, anyTick())),
        remove: () => editor.removeSelected(),
      };
      const name = pick([...Object.keys(moves), 'tool', 'set', 'undo']);
      const isDone = await moves[name]().then(
        () => true,
        (error) => expect(error).not.toBeInstanceOf(TypeError) && false,
      );
      if (isDone && name.endsWith('do')) position += name === 'undo' ? -1 : 1;
      else if (isDone && editor.draft.text !== texts[position]) texts.splice(++position, Infinity, editor.draft.text);
      expect(editor.draft.text).toBe(texts[position]);
      // Every third edit or so comes before the world has caught up with the last.
      if (random() < 0.3) continue;
      const tick = anyTick();
      expect(stateOf(await goTo(editor.scene, tick))).toEqual(await straightRun(editor, tick));
    }
  },
);

test('the page is told what had to be adjusted for a scene to open', async () => {
  const editor = await edit({
    'fast.json': { entities: [{ shape: { kind: 'box' }, body: { velocity: [1e5, 0, 0] } }] },
  });
  expect(editor.scene.adjustments).toEqual([expect.stringContaining('body.velocity was')]);
  await editor.set([[1, { body: { velocity: [1, 0, 0] } }]]);
  expect(editor.scene.adjustments).toEqual([]);
});

test('what is chosen while an edit is on its way stays chosen, under its new id', async () => {
  const editor = await edit({ 'yard.json': yard });
  const { revise } = editor.scene;
  vi.spyOn(editor.scene, 'revise').mockImplementation((draft) => {
    editor.selected = [6];
    return revise.call(editor.scene, draft);
  });
  await editor.apply((level) => ({ ...add(level, { light: {} }), selected: undefined }));
  expect(editor.level.item(editor.selected[0]).patch).toEqual(yard.timeline[0].spawn);
});
