import { afterEach, expect, test, vi } from 'vitest';
import { showingProgress } from '../../../tools/cli/progress.ts';

afterEach(() => vi.restoreAllMocks());

async function printedBy(millisecondsPerStep) {
  let clock = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => clock);
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  await showingProgress('Drawing', async (report) => {
    for (let done = 1; done <= 10; done++) {
      clock += millisecondsPerStep;
      await report(done, 10);
    }
  });
  expect(clock).toBe(10 * millisecondsPerStep);
  return write.mock.calls.map(([text]) => text).join('');
}

test('long work shows progress on stderr', async () => {
  expect(await printedBy(400)).toMatch(/Drawing.* 3\/10.*10\/10/s);
});

test('short work prints nothing', async () => {
  expect(await printedBy(50)).toBe('');
});
