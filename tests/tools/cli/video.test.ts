import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { shareOf } from '../../../tools/cli/shard.ts';
import { writeVideo } from '../../../tools/cli/video.ts';
import { decodeVideo, execute } from '../fixtures.ts';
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

test.each(['a.mp4', 'a.mov', 'a.mkv', 'a.webm'])('%s says which colours it has', async (name) => {
  await writeVideo(join(folder.path, name), size, 25, frames());
  expect((await execute('ffmpeg', ['-i', join(folder.path, name)])).stderr).toContain('tv, bt709/bt709/iec61966-2-1');
});

test('a failure or lack of ffmpeg is told, and leaves the earlier video as it was', async () => {
  const path = folder.write('kept/take.mp4', 'the earlier video');
  async function* cutShort() {
    yield* frames();
    throw new Error('the GPU was lost');
  }
  await expect(writeVideo(path, size, 25, cutShort())).rejects.toThrow('the GPU was lost');
  await expect(writeVideo(path, size, 0, frames())).rejects.toThrow('ffmpeg could not write');
  vi.stubEnv('PATH', folder.path);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(writeVideo(path, size, 25, frames())).rejects.toThrow('needs ffmpeg on the PATH');
  expect([readFileSync(path, 'utf8'), readdirSync(join(path, '..'))]).toEqual(['the earlier video', ['take.mp4']]);
});

test.each([1, 3, 7, 12])('%i shards have each frame once, in order and evenly', (count) => {
  const all = [0, 1, 2, 3, 4, 5, 6];
  const shares = Array.from({ length: count }, (_, index) => shareOf(all, { index: index + 1, count }));
  expect(shares.flat()).toEqual(all);
  for (const { length } of shares) expect(Math.abs(length - all.length / count)).toBeLessThan(1);
});
