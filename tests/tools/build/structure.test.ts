import { expect, test } from 'vitest';
import { structureFaults } from '../../../tools/build/lint/structure.ts';

const importing = (path) => `export { thing } from '${path}';`;

// A folder, what a file in it imports, and whether that is allowed.
test.each([
  ['engine', '../components/sun.ts', false],
  ['engine', 'reprise', false],
  ['engine', 'node:fs', false],
  ['engine/math', '../../index.ts', false],
  ['engine/math', '../error.ts', true],
  ['components', '../queries/water/waters.ts', false],
  ['components', '../importers/index.ts', false],
  ['components', '../engine/math/index.ts', true],
  ['queries/water', '../../systems/index.ts', false],
  ['systems', '../gpu/index.ts', false],
  ['systems', '../accelerator/index.ts', false],
  ['systems', '../queries/water/waters.ts', true],
  ['gpu/smoke', '../../systems/index.ts', false],
  ['gpu/smoke', '../../accelerator/index.ts', false],
  ['gpu/smoke', 'three/webgpu', false],
  ['gpu', '../engine/world.ts', false],
  ['gpu', '../engine/snapshot.ts', true],
  ['tools/cli', '../../engine/error.ts', false],
  ['tools/cli', '../../index.ts', false],
  ['tools/cli', 'reprise/gpu', true],
  ['demos', '../tools/node/png.ts', false],
  ['demos', 'reprise/node', true],
])('%s importing %s: %s', (folder, path, isAllowed) => {
  for (const code of [importing(path), `await import('${path}');`])
    expect(structureFaults({ [`${folder}/file.ts`]: code })).toHaveLength(isAllowed ? 0 : 1);
});

test('a cycle of folders is found through types, shaders and a file between them', () => {
  const open = {
    'gpu/sky/sky.ts': "import type { Fog } from '../fog/fog.ts';",
    'gpu/fog/fog.wesl': 'import package::lamps::{lamp};',
  };
  expect(structureFaults(open)).toEqual([]);
  expect(structureFaults({ ...open, 'gpu/lamps.wesl': 'import package::sky::map::radiance;' })).toEqual([
    expect.stringMatching(/^gpu\/sky\/ is in a cycle: gpu\/sky\/sky.ts imports gpu\/fog\/fog.ts; /),
    expect.stringMatching(/^gpu\/fog\/ is in a cycle/),
  ]);
});

test.each([
  ["reader.peek('hit')", 1],
  ["context.view(id, 'hit')", 1],
  ["const sources = ['hit', 'fire', 'water'];", 3],
  ["reader.peek(hit); cache.get('key'); const bursts = ['air', 'ground', 'water'];", 0],
])('%s hides %i dependencies', (code, count) => {
  const definitions = ['hit', 'fire', 'water', 'air'].map((name) => `defineComponent({ name: '${name}' })`).join();
  expect(structureFaults({ 'components/all.ts': definitions, 'systems/a.ts': code })).toHaveLength(count);
});

test('a line of a shader may have 120 columns, and no more', () => {
  const faultsAt = (columns) => structureFaults({ 'gpu/fog/fog.wesl': `\n${'/'.repeat(columns)}\n` });
  expect(faultsAt(120)).toEqual([]);
  expect(faultsAt(121)).toEqual([expect.stringContaining('gpu/fog/fog.wesl:2')]);
});
