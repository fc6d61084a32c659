import { zipSync } from 'fflate';
import { loadScene, parseSceneText, RepriseError, type Scene, saveReplay, type World } from 'reprise';
import { baseName } from '../file-kinds.ts';
import type { Saved, SavedKind } from '../protocol.ts';
import { keeping, pathOf } from './scene-files.ts';
import { writeScene } from './scene-text.ts';
import type { Session } from './session.ts';

type Report = (share: number) => void;

const blobOf = (bytes: Uint8Array): Blob => new Blob([bytes as Uint8Array<ArrayBuffer>]);

/** The scene and its files, from the deepest folder that holds them all, so that its paths still lead to them. */
function zipScene(text: string, base: string, used: ReadonlyMap<string, Uint8Array>): Uint8Array {
  const files = [...used].filter(([url]) => url.startsWith('file:'));
  let root = new URL(base);
  while (root.href !== new URL('..', root).href && !files.every(([url]) => url.startsWith(root.href)))
    root = new URL('..', root);
  const inside = (url: string): string => {
    const path = pathOf(new URL(url)).slice(pathOf(root).length);
    if (/(^|[/\\])\.\.[/\\]|^[/\\]/.test(path))
      throw new RepriseError(`${path} would lie outside the archive's folder`);
    return path;
  };
  return zipSync({
    ...Object.fromEntries(files.map(([url, bytes]) => [inside(url), bytes])),
    [`${inside(base)}scene.json`]: new TextEncoder().encode(text),
  });
}

async function saveScene({ opening, end }: Session, withFiles: boolean): Promise<Saved> {
  const { world, scene, files, game, text: original = JSON.stringify(scene, null, 2) } = opening;
  const { tickRate, components, recording } = world;
  if (recording.firstTick > 0)
    throw new RepriseError('This replay starts part of the way through, which a scene cannot. Save a replay instead.');
  const load = (given: Scene, read = files.readAgain): Promise<World> =>
    loadScene(given, { ...game.features, base: files.base, read, record: false });
  const duration = Number((end / tickRate).toFixed(6));
  const history = { scene, text: original, calls: recording.calls, tickRate, components, duration, load };
  const { text, leftOut } = await writeScene(history);
  // This finds the files that it needs, and any change that has taken away what a later entry acts on.
  const used = new Map<string, Uint8Array>();
  (await load(parseSceneText({ file: 'the new scene', text }) as Scene, keeping(used, files.readAgain))).dispose();
  const needed = withFiles ? [] : [...used.keys()].map((url) => baseName(pathOf(new URL(url))));
  return {
    content: withFiles ? blobOf(zipScene(text, files.base, used)) : new Blob([text]),
    notices: [
      leftOut ? `It leaves out ${leftOut} of the changes, made to things that it cannot name; a replay has all.` : [],
      needed.length ? `It needs ${needed.join(', ')}.` : [],
    ].flat(),
  };
}

/** The whole timeline, as far as it runs. What has not been simulated yet is, first. */
function saveWholeReplay({ opening: { world, game }, end }: Session, report: Report): Saved {
  const { tick } = world;
  const { firstTick, lastTick } = world.recording;
  const ahead = Math.max(end - lastTick, 0);
  const work = ahead + Math.max(end, lastTick) - firstTick;
  const notices: string[] = [];
  let [done, reported] = [0, 0];
  const onProgress = (): void => {
    const percent = Math.floor((100 * ++done) / work);
    if (percent > reported) report(percent / 100);
    reported = percent;
  };
  try {
    for (world.seek(lastTick); world.tick < end; onProgress()) world.step();
  } catch (error) {
    notices.push(`It ends at ${world.time.toFixed(2)} s, where the simulation stops: ${(error as Error).message}`);
  }
  world.seek(tick);
  return { content: blobOf(saveReplay(world, { modules: game.names, onProgress })), notices };
}

export async function save(session: Session, kind: SavedKind, report: Report): Promise<Saved> {
  return kind === 'replay' ? saveWholeReplay(session, report) : saveScene(session, kind === 'zip');
}
