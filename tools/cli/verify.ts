import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { type Replay, RepriseError } from 'reprise';
import { type Desync, type SyncOptions, syncTest, verifyReplay } from 'reprise/testing';
import { inFile } from '../node/replay-file.ts';
import { cutShort, type GameOptions, importGame, isReplayFile, segmentOf } from './open-run.ts';
import { openScene } from './open-scene.ts';
import { showingProgress } from './progress.ts';
import { counted, exitCodes, type Report } from './report.ts';
import { type Shard, shareOf, wholeJob } from './shard.ts';

export interface VerifyOptions extends GameOptions {
  readonly time?: number;
  readonly quick?: boolean;
  readonly jobs?: number;
  readonly shard?: Shard;
}

/** One file, or with `shard` a stretch of it. */
export interface VerifyJob extends VerifyOptions {
  readonly file: string;
}

interface Verdict {
  readonly file: string;
  readonly ok: boolean;
  readonly from?: number;
  readonly to?: number;
  readonly complete?: boolean;
  readonly desync?: Desync;
  /** Why its hashes cannot be compared with this release's. That is no desync. */
  readonly otherRules?: string;
  /** Why it could not be checked at all. */
  readonly error?: string;
  readonly summary: string;
}

/** The ticks of a segment that a job checks, from one keyframe to another; `undefined` if its shard has none. */
function spanOf(replay: Replay, { time = Infinity, shard = wholeJob }: VerifyJob): [number, number] | undefined {
  const end = Math.max(Math.min(Math.round(time * replay.header.tickRate), replay.lastTick), replay.firstTick);
  const starts = replay.keyframes.map(({ tick }) => tick).filter((tick, index) => tick < end || index === 0);
  const ours = shareOf(starts, shard);
  return ours.length ? [ours[0], starts[starts.indexOf(ours[0]) + ours.length] ?? end] : undefined;
}

async function check(job: VerifyJob, onProgress: SyncOptions['onProgress']): Promise<Verdict | undefined> {
  const { file, time, quick, shard = wholeJob } = job;
  const game = await importGame(job);
  const verdict = (from: number, to: number, desync: Desync | undefined, remark = ''): Verdict => {
    const summary = desync ? `FAILED at ${desync.message}` : `ok, ticks ${from} to ${to}`;
    return { file, ok: !desync, from, to, desync, summary: `${file}: ${summary}${remark}` };
  };
  if (!isReplayFile(file)) {
    if (shard.index > 1) return undefined;
    const { world } = await openScene(file, game);
    const ticks = Math.round((time ?? world.duration) * world.tickRate);
    return verdict(0, ticks, await syncTest(world, { ticks, rewind: !quick, onProgress }));
  }
  const replay = segmentOf(file, job);
  const verdicts: Verdict[] = [];
  for (const segment of job.segment ? [replay] : replay.segments) {
    const span = spanOf(segment, job);
    if (!span) continue;
    const [from, to] = span;
    const found = await verifyReplay(segment, { ...game, from, to, rewind: !quick, onProgress }).catch(inFile(file));
    if (found?.kind === 'rules')
      return { file, ok: false, otherRules: found.message, summary: `${file}: ${found.message}` };
    const { segments, isComplete } = segment;
    const which = segments.length > 1 ? ` (segment ${segments.indexOf(segment) + 1} of ${segments.length})` : '';
    const remark = isComplete || found || segment !== segments.at(-1) ? '' : `, but the file is ${cutShort(segment)}`;
    verdicts.push({ ...verdict(from, to, found, which + remark), complete: isComplete });
  }
  const decisive = verdicts.find(({ ok }) => !ok) ?? verdicts.at(-1);
  return decisive && { ...decisive, summary: verdicts.map(({ summary }) => summary).join('\n') };
}

function unchecked(file: string, { message }: Error): Verdict {
  return { file, ok: false, error: message, summary: `error: ${message.includes(file) ? '' : `${file}: `}${message}` };
}

/** `undefined` if the shard has none of the file. A file that cannot be checked does not stop the others. */
export function verifyFile(job: VerifyJob, onProgress?: SyncOptions['onProgress']): Promise<Verdict | undefined> {
  return check(job, onProgress).catch((error: Error) => unchecked(job.file, error));
}

/** Each file has a thread of its own, so that what a faulty module keeps from one cannot reach the next. */
async function inThread(job: VerifyJob, program: URL): Promise<Verdict | undefined> {
  const worker = new Worker(program, { workerData: job });
  const ended = once(worker, 'exit').then(([code]) => [
    unchecked(job.file, new Error(`a module ended the check with code ${code}`)),
  ]);
  const [verdict] = await Promise.race([once(worker, 'message'), ended]).catch((error) => [unchecked(job.file, error)]);
  await worker.terminate();
  return verdict;
}

/** `program` is what a thread runs: it must answer its `workerData` with `verifyFile`. */
export async function verify(files: string[], options: VerifyOptions, program: URL): Promise<Report> {
  const { shard = wholeJob, jobs: threads = availableParallelism() } = options;
  const byFile = files.length >= shard.count;
  const jobs = (byFile ? shareOf(files, shard) : files).map((file) => ({
    ...options,
    file,
    shard: byFile ? wholeJob : shard,
  }));
  const found: (Verdict | undefined)[] = [];
  await showingProgress('Verifying', async (report) => {
    if (jobs.length === 1) found.push(await verifyFile(jobs[0], report));
    else {
      const queue = jobs.entries();
      let done = 0;
      const work = async (): Promise<void> => {
        for (const [index, job] of queue) {
          found[index] = await inThread(job, program);
          await report(++done, jobs.length);
        }
      };
      await Promise.all(Array.from({ length: Math.min(threads, jobs.length) }, work));
    }
  });
  const verdicts = found.filter((verdict) => verdict !== undefined);
  const failed = verdicts.filter(({ ok }) => !ok);
  if (files.length === 1 && failed[0]?.error) throw new RepriseError(failed[0].error);
  const older = failed.filter(({ otherRules }) => otherRules).length;
  const counts = `${failed.length - older} failed${older ? `, ${older} from other rules` : ''}`;
  const total = verdicts.length === 1 ? [] : [`${counted(verdicts.length, 'file')}, ${counts}`];
  const isUnchecked = failed.some(({ error }) => error) || (older > 0 && older === failed.length);
  return {
    data: { ok: failed.length === 0, files: verdicts.map(({ summary: _, ...verdict }) => verdict) },
    text: [...verdicts.map(({ summary }) => summary), ...total].join('\n'),
    exitCode: isUnchecked ? exitCodes.badInput : failed.length && exitCodes.failedCheck,
  };
}
