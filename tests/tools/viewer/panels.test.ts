import { builtInComponents, createSnapshot, field, loadScene, math, readSnapshot } from 'reprise';
import { cameraRay, settingFields } from 'reprise/gpu';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Level } from '../../../tools/viewer/editing/level.ts';
import { keyName } from '../../../tools/viewer/keyboard.ts';
import { followLink, readLink, writeLink } from '../../../tools/viewer/link.ts';
import { listEntities, liveValues } from '../../../tools/viewer/panels/entities.ts';
import { formOf } from '../../../tools/viewer/panels/field-forms.ts';
import { projector } from '../../../tools/viewer/panels/outline.ts';
import { groupOf } from '../../../tools/viewer/panels/setting-groups.ts';
import { PictureSettings } from '../../../tools/viewer/picture-settings.ts';
import { Playhead } from '../../../tools/viewer/playhead.ts';
import { Viewpoint } from '../../../tools/viewer/viewpoint.ts';
import { yard } from '../fixtures.ts';

const { quat, vec3 } = math;
const near = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));

const componentNamed = (wanted) => builtInComponents.find(({ name }) => name === wanted);

describe('a link', () => {
  test('holds a loop and settings', () => {
    const link = { loop: [1.5, 3], settings: { exposure: 1.5, toneMapping: 'agx', sparks: false, tint: [1, 0.5, 0] } };
    expect(readLink(writeLink(link))).toEqual({ ...link, ignored: [] });
  });

  test('says what of it the scene does not have', () => {
    const follow = (search) => {
      const playhead = Object.assign(new Playhead(60, 0), { end: 240 });
      return [followLink(readLink(search), playhead, ['main']), playhead.tick, playhead.limits];
    };
    expect(follow('?time=2&loop=1,3&camera=main')).toEqual([[], 120, [60, 180]]);
    const span = 'the timeline runs from 0 to 4 s';
    expect(follow('?time=9&loop=5,6&camera=top')).toEqual([
      [`time=9: ${span}`, `loop=5,6: ${span}`, 'camera=top: the scene has no such camera'],
      240,
      [0, 240],
    ]);
  });

  test('holds the scene, the tick and the view, with the lens of its camera', async () => {
    const snapshot = (
      await loadScene({
        entities: [
          { name: 'a&b', transform: { position: [1, 9, 5] }, camera: { target: [0, 0, 0], orthoHeight: 8, far: 70 } },
        ],
      })
    ).snapshot();
    const viewpoint = new Viewpoint({}, snapshot, { camera: 'a&b' });
    viewpoint.takeControl(snapshot).rotate(0.3, -0.1);
    viewpoint.takeControl(snapshot).zoom(2);
    const link = readLink(writeLink({ scene: 'my #1 scene?.json', time: 1234 / 60, ...viewpoint.view }));
    expect([link.scene, Math.round(link.time * 60), link.camera, link.ignored]).toEqual([
      'my #1 scene?.json',
      1234,
      'a&b',
      [],
    ]);
    const { position } = viewpoint.cameraAt(snapshot);
    expect(new Viewpoint({}, snapshot, link).cameraAt(snapshot)).toMatchObject({
      position: near(position),
      orthoHeight: 16,
      far: 70,
    });
  });

  test.each([
    'time=soon',
    'time=-1',
    'time=',
    'view=1,2,3',
    'view=1,2,3,1,2,3',
    'view=0,0,1e99,0,0,0',
    'view=1,2,3,0,0,0,-1',
  ])('with %s opens without that part, and names it', (part) =>
    expect(readLink(`?scene=yard&${part}`)).toEqual({ scene: 'yard', ignored: [part] }),
  );
});

describe('a field', () => {
  const mass = field.number({ min: -5, max: 5000, unit: 'kg' });

  test.each([
    ['1,5', 1.5],
    [' 0,125 ', 0.125],
    ['1234,567', 1234.567],
    ['−2', -2],
    ['.5', 0.5],
    ['1e3', 1000],
    ['50 kg', 50],
  ])('reads %s as %d', (typed, value) => {
    for (const given of [1, undefined]) expect(formOf(mass, given).tidy(typed)).toBe(`${value}`);
  });

  test.each([
    ['1,500', 'could be 1.500 or 1500'],
    ['1.5.2', 'is not a number'],
    ['5o', 'is not a number'],
    ['1 5', 'is not a number'],
    ['0x10', 'is not a number'],
    ['', 'is not a number'],
    ['1e999', 'is not a number'],
    ['6000', 'from -5 to 5000'],
  ])('refuses "%s"', (typed, message) => expect(() => formOf(mass, 1).tidy(typed)).toThrow(message));

  test('of a body at rest shows no noise, and a small value that was meant still shows', async () => {
    const crate = { transform: { position: [0, 0.6, 0] }, shape: { kind: 'box', radius: 0.00025 }, body: {} };
    const world = await loadScene({ entities: [{ shape: { kind: 'plane' } }, crate] });
    world.step(40);
    const shown = (name, key) => {
      const value = liveValues(world, 2, componentNamed(name))[key];
      const { show, control } = formOf(componentNamed(name).fields[key], value);
      return (typeof value === 'number' ? [value] : Object.values(show(value))).map(control.format).join();
    };
    expect(world.get(2, 'body').velocity.some(Boolean)).toBe(true);
    const resting = [shown('body', 'velocity'), shown('body', 'angularVelocity'), shown('transform', 'rotation')];
    expect([resting, shown('shape', 'radius')]).toEqual([['0,0,0', '0,0,0', '0,0,0'], '0.00025']);
  });

  test('shows a rotation as heading, pitch and roll, also when it points straight up', () => {
    const form = formOf(field.quaternion(), [0, 0, 0, 1]);
    expect(form.show([0, Math.sin(0.5), 0, Math.cos(0.5)]).y).toBe(57.3);
    for (const angles of [
      { x: 20, y: -130, z: 75 },
      { x: 90, y: 40, z: 10 },
      { x: -90, y: 5, z: 60 },
    ]) {
      const rotation = form.read(angles);
      expect(Math.abs(quat.dot(form.read(form.show(rotation)), rotation))).toBeCloseTo(1, 9);
    }
  });

  test('shows a colour as it was typed', async () => {
    const world = await loadScene({ entities: [{ material: { color: '#0280ff' } }] });
    expect(formOf(field.color(), undefined).show(world.get(1, 'material').color)).toBe('#0280ff');
  });

  test('with no value takes JSON or a bare word, and is cleared by nothing', () => {
    const { read } = formOf(field.optional(field.number()), undefined);
    expect([' 2.5 ', '[1, 2]', 'open', ' '].map(read)).toEqual([2.5, [1, 2], 'open', null]);
  });
});

