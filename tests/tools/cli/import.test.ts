import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { loadAsset } from 'reprise';
import { Group, MeshBasicMaterial } from 'three';
import { ParticleSystem } from 'three.quarks';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../folders.ts';
import { commandLineIn } from './command-line.ts';

const folder = temporaryFolder();
const { run } = commandLineIn(folder);

test('import writes an effect and its images, and names what it could not carry over', async () => {
  const { emitter } = new ParticleSystem({ material: new MeshBasicMaterial(), prewarm: true });
  const file = new Group().add(emitter).toJSON();
  const png = Buffer.from(encode({ width: 2, height: 2, data: new Uint8Array(16).fill(255) }));
  file.materials[0].map = 'texture';
  file.textures = [{ uuid: 'texture', image: 'image' }];
  file.images = [{ uuid: 'image', url: `data:image/png;base64,${png.toString('base64')}` }];
  folder.write('quarks.json', `\ufeff${JSON.stringify(file)}`);
  const { code, stdout } = await run('import quarks.json --out fx/é#1.effect.json');
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/1 layer and 1 image\n.*\n {2}particles: it is not prewarmed/),
  ]);
  const { named } = await loadAsset(join(folder.path, 'fx/é#1.effect.json'));
  expect(Object.values(named)[0].levels[0]).toMatchObject({ width: 2, height: 2 });
});

test.each([
  ['{"entities": []}', 'it is not a file of three.quarks'],
  ['{"object": {"type": "Group"}}', 'it has no particle system'],
  ['{"object": {"type": "ParticleEmitter", "ps": {}}}', 'is incomplete'],
])('%s is refused, and nothing is written', async (text, cause) => {
  folder.write('bad.json', text);
  const { code, stderr } = await run('import bad.json --out bad.effect.json');
  expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
  expect(existsSync(join(folder.path, 'bad.effect.json'))).toBe(false);
});
