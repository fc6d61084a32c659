import { loadScene, RepriseError, type Scene, saveReplay, type World } from 'reprise';
import { formatJson } from '../json-text.ts';
import type { Saved } from '../protocol.ts';
import { sceneOfHistory } from './history-scene.ts';
import { needsNotice, zipScene } from './scene-archive.ts';
import { blobOf, cachingInto } from './scene-files.ts';
import type { Session } from './session.ts';
import { repairTimeline } from './timeline-repair.ts';

type Report = (fraction: number) => void;

/**
 * Simulates up to a tick, so that the recording holds every edit before it, and then goes back. If the simulation
 * stops short, this says where and why.
 */
async function recordUpTo(session: Session, goal: number, onTick = (): void => {}): Promise<string | undefined> {
  const { world } = session.document;
  const { tick } = world;
  if (goal <= world.recording.lastTick) return undefined;
  world.seek(world.recording.lastTick);
  const failure = await session.simulate(goal, () => {
    onTick();
    return true;
  });
  const stop =
    failure === undefined ? undefined : `at ${world.time.toFixed(2)} s, where the simulation stops: ${failure}`;
  await session.simulate(tick);
  return stop;
}

/** Says what is missing from a recording that has been simulated as far as it goes. */
function missingCalls({ document }: Session, stop: string | undefined): Pick<Saved, 'notices' | 'losses'> {
  const { skipped, calls, world } = document;
  const { lastTick } = world.recording;
  const unreached = calls.filter(({ tick }) => tick > lastTick).length;
  return {
    notices: skipped.length ? [`It leaves out ${skipped.length} of the changes, which no longer have any effect.`] : [],
    losses: unreached ? [`It leaves out the last ${unreached} of the changes. They end ${stop}`] : [],
  };
}

/** Saves a replay as the scene that it began from, with its calls on the timeline. */
export async function saveReplayAsScene(session: Session, withFiles: boolean): Promise<Saved> {
  const { world, file, calls } = session.document;
  const { scene, files, game } = file;
  const { tickRate, components } = world;
  if (world.recording.firstTick > 0)
    throw new RepriseError('This replay starts part of the way through, which a scene cannot. Save a replay instead.');
  const missing = missingCalls(session, await recordUpTo(session, calls.at(-1)?.tick ?? 0));
  const load = (given: Scene, read = files.readCached): Promise<World> =>
    loadScene(given, { ...game.features, base: files.base, read, record: false });
  const duration = Number((session.document.end / tickRate).toFixed(6));
  const history = { scene, calls: world.recording.calls, tickRate, components, duration, load };
  const written = await sceneOfHistory(history);
  // Loading the new scene also finds the files that it needs.
  const used = new Map<string, Uint8Array>();
  const {
    scene: whole,
    idleCount,
    refusals,
  } = await repairTimeline(written.scene, async (repaired) => {
    used.clear();
    (await load(repaired, cachingInto(used, files.readCached))).dispose();
  });
  const [{ leftOut }, text] = [written, formatJson(whole)];
  return {
    content: withFiles ? blobOf(zipScene(text, files.base, used)) : new Blob([text]),
    notices: [
      missing.notices,
      idleCount ? `It leaves out ${idleCount} of the timeline's entries, whose entity has been removed.` : [],
      withFiles ? [] : needsNotice(used),
    ].flat(),
    losses: [
      missing.losses,
      leftOut ? `It leaves out ${leftOut} of the changes, made to things that it cannot name; a replay has all.` : [],
      refusals.map((refusal) => `It leaves out an entry that can no longer be applied: ${refusal}`),
    ].flat(),
  };
}

/** Saves the whole timeline, as far as it runs. What has not been simulated yet is simulated first. */
export async function saveWholeReplay(session: Session, report: Report): Promise<Saved> {
  // A scene's world may have been put off, or be showing a preview.
  await session.simulate(session.document.world.tick);
  const { world, file, end } = session.document;
  const { firstTick, lastTick } = world.recording;
  const work = Math.max(end - lastTick, 0) + Math.max(end, lastTick) - firstTick;
  let [done, reported] = [0, 0];
  const onProgress = (): void => {
    const percent = Math.floor((100 * ++done) / work);
    if (percent > reported) report(percent / 100);
    reported = percent;
  };
  const stop = await recordUpTo(session, end, onProgress);
  const { notices, losses } = missingCalls(session, stop);
  const content = blobOf(saveReplay(world, { modules: file.game.names, onProgress }));
  return { content, notices: stop ? [...notices, `It ends ${stop}`] : notices, losses };
}
