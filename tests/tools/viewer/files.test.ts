import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { unzipSync } from 'fflate';
import { loadReplay, loadScene, parseSceneText, readSnapshot, saveReplay, terrainHeights, worldPose } from 'reprise';
import { beforeAll, describe, expect, test } from 'vitest';
import { sourcesAmong } from '../../../tools/viewer/file-kinds.ts';
import { writeRectangle, yard } from '../fixtures.ts';
import { temporaryFolder } from '../folders.ts';
import { bytesOf, downAt, drop, dropAsReplay, dropped, edit, goTo, stateOf, use } from './scenes.ts';

const folder = temporaryFolder();
const street = {
  entities: [...yard.entities, { name: 'sign', shape: { kind: 'mesh', src: '../my models/sign.gltf' } }],
};
let [gltf, buffer] = [];

beforeAll(async () => {
  await writeRectangle(join(folder.path, 'sign.gltf'));
  [gltf, buffer] = ['sign.gltf', 'sign.bin'].map((name) => readFileSync(join(folder.path, name)));
});

const reader = ({ snapshot }) => readSnapshot(snapshot);
const corners = (scene, id) => [...reader(scene).view(id, 'shape').src.geometries[0].positions.slice(0, 6)];
const addSign = async (scene, x, z) =>
  scene.change({
    kind: 'model',
    source: (await sourcesAmong(dropped({ 'sign.gltf': gltf, 'sign.bin': buffer })))[0],
    ray: downAt(x, z),
  });

describe('dropping', () => {
  test.each([
    ['one by one', () => ({ 'SIGN.BIN': buffer, 'sign.gltf': gltf, 'street.json': `\uFEFF${JSON.stringify(street)}` })],
    [
      'as a folder',
      () => ({
        'town/old/sign.bin': 'another file of that name',
        'town/my models/sign.bin': buffer,
        'town/my models/sign.gltf': gltf,
        'town/scenes #1/._street.json': 'not a scene',
        'town/scenes #1/street.json': street,
      }),
    ],
  ])('a scene with its files %s', async (_, files) => {
    const scene = await drop(files());
    expect(corners(scene, reader(scene).find('sign'))).toEqual([0, 0, 0, 2, 0, 0]);
  });

  test.each([
    [() => ({ 'street.json': street, 'sign.gltf': gltf }), /street\.json:1:\d+.*sign\.bin is missing/],
    [
      () => ({ 'street.json': street, 'a/sign.gltf': gltf, 'b/sign.gltf': gltf }),
      'could be a/sign.gltf or b/sign.gltf',
    ],
    [() => ({ 'notes.txt': 'hello' }), 'notes.txt is not a scene'],
    [() => ({ 'sign.glb': 'hello' }), /^sign\.glb: (?!.*entities)/],
    [() => ({ 'run.replay': 'not a replay at all' }), /replay/],
  ])('says what is wrong (%#)', async (files, message) => {
    await expect(drop(files())).rejects.toThrow(message);
  });

  test('a model opens on its own, or stands where it lands in a replay', async () => {
    expect(reader(await drop({ 'sign.gltf': gltf, 'sign.bin': buffer })).query('shape')).toHaveLength(1);
    const scene = await dropAsReplay(yard);
    const id = await addSign(scene, 5, 3);
    expect(worldPose(reader(scene), id).position).toEqual([4, 0, 3]);
  });

  test('a replay that was cut short plays what it has, and says so', async () => {
    const world = await loadScene(yard);
    world.step(240);
    const bytes = saveReplay(world);
    const whole = await drop({ 'yard.replay': bytes });
    expect([whole.playhead.end, whole.opened.notices]).toEqual([240, []]);
    const cut = await drop({ 'yard.replay': bytes.subarray(0, Math.round(bytes.length * 0.8)) });
    expect(cut.playhead.end).toBeLessThan(240);
    expect(cut.opened.notices).toEqual([expect.stringContaining('cut short')]);
  });
});

