import {
  loadReplay,
  loadSceneText,
  parseSceneText,
  type Replay,
  RepriseError,
  readReplay,
  type Scene,
  type SceneSource,
  type World,
} from 'reprise';
import { inStagedFile, stageText } from '../../scene/stages.ts';
import { baseName, kindOfFile } from '../file-kinds.ts';
import type { DroppedFile, Source } from '../protocol.ts';
import { fetchAsset, fetchReplay, fetchScene } from '../server.ts';
import type { Game } from './game.ts';
import { blobOf, contentOf, droppedFolder, readDropped, SceneFiles } from './scene-files.ts';

/** A world, and what it was made from. */
export interface LoadedFile {
  readonly world: World;
  readonly scene: Scene;
  /** The scene as its author wrote it; a replay does not keep that. */
  readonly text?: string;
  readonly files: SceneFiles;
  readonly game: Game;
  readonly notices: readonly string[];
  /** If the server writes its files: the name that it is served by, and the scene's own URL if it has a file. */
  readonly served?: { readonly name: string; readonly url?: string };
  /** The names of the effect files that lie beside it. */
  readonly takenNames?: readonly string[];
  /** For a replay: makes another world from it. */
  readonly reopenReplay?: () => Promise<World>;
}

/** Close keyframes make scrubbing quick. Once they fill the budget, those far from the playhead are thinned out. */
export const record = { keyframeInterval: 10, memoryBudget: 256 * 1024 * 1024 };
/** The largest file that can be opened, in bytes. A replay is read whole, and no browser has a larger buffer. */
const largestFile = 2 * 1024 ** 3;

async function openScene(source: SceneSource, files: SceneFiles, game: Game): Promise<LoadedFile> {
  const scene = parseSceneText(source) as Scene;
  const world = await loadSceneText(source, { ...game.features, base: files.base, read: files.read, record });
  return { world, scene, text: source.text, files, game, notices: [] };
}

function filesIn(replay: Replay): DroppedFile[] {
  const file = (path: string, bytes: Uint8Array): DroppedFile => ({
    path: path.replaceAll('\\', '/'),
    content: blobOf(bytes),
  });
  const all = replay
    .files()
    .flatMap(({ src, bytes, beside }) => [
      file(src, bytes),
      file(src.replace(/[?#].*/, ''), bytes),
      ...Object.entries(beside).map(([uri, other]) =>
        file(src.replace(/[^/\\]*$/, '') + decodeURIComponent(uri), other),
      ),
    ]);
  return [...new Map(all.map((one) => [one.path, one])).values()];
}

async function openReplay(content: Blob, game: Game): Promise<LoadedFile> {
  const replay = readReplay(await content.arrayBuffer());
  const files = new SceneFiles(droppedFolder(''), (url) => readDropped(filesIn(replay))(url));
  const reopenReplay = (): Promise<World> =>
    loadReplay(replay, { ...game.features, base: files.base, read: files.read, record });
  const world = await reopenReplay();
  const { approximate } = world.recording;
  const notices = [
    replay.isComplete ? [] : `This replay was cut short, and plays up to ${world.duration.toFixed(2)} s.`,
    approximate ? `This replay plays only approximately: ${approximate}.` : [],
  ].flat();
  return { world, scene: replay.scene(), files, game, notices, reopenReplay };
}

export async function loadSource({ name, files: dropped }: Source, game: Game): Promise<LoadedFile> {
  const kind = kindOfFile(name);
  if (!dropped) {
    if (kind === 'replay') return openReplay(await fetchReplay(name), game);
    const { source, base, writable, takenNames } = await fetchScene(name);
    const file = await openScene(source, new SceneFiles(base, ({ href }) => fetchAsset(name, href)), game);
    return { ...file, served: writable && { name, ...writable }, takenNames };
  }
  const content = contentOf({ name, files: dropped });
  if (content.size >= largestFile)
    throw new RepriseError(`${name} has ${content.size} bytes; the viewer opens less than 2 GiB`);
  const files = new SceneFiles(droppedFolder(name), readDropped(dropped));
  if (kind === 'replay') return openReplay(content, game);
  if (kind !== 'model' && kind !== 'effect') return openScene({ file: name, text: await content.text() }, files, game);
  return openScene({ file: name, text: stageText(baseName(name), kind) }, files, game).catch(inStagedFile(name));
}
