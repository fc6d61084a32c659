import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { FrameQueue } from '../../../gpu/hosts/stage/frame-queue.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** A GPU that takes `frameTime` for a frame, in a browser that reports it at the next multiple of `reportInterval`. */
function simulate({ frameTime, reportInterval }) {
  const start = performance.now();
  const now = () => performance.now() - start;
  const drawn = [];
  let doneAt = 0;
  const onSubmittedWorkDone = () =>
    new Promise((resolve) => setTimeout(resolve, Math.ceil(doneAt / reportInterval) * reportInterval - now()));
  const queue = new FrameQueue({ onSubmittedWorkDone }, (error) => drawn.push({ error }));
  const view = (frame, isPrepared = () => true) => ({
    isPrepared,
    draw() {
      doneAt = Math.max(doneAt, now()) + frameTime;
      drawn.push({ frame, lag: doneAt - now() });
    },
  });
  async function play(count, views = 1) {
    for (let frame = 0; frame < count; frame++) {
      for (let index = 0; index < views; index++) queue.add(view(frame));
      await vi.advanceTimersByTimeAsync(16);
    }
  }
  return { queue, view, drawn, play };
}

test.each([
  ['at once', 1],
  ['on a timer of 100 ms', 100],
])('a quick GPU draws every frame, in a browser that reports them %s', async (_, reportInterval) => {
  const { drawn, play } = simulate({ frameTime: 6, reportInterval });
  await play(240);
  const afterFirstSecond = drawn.map(({ frame }) => frame).filter((frame) => frame >= 60);
  expect(afterFirstSecond).toEqual(Array.from({ length: 180 }, (_, index) => 60 + index));
});

test.each([
  { frameTime: 50, reportInterval: 1, mostLag: 100 },
  { frameTime: 40, reportInterval: 100, mostLag: 200 },
  { frameTime: 400, reportInterval: 100, mostLag: 800 },
])(
  'a GPU that takes $frameTime ms is kept at work, at most $mostLag ms behind, and ends on the newest',
  async (gpu) => {
    const { drawn, play } = simulate(gpu);
    await play(600);
    await vi.advanceTimersByTimeAsync(1000);
    expect(Math.max(...drawn.map(({ lag }) => lag))).toBeLessThanOrEqual(gpu.mostLag);
    expect(drawn.length).toBeGreaterThan((0.95 * 600 * 16) / gpu.frameTime);
    expect(drawn.at(-1).frame).toBe(599);
  },
);

test('short bursts of frames on a slow GPU do not raise the limit', async () => {
  const { drawn, play } = simulate({ frameTime: 100, reportInterval: 1 });
  for (let drag = 0; drag < 8; drag++) {
    await play(10);
    await vi.advanceTimersByTimeAsync(2000);
  }
  expect(Math.max(...drawn.map(({ lag }) => lag))).toBeLessThanOrEqual(200);
});

test('the views of one frame are all drawn, or none is', async () => {
  const { drawn, play } = simulate({ frameTime: 20, reportInterval: 1 });
  await play(60, 3);
  const frames = [...new Set(drawn.map(({ frame }) => frame))];
  expect(frames.length).toBeLessThan(30);
  expect(drawn.map(({ frame }) => frame)).toEqual(frames.flatMap((frame) => [frame, frame, frame]));
});

test('a frame that needs a feature is held until that has loaded', async () => {
  const { queue, view, drawn } = simulate({ frameTime: 1, reportInterval: 1 });
  let isLoaded = false;
  queue.add(view('wet', () => isLoaded));
  await vi.advanceTimersByTimeAsync(100);
  queue.release();
  expect(drawn).toEqual([]);
  isLoaded = true;
  queue.release();
  expect(drawn).toMatchObject([{ frame: 'wet' }]);
});