describe('saving a replay', () => {
  const text = `// The yard, with a block that has no name.
{
  "seed": "yard", "duration": 2,
  "entities": [
    { "shape": { "kind": "plane" } }, // The ground.
    { "transform": { "position": [0, 0.5, 0] }, "shape": { "kind": "box" }, "body": { "density": 50 } },
  ],
  "timeline": [{ "time": 0.1, "spawn": { "transform": { "position": [9, 1, 0] }, "shape": { "kind": "sphere" } } },],
}`;

  async function edited(source = text) {
    const scene = await dropAsReplay(source);
    await goTo(scene, 7);
    await scene.change({ kind: 'set', id: 2, changes: { material: { color: '#0000ff' } } });
    await scene.change({ kind: 'remove', id: reader(scene).query('shape').at(-1) });
    await use(scene, 'crate', '1 m wide', 3, 0);
    await addSign(scene, -6, 0);
    await goTo(scene, 100);
    await use(scene, 'fire', '1 m in radius', 3, 0);
    await use(scene, 'charge', '2 kg of TNT', 1.5, 1.5);
    return scene;
  }

  /** What is there and where, whatever its id or name. */
  const contents = (snapshot) => {
    const all = readSnapshot(snapshot);
    const about = (id) => [all.componentsOf(id), worldPose(all, id), all.get(id, 'material'), all.get(id, 'explosion')];
    return all
      .query()
      .map((id) => JSON.stringify(about(id)))
      .sort();
  };

  test('a replay holds the whole timeline, the changes and a dropped model, and can be edited in turn', async () => {
    const scene = await edited();
    const shares = [];
    scene.worker.onSaveProgress = (share) => shares.push(share);
    const { content } = await scene.save('replay');
    expect([shares.length, shares.at(-1)]).toEqual([100, 1]);
    expect((await goTo(scene, 101)).tick).toBe(101);
    expect((await loadReplay(await bytesOf(content))).recording.lastTick).toBe(700);

    const again = await drop({ 'yard.replay': content });
    expect(again.marks.ticksOf('call')).toEqual([7, 100]);
    expect(stateOf(await goTo(again, 300))).toEqual(stateOf(await goTo(scene, 300)));
    await goTo(again, 50);
    await use(again, 'crate', '1 m wide', 8, 8);
    expect(again.marks.ticksOf('call')).toEqual([7, 50, 100]);
    const archive = unzipSync(await bytesOf((await again.save('zip')).content));
    expect(Object.keys(archive).sort()).toEqual(['scene.json', 'sign.bin', 'sign.gltf']);
  });

  test('as a scene, it plays as the edited history did', async () => {
    const scene = await edited();
    const { content, notices } = await scene.save('json');
    const saved = await content.text();
    expect(notices).toEqual(['It needs sign.gltf, sign.bin.']);
    expect(parseSceneText({ file: '', text: saved }).entities.map(({ name }) => name)).toEqual([undefined, 'box 2']);

    const again = await drop({ 'yard.json': saved, 'sign.gltf': gltf, 'sign.bin': buffer });
    expect(again.playhead.end).toBe(700);
    const expected = contents(await goTo(scene, 200));
    expect(contents(await goTo(again, 200))).toEqual(expected);
    expect(contents(await goTo(await drop({ 'yard.json': text }), 200))).not.toEqual(expected);
  });

  test('a scene says what it cannot hold', async () => {
    const scene = await dropAsReplay({ entities: yard.entities });
    await use(scene, 'gun', '105 mm shell', 5, 5);
    await goTo(scene, 30);
    await scene.change({ kind: 'remove', id: reader(scene).query('explosion')[0] });
    const { content, losses } = await scene.save('json');
    expect(JSON.parse(await content.text()).timeline).toHaveLength(1);
    expect([losses, scene.hasUnsavedChanges]).toEqual([[expect.stringContaining('leaves out 1 of the changes')], true]);

    const world = await loadScene(yard);
    world.input('ann', { fire: true });
    world.step(5);
    const played = await drop({ 'game.replay': saveReplay(world) });
    await expect(played.save('json')).rejects.toThrow("players' inputs");
  });

  test.each(['json', 'zip', 'replay'])(
    'as %s, it works after an entity that the timeline names was removed',
    async (kind) => {
      const scene = await dropAsReplay(`{
  "entities": [{ "name": "wall", "shape": { "kind": "box" } }, { "name": "lamp", "parent": "wall", "light": {} }],
  "timeline": [
    { "time": 1, "set": { "name": "wall", "material": { "color": [1, 0, 0] } } },
    { "time": 1, "set": { "name": "lamp", "light": { "intensity": 5 } } },
    { "time": 2, "remove": "wall" },
    { "time": 3, "spawn": { "name": "wall", "shape": { "kind": "sphere" } } },
    { "time": 4, "set": { "name": "wall", "shape": { "radius": 3 } } }
  ]
}`);
      await goTo(scene, 10);
      await scene.change({ kind: 'remove', id: 1 });
      const { content, losses } = await scene.save(kind);
      const file = kind === 'zip' ? new Blob([unzipSync(await bytesOf(content))['scene.json']]) : content;
      const again = await drop({ [kind === 'replay' ? 'saved.replay' : 'saved.json']: file });
      for (const tick of [5, 100, 300])
        expect(stateOf(await goTo(again, tick))).toEqual(stateOf(await goTo(scene, tick)));
      expect([losses, scene.hasUnsavedChanges]).toEqual([[], false]);
    },
  );

  test('a save says so if a removal has stopped the simulation before a later change', async () => {
    const timeline = [{ time: 1, spawn: { parent: 'block', fire: {} } }];
    const scene = await dropAsReplay({ ...yard, timeline });
    await goTo(scene, 100);
    await use(scene, 'crate', '1 m wide', 3, 0);
    await goTo(scene, 10);
    await scene.change({ kind: 'remove', id: 2 });
    const unreached = expect.stringMatching(/leaves out the last 1 of the changes.*0\.98 s.*"block"/);
    expect((await scene.save('replay')).losses).toEqual([unreached]);
    const { content, losses } = await scene.save('json');
    expect(losses).toEqual([unreached, expect.stringMatching(/can no longer be applied.*"block"/)]);
    expect(JSON.parse(await content.text()).timeline).toEqual([{ time: 0.166667, remove: 'block' }]);
    expect(scene.hasUnsavedChanges).toBe(true);
  });
});

