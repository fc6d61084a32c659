import {
  type BuiltIn,
  type Camera,
  type Changes,
  RepriseError,
  readCamera,
  readSnapshot,
  type Snapshot,
  type World,
} from 'reprise';
import type { Renderer, SettingsInput } from 'reprise/gpu';
import { createHeadlessRenderer, writePng } from 'reprise/node';
import { frameScene } from '../scene/framing.ts';
import { momentOf } from '../scene/moment.ts';
import type { Size } from './arguments.ts';
import { openScene } from './open-scene.ts';
import { simulateTo, withProgress } from './progress.ts';
import { counted, type Report, rounded } from './report.ts';

export interface RenderOptions {
  readonly out: string;
  readonly size: Size;
  readonly time?: number;
  readonly from?: number;
  readonly to?: number;
  readonly fps?: number;
  readonly camera?: string;
  readonly set?: SettingsInput;
}

interface Frame {
  readonly time: number;
  readonly file: string;
}

const defaultFrameRate = 30;
const mostFrames = 100_000;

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
  if (count > mostFrames) throw new RepriseError(`that is ${count} frames; one run draws at most ${mostFrames}`);
  return Array.from({ length: count }, (_, index) => ({ time: from + index / fps, file: numbered(out, index, count) }));
}

async function drawFrames(
  renderer: Renderer,
  world: World,
  frames: readonly Frame[],
  cameraFor: (snapshot: Snapshot) => Camera,
): Promise<{ passes: Record<string, number>; gpuTime: number }> {
  const passes: Record<string, number> = {};
  await withProgress('Drawing', frames.length, async (index) => {
    const { tick, alpha } = momentOf(frames[index].time * world.tickRate);
    world.step(tick - world.tick);
    const snapshot = world.snapshot(alpha);
    const picture = await renderer.capture(snapshot, cameraFor(snapshot));
    await renderer.finish();
    for (const [name, time] of Object.entries(renderer.diagnostics.passes))
      passes[name] = (passes[name] ?? 0) + time / frames.length;
    await writePng(frames[index].file, picture);
  });
  return { passes, gpuTime: Object.values(passes).reduce((sum, time) => sum + time, 0) };
}

export async function render(file: string, options: RenderOptions): Promise<Report> {
  const { out, size, time = 0, from, to, fps, camera: name } = options;
  const { world, scene } = await openScene(file);
  const isSequence = [from, to, fps].some((given) => given !== undefined);
  const frames = isSequence ? sequence(options, world.duration) : [{ time, file: out }];
  // Unless the timeline may bring that camera in later, a wrong name is refused before the slow part.
  const planned = (scene.timeline ?? []).map((entry) =>
    'spawn' in entry ? entry.spawn : 'set' in entry ? entry.set : {},
  );
  if (name !== undefined && !planned.some(({ camera }: Changes<BuiltIn>) => camera)) readCamera(world, name);
  const framing = frameScene(world, scene, size.width / size.height);
  const cameraFor = (snapshot: Snapshot): Camera => {
    const reader = readSnapshot(snapshot);
    return name === undefined && reader.query('camera').length === 0 ? framing : readCamera(reader, name);
  };

  const renderer = await createHeadlessRenderer({ ...options.set, ...size });
  try {
    await simulateTo(world, momentOf(frames[0].time * world.tickRate).tick);
    const { passes, gpuTime } = await drawFrames(renderer, world, frames, cameraFor);
    const { adapter, software } = renderer.diagnostics;
    const files = frames.map((frame) => frame.file);
    const written = isSequence ? `${counted(files.length, 'frame')}, ${files[0]} to ${files.at(-1)}` : out;
    const timing = gpuTime ? `, in ${gpuTime.toFixed(2)} ms of GPU time${isSequence ? ' each' : ''}` : '';
    const last = { time: rounded(frames[frames.length - 1].time), tick: world.tick, hash: world.hash() };
    return {
      data: { files, ...size, ...last, adapter, software, gpuTime, passes },
      text: `Wrote ${written}: ${size.width} × ${size.height}, drawn by ${adapter}${timing}`,
    };
  } finally {
    renderer.dispose();
  }
}
