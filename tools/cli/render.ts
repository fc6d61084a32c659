import {
  type BuiltIn,
  type Camera,
  type Changes,
  momentOf,
  RepriseError,
  readCamera,
  readSnapshot,
  type Snapshot,
  type World,
} from 'reprise';
import type { Renderer, SettingsInput } from 'reprise/gpu';
import { createHeadlessRenderer, writePng } from 'reprise/node';
import { frameScene } from '../scene/framing.ts';
import { Stepper } from '../scene/stepper.ts';
import { type AcceleratorOption, openBeside } from './accelerator.ts';
import type { Size } from './arguments.ts';
import { type GameOptions, type OpenRun, openRun, replayFacts } from './open-run.ts';
import { checkOutputs } from './outputs.ts';
import { type ReportProgress, showingProgress, simulateTo } from './progress.ts';
import { counted, type Report, rounded } from './report.ts';
import { type Shard, shareOf, wholeJob } from './shard.ts';
import { checkVideoSize, isVideo, writeVideo } from './video.ts';

export interface RenderOptions extends GameOptions, AcceleratorOption {
  readonly out: string;
  readonly size: Size;
  readonly time?: number;
  readonly from?: number;
  readonly to?: number;
  readonly fps?: number;
  readonly shard?: Shard;
  readonly camera?: string;
  readonly set?: SettingsInput;
}

interface Frame {
  readonly time: number;
  readonly file: string;
}

const defaultFrameRate = 30;
const maxFrames = 100_000;

/** `%04d` or `%d` in the name takes the number, as in ffmpeg; without one, it goes before the ending. */
function numbered(out: string, index: number, count: number): string {
  const place = /%(?:0(\d))?d/;
  const pattern = place.test(out) ? out : out.replace(/\.png$/i, `-%0${Math.max(`${count - 1}`.length, 4)}d$&`);
  return pattern.replace(place, (_, digits = 0) => `${index}`.padStart(Number(digits), '0'));
}

function sequence({ out, from = 0, to, fps = defaultFrameRate }: RenderOptions, duration: number): Frame[] {
  const end = to ?? duration;
  const endName = to === undefined ? "the scene's duration" : '--to';
  if (end <= from) throw new RepriseError(`${endName} is ${end}; it must be later than --from, which is ${from}`);
  const count = Math.max(momentOf((end - from) * fps).tick, 1);
  if (count > maxFrames) throw new RepriseError(`that is ${count} frames; one run draws at most ${maxFrames}`);
  return Array.from({ length: count }, (_, index) => ({ time: from + index / fps, file: numbered(out, index, count) }));
}

function plan(options: RenderOptions, world: World): { frames: Frame[]; isSequence: boolean } {
  const { out, time, from, to, fps, shard } = options;
  if (isVideo(out) && (time !== undefined || shard))
    throw new RepriseError(`a video takes --from, --to and --fps; with --time or --shard, write PNGs`);
  const isSequence = isVideo(out) || [from, to, fps, shard].some((given) => given !== undefined);
  const start = time ?? from ?? world.time;
  if (momentOf(start * world.tickRate).tick < world.tick)
    throw new RepriseError(`the replay starts at ${rounded(world.time)} s, after ${start} s`);
  const all = isSequence ? sequence({ ...options, from: start }, world.duration) : [{ time: start, file: out }];
  return { frames: shareOf(all, shard ?? wholeJob), isSequence };
}

function chooseCamera(
  { world, scene }: OpenRun,
  { camera: name, size }: RenderOptions,
): (snapshot: Snapshot) => Camera {
  // Unless the timeline or a call may bring that camera in later, a wrong name is refused before the slow part.
  const planned: Changes<BuiltIn>[] = [
    ...(scene.timeline ?? []).map((entry) => ('spawn' in entry ? entry.spawn : 'set' in entry ? entry.set : {})),
    ...world.recording.calls.map((call) => ('entity' in call ? call.entity : 'changes' in call ? call.changes : {})),
  ];
  if (name !== undefined && !planned.some(({ camera }) => camera)) readCamera(world, name);
  const framing = frameScene(world, scene, size.width / size.height);
  return (snapshot) => {
    const reader = readSnapshot(snapshot);
    return name === undefined && reader.query('camera').length === 0 ? framing : readCamera(reader, name);
  };
}

/** Draws the frames and writes them, and gives each pass's mean time. */
async function drawFrames(
  renderer: Renderer,
  stepper: Stepper,
  frames: readonly Frame[],
  cameraFor: (snapshot: Snapshot) => Camera,
  { out, size, fps = defaultFrameRate }: RenderOptions,
): Promise<Record<string, number>> {
  const { world } = stepper;
  const passes: Record<string, number> = {};
  async function* pictures(report: ReportProgress): AsyncGenerator<Uint8Array> {
    for (const [index, { time }] of frames.entries()) {
      const { tick, alpha } = momentOf(time * world.tickRate);
      world.seekNear(tick);
      if (index === 0) await simulateTo(stepper, tick);
      while (world.tick < tick) await stepper.advance(tick - world.tick);
      const snapshot = world.snapshot(alpha);
      const { data } = await renderer.capture(snapshot, cameraFor(snapshot));
      await renderer.finish();
      for (const [name, taken] of Object.entries(renderer.diagnostics.passes))
        passes[name] = (passes[name] ?? 0) + taken / frames.length;
      yield data;
      await report(index + 1, frames.length);
    }
  }
  await showingProgress('Drawing', async (report) => {
    if (isVideo(out)) return writeVideo(out, size, fps, pictures(report));
    let index = 0;
    for await (const data of pictures(report)) await writePng(frames[index++].file, { ...size, data });
  });
  return passes;
}

export async function render(file: string, options: RenderOptions): Promise<Report> {
  const { out, size } = options;
  checkVideoSize(out, size);
  const opened = await openRun(file, options);
  const { world } = opened;
  const { frames, isSequence } = plan(options, world);
  const cameraFor = chooseCamera(opened, options);
  if (frames.length === 0) return { data: { files: [], frames: 0 }, text: 'This shard has no frames' };
  const files = isVideo(out) ? [out] : frames.map((frame) => frame.file);
  await checkOutputs('--out', files, { file, module: options.module, assets: opened.assets?.keys() });

  // A capture waits for what it needs, so no pipeline is built for a feature that the scene lacks.
  const renderer = await createHeadlessRenderer({ ...options.set, ...size, prepare: [] });
  const stepper = new Stepper(world, openBeside(renderer), options.accelerator);
  try {
    const passes = await drawFrames(renderer, stepper, frames, cameraFor, options);
    const gpuTime = Object.values(passes).reduce((sum, time) => sum + time, 0);
    const { adapter, software } = renderer.diagnostics;
    const names = files.length > 1 ? `${files[0]} to ${files.at(-1)}` : files[0];
    const written = isSequence ? `${counted(frames.length, 'frame')}, ${names}` : out;
    const timing = gpuTime ? `, in ${gpuTime.toFixed(2)} ms of GPU time${isSequence ? ' each' : ''}` : '';
    const last = { time: rounded(frames[frames.length - 1].time), tick: world.tick, hash: world.hash() };
    return {
      data: {
        files,
        frames: frames.length,
        ...size,
        ...last,
        ...replayFacts(opened),
        acceleratedTicks: stepper.acceleratedTicks,
        adapter,
        software,
        gpuTime,
        passes,
      },
      text: `Wrote ${written}: ${size.width} × ${size.height}, drawn by ${adapter}${timing}`,
    };
  } finally {
    await stepper.dispose();
    renderer.dispose();
  }
}