test("an archive has the scene's files where its paths lead, and opens again", async () => {
  const { scene, draft } = await edit({ 'a/street.json': street, 'sign.gltf': gltf, 'sign.bin': buffer });
  const { content } = await scene.save('zip', draft);
  const archive = unzipSync(await bytesOf(content));
  expect(Object.keys(archive).sort()).toEqual(['a/scene.json', 'my models/sign.bin', 'my models/sign.gltf']);
  expect(Buffer.from(archive['my models/sign.bin'])).toEqual(buffer);
  expect(stateOf((await drop({ 'street.zip': content })).snapshot)).toEqual(stateOf(scene.snapshot));
  await expect(drop({ 'street.zip': 'not an archive' })).rejects.toThrow('cannot unpack street.zip');
});

describe('a file that is dropped on a scene', () => {
  const sign = () => dropped({ 'sign.gltf': gltf, 'sign.bin': buffer });
  const image = (value) => encode({ width: 2, height: 2, channels: 1, data: new Uint8Array(4).fill(value) });
  const upwards = { origin: [0, 5, 0], direction: [0, 1, 0] };

  test('a model stands where it lands, or takes the place of a chosen shape, and undo takes it away', async () => {
    const editor = await edit({ 'yard.json': yard });
    expect(await editor.importFiles(sign(), upwards)).toBeUndefined();
    await editor.importFiles(sign(), downAt(5, 3));
    await goTo(editor.scene, 0);
    expect(worldPose(reader(editor.scene), 'sign.gltf').position).toEqual([4, 0, 3]);
    expect((await editor.scene.save('json', editor.draft)).losses).toEqual([
      expect.stringContaining('sign.gltf, sign.bin'),
    ]);
    await editor.moveInUndoStack('undo');
    editor.selected = [2];
    await editor.importFiles(sign(), downAt(0, 0));
    await goTo(editor.scene, 0);
    expect([corners(editor.scene, 'block'), editor.level.scene.entities.length]).toEqual([[0, 0, 0, 2, 0, 0], 5]);
  });

  test('a new export under the same name reaches all that use it, and the archive', async () => {
    const editor = await edit({ 'a/street.json': street, 'sign.gltf': gltf, 'sign.bin': buffer });
    const wider = Buffer.from(new Float32Array([0, 0, 0, 7, 0, 0, 2, 1, 0, 0, 0, 0, 2, 1, 0, 0, 1, 0]).buffer);
    expect(await editor.importFiles(dropped({ 'sign.gltf': gltf, 'sign.bin': wider }), upwards)).toContain('the new');
    await goTo(editor.scene, 0);
    expect([corners(editor.scene, 'sign')[3], editor.draft.text]).toEqual([7, JSON.stringify(street)]);
    const archive = unzipSync(await bytesOf((await editor.scene.save('zip', editor.draft)).content));
    expect(Buffer.from(archive['my models/sign.bin'])).toEqual(wider);
    await editor.moveInUndoStack('undo');
    await goTo(editor.scene, 0);
    expect(corners(editor.scene, 'sign')[3]).toBe(2);
  });

  test("a model's parts in folders come to lie beside the scene, and one that is damaged changes nothing", async () => {
    const editor = await edit({ 'yard.json': yard });
    const nested = `${gltf}`.replace('"sign.bin"', '"parts/sign.bin"');
    await editor.importFiles(dropped({ 'm/sign.gltf': nested, 'm/parts/sign.bin': buffer }), downAt(5, 3));
    expect(Object.keys(editor.draft.files)).toEqual(['sign-flat.gltf', 'sign-parts-sign.bin']);
    const { draft } = editor;
    await expect(editor.importFiles(dropped({ 'bad.glb': 'hello' }), downAt(5, 9))).rejects.toThrow('bad.glb');
    expect(editor.draft).toEqual(draft);
  });

  test('an image is a height map on the ground, and the sky on the sky', async () => {
    const editor = await edit({ 'yard.json': yard });
    await editor.importFiles(dropped({ 'hills.png': image(51) }), downAt(5, 3));
    for (const name of ['day.png', 'dusk.png']) await editor.importFiles(dropped({ [name]: image(9) }), upwards);
    const shown = readSnapshot(await goTo(editor.scene, 0));
    expect(terrainHeights(shown, 'ground').heights[0]).toBeCloseTo((10 * 51) / 255, 5);
    expect(shown.query('sky').map((id) => shown.get(id, 'sky'))).toMatchObject([{ kind: 'map', src: 'dusk.png' }]);
  });
});
