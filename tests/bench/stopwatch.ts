import type { Camera, Snapshot } from 'reprise';
import { createRenderer, type Renderer } from 'reprise/gpu';
import { behindBallast } from './ballast.ts';
import type { Bench } from './bench.ts';
import { percentile, type Row, summary, timedAsync } from './rows.ts';

/** Milliseconds. */
export interface FrameTime {
  readonly gpu: number;
  /** To record the frame and submit it. */
  readonly cpu: number;
  readonly passes: Readonly<Record<string, number>>;
}

export const medianOf = <Item>(items: Item[], pick: (item: Item) => number): number => percentile(items.map(pick), 0.5);

/** The results of `bench.frames` calls, after a warm-up. */
export async function sample<Result>(bench: Bench, take: (frame: number) => Promise<Result>): Promise<Result[]> {
  const results = [];
  for (let frame = 0; frame < Math.ceil(1.25 * bench.frames); frame++) results.push(await take(frame));
  return results.slice(-bench.frames);
}

/** Our renderer, and the timing of its frames. */
export class Stopwatch {
  private constructor(
    private readonly bench: Bench,
    readonly renderer: Renderer,
    private readonly record: (work: () => void) => number,
    /** How long the renderer took to start, and on what. */
    readonly start: Row,
  ) {}

  static async open(bench: Bench, given?: GPUDevice): Promise<Stopwatch> {
    const { width, height } = bench;
    const device = given ?? (await bench.openDevice());
    const [renderer, time] = await timedAsync(() => createRenderer({ device, width, height }));
    const clock = device.features.has('timestamp-query') ? '' : '; no timestamps, so frames are timed by the clock';
    const note = `${renderer.diagnostics.adapter}; ${width} × ${height}${clock}`;
    return new Stopwatch(bench, renderer, await behindBallast(device), summary('createRenderer', [time], 'ms', note));
  }

  async frame(snapshot: Snapshot, camera: Camera): Promise<FrameTime> {
    const { renderer } = this;
    const cpu = this.record(() => renderer.render(snapshot, camera));
    const [, waited] = await timedAsync(() => renderer.finish());
    const { gpuTime, passes } = renderer.diagnostics;
    return { gpu: renderer.device.features.has('timestamp-query') ? gpuTime : waited, cpu, passes };
  }

  frames(snapshot: Snapshot, camera: Camera): Promise<FrameTime[]> {
    return sample(this.bench, () => this.frame(snapshot, camera));
  }

  details(frames: FrameTime[]): string {
    const names = new Set(frames.flatMap(({ passes }) => Object.keys(passes)));
    const each = Array.from(
      names,
      (name) => `${name} ${medianOf(frames, ({ passes }) => passes[name] ?? 0).toFixed(3)}`,
    );
    return `CPU ${medianOf(frames, ({ cpu }) => cpu).toFixed(2)} ms${this.bench.passes ? `\n    ${each.join(', ')}` : ''}`;
  }

  async save(name: string, snapshot: Snapshot, camera: Camera): Promise<void> {
    await this.bench.save(name, await this.renderer.capture(snapshot, camera));
  }

  dispose(): void {
    this.renderer.dispose();
    this.renderer.device.destroy();
  }
}
