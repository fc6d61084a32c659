import { readdirSync } from 'node:fs';
import { readCamera } from 'reprise';
import { createHeadlessRenderer, loadSceneFile } from 'reprise/node';
import { expect, test } from 'vitest';
import { buildPackage } from '../../../tools/build/bundle.ts';

test('the package draws every demo to the same bytes as the source', async () => {
  await buildPackage();
  const built = await import('../../../dist/node.js');
  const settings = { width: 96, height: 54, shadowResolution: 256 };
  const renderers = [await createHeadlessRenderer(settings), await built.createHeadlessRenderer(settings)];
  for (const name of readdirSync('demos/scenes').filter((file) => file.endsWith('.json'))) {
    const world = await loadSceneFile(`demos/scenes/${name}`);
    world.step(200);
    const pictures = [];
    for (const renderer of renderers)
      pictures.push(await renderer.capture(world.snapshot(), readCamera(world, 'main')));
    expect(Buffer.compare(pictures[0].data, pictures[1].data), name).toBe(0);
    world.dispose();
  }
  for (const renderer of renderers) renderer.dispose();
});
