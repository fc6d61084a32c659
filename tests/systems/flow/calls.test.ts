import { createWorld, flowDiagnostics, waterVolume } from 'reprise';
import { expect, test } from 'vitest';

test.each(Object.entries({ flowDiagnostics, waterVolume }))('%s says what to do with a snapshot', async (_, call) => {
  const world = await createWorld({ physics: false });
  expect(() => call(world.snapshot(), 1)).toThrow('what readSnapshot() returned');
});
