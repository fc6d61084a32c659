import { builtInComponents, field, loadScene, math, readSnapshot } from 'reprise';
import { cameraRay, settingFields } from 'reprise/gpu';
import { describe, expect, test } from 'vitest';
import { keyName } from '../../../tools/viewer/keyboard.ts';
import { readLink, writeLink } from '../../../tools/viewer/link.ts';
import { fieldValues, listEntities } from '../../../tools/viewer/panels/entities.ts';
import { formOf } from '../../../tools/viewer/panels/field-forms.ts';
import { projector } from '../../../tools/viewer/panels/outline.ts';
import { groupOf } from '../../../tools/viewer/panels/setting-groups.ts';
import { Viewpoint } from '../../../tools/viewer/viewpoint.ts';
import { yard } from '../fixtures.ts';

const { quat, vec3 } = math;
const near = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));

describe('a link', () => {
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
  test('shows a rotation as heading, pitch and roll, also when it points straight up', () => {
    const form = formOf(field.quaternion(), [0, 0, 0, 1]);
    expect(form.show([0, Math.sin(0.5), 0, Math.cos(0.5)]).y).toBeCloseTo(180 / Math.PI, 9);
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
  const labels = (words, most = 99) => listEntities(reader, words, most).map(([label]) => label);
  expect(labels('')).toEqual(['ground', 'block', '\u2003terrain 6', 'sun 3', 'main', 'skyward', 'explosion at 1.00 s']);
  expect([labels('camera'), labels('', 1)]).toEqual([['main', 'skyward'], ['ground']]);
  const { fields } = builtInComponents.find(({ name }) => name === 'shape');
  expect(fieldValues(reader, 6, 'shape', fields)).toMatchObject({ kind: 'terrain', heights: '2 × 3' });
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
