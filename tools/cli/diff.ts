import { compareRuns } from 'reprise/testing';
import { type GameOptions, openRun } from './open-run.ts';
import { showingProgress } from './progress.ts';
import { exitCodes, type Report } from './report.ts';

export async function diff(first: string, second: string, options: GameOptions & { time?: number }): Promise<Report> {
  const [a, b] = [await openRun(first, options), await openRun(second, options)];
  const last = options.time === undefined ? undefined : Math.round(options.time * a.world.tickRate);
  const { from, to, parting } = await showingProgress('Comparing', (onProgress) =>
    compareRuns(a, b, { to: last, onProgress }),
  );
  return {
    data: { equal: !parting, from, to, ...parting },
    text: parting?.message ?? `The runs are the same from tick ${from} to tick ${to}`,
    exitCode: parting && exitCodes.failedCheck,
  };
}
