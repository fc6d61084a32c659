import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { shareOf } from '../../../tools/cli/shard.ts';
import { writeVideo } from '../../../tools/cli/video.ts';
import { decodeVideo } from '../fixtures.ts';
import { temporaryFolder } from '../folders.ts';

const folder = temporaryFolder();
const size = { width: 16, height: 16 };
// With BT.601's matrix on one side and BT.709's on the other, these would be off by over ten levels.
const colours = [
  [220, 30, 30, 255],
  [30, 200, 60, 255],
  [20, 40, 230, 255],
];

async function* frames() {
  for (const colour of colours) yield Uint8Array.from({ length: 1024 }, (_, at) => colour[at % 4]);
}

test.each(['-take:1.mp4', 'new folder/a.webm', 'a.GIF'])('%s has each frame in its colour', async (name) => {
  await writeVideo(join(folder.path, name), size, 25, frames());
  const video = await decodeVideo(join(folder.path, name));
  expect(video.length).toBe(3 * 1024);
  expect(Math.max(...Array.from(video, (level, at) => Math.abs(level - colours[at >> 10][at % 4])))).toBeLessThan(5);
});

test('a failure or lack of ffmpeg is told', async () => {
  const path = join(folder.path, 'taken.mp4');
  mkdirSync(path);
  await expect(writeVideo(path, size, 25, frames())).rejects.toThrow(/ffmpeg could not write.*directory/);
  vi.stubEnv('PATH', folder.path);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(writeVideo(path, size, 25, frames())).rejects.toThrow('needs ffmpeg on the PATH');
});

test.each([1, 3, 7, 12])('%i shards have each frame once, in order and evenly', (count) => {
  const all = [0, 1, 2, 3, 4, 5, 6];
  const shares = Array.from({ length: count }, (_, index) => shareOf(all, { index: index + 1, count }));
  expect(shares.flat()).toEqual(all);
  for (const { length } of shares) expect(Math.abs(length - all.length / count)).toBeLessThan(1);
});
