import { type Camera, readCamera, type Snapshot } from 'reprise';
import type { Diagnostics, Renderer } from 'reprise/gpu';
import { createHeadlessRenderer, loadSceneFile, writePng } from 'reprise/node';
import { createBallast } from './ballast.ts';
import { percentile, type Row, summary } from './rows.ts';
import type { Workload } from './workloads.ts';

export interface FrameOptions {
  size: number[];
  frames: number;
  out: string;
  passes: boolean;
}

export interface Showing {
  name: string;
  scene: string;
  time: number;
}

type Timed = Diagnostics & { cpuTime: number };

const median = (frames: Timed[], pick: (frame: Timed) => number): number => percentile(frames.map(pick), 0.5);

/** The share of pixels that smoke, particles and water change by more than a twentieth; shadows do not count. */
async function coverage(renderer: Renderer, snapshot: Snapshot, camera: Camera): Promise<number> {
  const before = renderer.settings;
  renderer.configure({ smokeShadows: false, shadows: false });
  const [shown, hidden] = [
    (await renderer.capture(snapshot, camera, { output: 'hdr' })).data,
    (await renderer.capture(snapshot, camera, { output: 'hdr', sees: { smoke: false, water: false } })).data,
  ];
  renderer.configure(before);
  let changed = 0;
  for (let at = 0; at < shown.length; at += 4)
    changed += Number([0, 1, 2].some((channel) => Math.abs(shown[at + channel] / hidden[at + channel] - 1) > 0.05));
  return changed / (shown.length / 4);
}

/** GPU time from timestamp queries: what each workload adds to its bare scene, and whole frames of the demos. */
export async function benchFrames(workloads: Workload[], showings: Showing[], options: FrameOptions): Promise<Row[]> {
  const [width, height] = options.size;
  const start = performance.now();
  const renderer = await createHeadlessRenderer({ width, height });
  const { adapter, software } = renderer.diagnostics;
  const rows = [summary('createRenderer', [performance.now() - start], 'ms', `${adapter}; ${width} × ${height}`)];
  const ballast = software ? undefined : createBallast(renderer.device);

  async function time(snapshot: Snapshot, camera: Camera): Promise<Timed[]> {
    const frames = [];
    const warmUp = Math.ceil(options.frames / 4);
    for (let frame = 0; frame < warmUp + options.frames; frame++) {
      ballast?.();
      const begun = performance.now();
      renderer.render(snapshot, camera);
      const cpuTime = performance.now() - begun;
      await renderer.finish();
      frames.push({ ...renderer.diagnostics, cpuTime });
    }
    return frames.slice(warmUp);
  }

  function details(frames: Timed[]): string {
    const passes = Object.keys(frames[0].passes).map(
      (pass) => `${pass} ${median(frames, (frame) => frame.passes[pass]).toFixed(3)}`,
    );
    return `CPU ${median(frames, ({ cpuTime }) => cpuTime).toFixed(2)} ms${options.passes ? `\n    ${passes.join(', ')}` : ''}`;
  }

  const defaults = renderer.settings;
  for (const { name, camera, loaded, bare, settings } of workloads) {
    renderer.configure({ ...defaults, ...settings });
    const base = median(await time(bare, camera), ({ gpuTime }) => gpuTime);
    const timed = await time(loaded, camera);
    const covered = Math.round(100 * (await coverage(renderer, loaded, camera)));
    const added = timed.map(({ gpuTime }) => gpuTime - base);
    rows.push(
      summary(name, added, 'ms added', `covers ${covered}%; bare frame ${base.toFixed(2)} ms; ${details(timed)}`),
    );
    await writePng(`${options.out}/${name.replaceAll(/\W+/g, '-')}.png`, await renderer.capture(loaded, camera));
  }
  renderer.configure(defaults);
  for (const { name, scene, time: seconds } of showings) {
    const world = await loadSceneFile(`demos/scenes/${scene}.json`);
    world.step(seconds * world.tickRate);
    const timed = await time(world.snapshot(), readCamera(world));
    rows.push(
      summary(
        name,
        timed.map(({ gpuTime }) => gpuTime),
        'ms a frame',
        details(timed),
      ),
    );
    world.dispose();
  }
  renderer.dispose();
  return rows;
}
