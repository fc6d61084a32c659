import { readdirSync, readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { components } from '../../../demos/artillery/components.ts';
import { level } from '../../../demos/artillery/level.ts';
import { builtInComponents, defineComponent, field, loadScene, RepriseError, sceneSchema } from '../../../index.ts';

function validatorOf(schema) {
  const ajv = new Ajv({
    keywords: ['allowComments', 'allowTrailingCommas'],
    strictTypes: false,
    code: { optimize: false },
  });
  const validate = ajv.compile(schema);
  return (scene) => (validate(scene) ? [] : validate.errors);
}

const mode = defineComponent({ name: 'mode', fields: { pace: field.choice(['x1.5', 'slow'], { default: 'slow' }) } });
const own = { components: [...components, mode] };
const faultsOf = validatorOf(sceneSchema(own));
const one = (entity) => ({ entities: [entity] });
const at = (entry) => ({ entities: [{ name: 'a' }], timeline: [{ time: 1, ...entry }] });
const lake = { preset: 'pool', shape: 'rectangle' };

test.each(readdirSync('demos/scenes').filter((name) => name.endsWith('.json')))('it accepts %s', (name) => {
  expect(faultsOf(JSON.parse(readFileSync(`demos/scenes/${name}`, 'utf8')))).toEqual([]);
});

test("it accepts a game's scene, and has a game's components only when it is given them", () => {
  expect(faultsOf(JSON.parse(JSON.stringify(level)))).toEqual([]);
  const names = Object.keys(sceneSchema().definitions.entity.properties);
  expect(names).toEqual(['name', 'parent', ...builtInComponents.map(({ name }) => name)]);
});

test('it gives an editor the words, the default and the range of a field', () => {
  const { chargeMass, burst } = sceneSchema().definitions['component.explosion'].properties;
  expect(chargeMass).toMatchObject({ default: 1, maximum: 1e9, description: expect.stringContaining('TNT') });
  expect(burst.anyOf[0].enum).toEqual(['auto', 'air', 'ground', 'water']);
});

test.each([
  { $schema: './scene.schema.json', format: 1, seed: 7, entities: [] },
  { defaults: { shape: { kind: 'box' } }, entities: [{ shape: {} }] },
  one({ water: { preset: 'CALMLAKE' } }),
  one({ material: { color: '#FF8000', roughness: null }, light: null }),
  one({ water: lake, flow: { edges: { minX: { inflow: 1 }, maxX: 'open' }, initial: { level: [[0, 1]] } } }),
  one({ mode: { pace: 'X1.5' } }),
  at({ set: { name: 'a', parent: null, fire: null } }),
  at({ remove: 'a' }),
])('it accepts what loads: %j', async (scene) => {
  (await loadScene(scene, own)).dispose();
  expect(faultsOf(scene)).toEqual([]);
});

test.each([
  {},
  { entities: [], durration: 1 },
  { entities: [], format: 2 },
  { entities: [], defaults: { name: 'a' } },
  one({ explosoin: {} }),
  one({ explosion: { chargeMas: 1 } }),
  one({ explosion: { chargeMass: -1 } }),
  one({ explosion: { chargeMass: '1' } }),
  one({ explosion: { chargeMass: null } }),
  one({ explosion: { gradient: [{ at: 0 }] } }),
  one({ explosion: { gradient: [] } }),
  one({ transform: { position: [0, 0] } }),
  one({ transform: { scale: [1, 0, 1] } }),
  one({ transform: { rotation: [0, 0, 0, 0] } }),
  one({ sun: { direction: [0, 0, 0] } }),
  one({ material: { color: '#f80' } }),
  one({ material: { color: [255, 128, 0] } }),
  one({ water: { preset: 'lake' } }),
  one({ water: lake, flow: { edges: 'shut' } }),
  one({ shape: { kind: 'terrain', heights: [[0]] } }),
  one({ name: '' }),
  one({ battle: { shells: 1.5 } }),
  one({ mode: { pace: 'x105' } }),
  at({}),
  at({ time: -1, remove: 'a' }),
  at({ remove: 'a', spawn: {} }),
  at({ set: { fire: {} } }),
])('it refuses what does not: %j', async (scene) => {
  await expect(loadScene(scene, own)).rejects.toThrow(RepriseError);
  expect(faultsOf(scene)).not.toEqual([]);
});
