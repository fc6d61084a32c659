import type { Recorder } from 'reprise';
import { recordReplayFile } from 'reprise/node';
import { Stepper } from '../scene/stepper.ts';
import { type AcceleratorOption, openOwn } from './accelerator.ts';
import { type GameOptions, openRun, replayFacts, tickAt } from './open-run.ts';
import { simulateTo } from './progress.ts';
import { counted, type Report, rounded } from './report.ts';

export interface RecordingOptions {
  readonly keyframeInterval?: number;
  readonly hashInterval?: number;
}

export interface RunOptions extends GameOptions, AcceleratorOption, RecordingOptions {
  readonly time?: number;
  readonly record?: string;
}

/** Simulates to a tick, and ends the file there even if a replay goes on. After a system has thrown, it holds all that led there. */
export async function recordTo(stepper: Stepper, recorder: Recorder, end: number): Promise<void> {
  try {
    await simulateTo(stepper, end, () => {
      if (recorder.failure) throw recorder.failure;
    });
  } finally {
    stepper.world.branch();
    recorder.finish();
  }
}

export async function run(file: string, options: RunOptions): Promise<Report> {
  const { record, keyframeInterval, hashInterval, module: modules } = options;
  const opened = await openRun(file, options);
  const { world } = opened;
  const end = tickAt(opened, options.time ?? world.duration);
  const recorder = record ? recordReplayFile(world, record, { modules, keyframeInterval, hashInterval }) : undefined;
  const stepper = new Stepper(world, openOwn, options.accelerator);
  await (recorder ? recordTo(stepper, recorder, end) : simulateTo(stepper, end));
  const { tick, time } = world;
  const [hash, entities] = [world.hash(), world.query().length];
  await stepper.dispose();
  const text = `tick ${tick} (${rounded(time)} s), ${counted(entities, 'entity', 'entities')}\nhash ${hash}`;
  return {
    data: {
      tick,
      time,
      hash,
      entities,
      acceleratedTicks: stepper.acceleratedTicks,
      ...replayFacts(opened),
      record,
      bytes: recorder?.bytes,
    },
    text: recorder ? `${text}\nWrote ${record}: ${counted(recorder.bytes, 'byte')}` : text,
  };
}
