import { type Camera, readCamera, type Snapshot } from 'reprise';
import type { Renderer } from 'reprise/gpu';
import { createHeadlessRenderer, loadSceneFile, writePng } from 'reprise/node';
import { workloads } from './workloads.ts';

export interface Row {
  name: string;
  median: number;
  p95: number;
  unit: string;
  note?: string;
}

export interface FrameOptions {
  size: number[];
  frames: number;
  out: string;
  passes: boolean;
}

function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.round((values.length - 1) * share)];
}

function row(name: string, values: number[], unit: string, note?: string): Row {
  return { name, median: percentile(values, 0.5), p95: percentile(values, 0.95), unit, note };
}

async function timeFrames(renderer: Renderer, snapshot: Snapshot, camera: Camera, count: number) {
  const frames = [];
  const warmUp = Math.ceil(count / 4);
  for (let frame = 0; frame < warmUp + count; frame++) {
    const start = performance.now();
    renderer.render(snapshot, camera);
    const cpuTime = performance.now() - start;
    await renderer.finish();
    frames.push({ ...renderer.diagnostics, cpuTime });
  }
  return frames.slice(warmUp);
}

function passTimes(frames: Awaited<ReturnType<typeof timeFrames>>): string {
  const median = (pass: string) =>
    percentile(
      frames.map(({ passes }) => passes[pass]),
      0.5,
    );
  return Object.keys(frames[0].passes)
    .map((pass) => `${pass} ${median(pass).toFixed(3)}`)
    .join(', ');
}

/** The share of pixels that smoke and particles change by more than a twentieth; their light and shadow do not count. */
async function coverage(renderer: Renderer, snapshot: Snapshot, camera: Camera): Promise<number> {
  const before = renderer.settings;
  renderer.configure({ smokeShadows: false, shadows: false });
  const [shown, hidden] = [
    (await renderer.capture(snapshot, camera, { output: 'hdr' })).data,
    (await renderer.capture(snapshot, camera, { output: 'hdr', sees: { smoke: false } })).data,
  ];
  renderer.configure(before);
  let changed = 0;
  for (let at = 0; at < shown.length; at += 4)
    changed += Number([0, 1, 2].some((channel) => Math.abs(shown[at + channel] / hidden[at + channel] - 1) > 0.05));
  return changed / (shown.length / 4);
}

export async function benchFrames({ size: [width, height], frames, out, passes }: FrameOptions): Promise<Row[]> {
  const start = performance.now();
  const renderer = await createHeadlessRenderer({ width, height });
  const rows = [
    row('createRenderer', [performance.now() - start], 'ms', `${renderer.diagnostics.adapter}; ${width} × ${height}`),
  ];
  const defaults = renderer.settings;
  for (const { name, camera, loaded, bare, settings } of workloads()) {
    renderer.configure({ ...defaults, ...settings });
    const base = percentile(
      (await timeFrames(renderer, bare, camera, frames)).map(({ gpuTime }) => gpuTime),
      0.5,
    );
    const timed = await timeFrames(renderer, loaded, camera, frames);
    const covered = Math.round(100 * (await coverage(renderer, loaded, camera)));
    const cpu = percentile(
      timed.map(({ cpuTime }) => cpuTime),
      0.5,
    );
    const note = `covers ${covered}%; bare frame ${base.toFixed(2)} ms; CPU ${cpu.toFixed(2)} ms${passes ? `\n    ${passTimes(timed)}` : ''}`;
    rows.push(
      row(
        name,
        timed.map(({ gpuTime }) => gpuTime - base),
        'ms added',
        note,
      ),
    );
    await writePng(`${out}/${name.replaceAll(' ', '-')}.png`, await renderer.capture(loaded, camera));
  }
  renderer.configure(defaults);
  for (const [scene, time] of [
    ['outpost', 2],
    ['range', 3.5],
    ['arena', 4],
  ] as const) {
    const world = await loadSceneFile(`demos/scenes/${scene}.json`);
    world.step(time * world.tickRate);
    const timed = await timeFrames(renderer, world.snapshot(), readCamera(world), frames);
    const cpu = percentile(
      timed.map(({ cpuTime }) => cpuTime),
      0.5,
    );
    rows.push(
      row(
        `${scene} at ${time} s`,
        timed.map(({ gpuTime }) => gpuTime),
        'ms a frame',
        `CPU ${cpu.toFixed(2)} ms${passes ? `\n    ${passTimes(timed)}` : ''}`,
      ),
    );
    world.dispose();
  }
  renderer.dispose();
  return rows;
}
