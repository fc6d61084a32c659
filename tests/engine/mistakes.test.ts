import { createDriver, createWorld, loadSceneText, RepriseError, raycast, readCamera, worldPose } from 'reprise';
import { expect, test } from 'vitest';

const promised = createWorld({ physics: false });
const world = await promised;
world.spawn({ name: 'lamp', light: {} });

test.each([
  ['a promise to drive', () => createDriver(promised), /await createWorld/],
  ['a promise to read', () => worldPose(promised, 1), /must be a world/],
  ['a snapshot to cast rays in', () => raycast(world.snapshot(), [0, 0, 0], [0, 1, 0]), /readSnapshot/],
  ['a snapshot to find a camera in', () => readCamera(world.snapshot()), /readSnapshot/],
  ['a name in place of an id', () => world.set('lamp', { light: {} }), /`find` gives/],
  ["a scene's text alone", () => loadSceneText('{ "entities": [] }'), /\{ file, text \}/],
])('%s is refused with the remedy', async (_, call, message) => {
  const failure = (async () => call())();
  await expect(failure).rejects.toThrow(message);
  await expect(failure).rejects.toBeInstanceOf(RepriseError);
});
