import { createHeadlessRenderer } from 'reprise/node';
import { afterAll, test } from 'vitest';
import { runExample, writeExamples } from './examples.ts';

const { folder, examples } = writeExamples('docs-drawn');
process.chdir(folder);
const renderer = await createHeadlessRenderer({ width: 64, height: 36, shadowResolution: 128 });
afterAll(() => renderer.dispose());

test.each(examples.filter(({ needs }) => needs === 'gpu'))('$place runs', async (example) => {
  await runExample(example, renderer);
  await renderer.finish();
});