test('entities are listed under their parents, can be searched, and show a grid by its size', async () => {
  const hill = {
    parent: 'block',
    shape: {
      kind: 'terrain',
      heights: [
        [0, 0, 1],
        [0, 1, 1],
      ],
    },
  };
  const world = await loadScene({ ...yard, entities: [...yard.entities, hill] });
  world.step(70);
  const reader = readSnapshot(world.snapshot());
  const labels = (words, most = 99) => listEntities(reader, undefined, words, most).map(([label]) => label);
  expect(labels('')).toEqual(['ground', 'block', '\u2003terrain 6', 'sun 3', 'main', 'skyward', 'explosion at 1.00 s']);
  expect([labels('camera'), labels('', 1)]).toEqual([['main', 'skyward'], ['ground']]);
  expect(liveValues(reader, 6, componentNamed('shape'))).toMatchObject({ kind: 'terrain', heights: '2 × 3' });
});

test.each([{ fov: 70 }, { orthoHeight: 8 }])('the outline lies where the renderer draws, with %o', (lens) => {
  const camera = { position: [3, 4, 12], target: [0, 1, 0], ...lens };
  const { origin, direction } = cameraRay(camera, 200, 100, 31, 88);
  const project = projector(camera, 200, 100);
  expect(project(vec3.addScaled(origin, direction, 7))).toEqual(near([31, 88]));
  expect(project(vec3.addScaled(origin, direction, -7))).toBeUndefined();
});

test('settings find a group by their names, or else by their descriptions', () => {
  const groups = Object.keys(settingFields).map((name) => groupOf(name));
  expect(new Set(groups).size).toBeGreaterThan(2);
  expect([groupOf('smokeShadows'), groupOf('detail', 'Of the foam'), groupOf('detail')]).toEqual([
    'Effects',
    'Water',
    'Other',
  ]);
});

test('keys are named the same on every system and layout', () => {
  const events = [
    { key: 'z', metaKey: true },
    { key: '[', ctrlKey: true, altKey: true },
    { key: 'ArrowLeft', altKey: true },
    { key: 'W' },
  ];
  expect(events.map(keyName)).toEqual(['Ctrl+Z', '[', 'Alt+←', 'W']);
});

test('a model is listed by the name of its file, and what is yet to be born is listed too', () => {
  const tree = { shape: { kind: 'mesh', src: 'models/birch.glb' } };
  const level = new Level({ entities: [tree], timeline: yard.timeline }, builtInComponents, 60);
  const nothing = readSnapshot(createSnapshot({ time: 0, entities: [] }));
  expect(listEntities(nothing, level, '', 9)).toEqual([
    ['birch.glb 1', 1],
    ['explosion at 1.00 s', 2],
  ]);
});

test('picture settings last over a reload, unless a link has its own, and a link says which it cannot have', () => {
  const stored = new Map();
  vi.stubGlobal('localStorage', { getItem: (key) => stored.get(key), setItem: (key, text) => stored.set(key, text) });
  onTestFinished(() => vi.unstubAllGlobals());
  const visit = (search) => {
    const renderer = {
      settings: { exposure: 1, bloom: 0, replayShaders: false },
      configure(changes) {
        if (!Object.keys(changes).every((name) => name in this.settings)) throw new Error('unknown setting');
        this.settings = { ...this.settings, ...changes };
      },
    };
    const settings = new PictureSettings({ renderer, fixedScale: 0 });
    return { settings, faults: settings.restore(readLink(search)) };
  };
  visit('').settings.change({ exposure: 2, replayShaders: true });
  expect(visit('?scene=yard').settings.changed).toEqual({ exposure: 2 });
  const { settings, faults } = visit('?bloom=0.5&resolution=0.25&blom=1&replayShaders=true');
  expect([settings.changed, faults]).toEqual([
    { bloom: 0.5, resolution: 0.25 },
    ['blom=1: unknown setting', 'replayShaders=true: a link cannot turn that on'],
  ]);
});
