import { RepriseError } from 'reprise';
import { recordReplayFile } from 'reprise/node';
import { Stepper } from '../scene/stepper.ts';
import { type AcceleratorOption, openOwn } from './accelerator.ts';
import { type GameOptions, openRun, replayFacts, tickAt } from './open-run.ts';
import { checkOutputs } from './outputs.ts';
import { simulateTo } from './progress.ts';
import { counted, type Report, rounded } from './report.ts';
import { type RecordingOptions, recordTo } from './run.ts';

export interface ClipOptions extends GameOptions, AcceleratorOption, RecordingOptions {
  readonly from?: number;
  readonly to?: number;
  readonly out: string;
}

export async function clip(file: string, options: ClipOptions): Promise<Report> {
  const { out, keyframeInterval, hashInterval, module } = options;
  const opened = await openRun(file, options);
  const { world, replay } = opened;
  await checkOutputs('--out', [out], { file, module, assets: opened.assets?.keys() });
  const [from, to] = [options.from ?? world.time, options.to ?? world.duration].map((time) => tickAt(opened, time));
  if (replay && Math.max(from, to) > replay.lastTick)
    throw new RepriseError(
      `the replay ends at ${rounded(world.duration)} s, before ${Math.max(options.from ?? 0, options.to ?? 0)} s`,
    );
  if (to < from) throw new RepriseError(`--from is ${options.from}, and the clip ends at ${rounded(to * world.dt)} s`);
  const stepper = new Stepper(world, openOwn, options.accelerator);
  world.seekNear(from);
  await simulateTo(stepper, from);
  const modules = module ?? replay?.header.modules;
  const recorder = recordReplayFile(world, out, { modules, keyframeInterval, hashInterval });
  await recordTo(stepper, recorder, to);
  await stepper.dispose();
  const { bytes } = recorder;
  return {
    data: { file: out, from, to, bytes, ...replayFacts(opened) },
    text: `Wrote ${out}: ticks ${from} to ${to}, ${counted(bytes, 'byte')}`,
  };
}
