import { baseName } from './file-kinds.ts';
import { film } from './filming.ts';
import { create, showFailure, showHint } from './page.ts';
import type { Draft, Saved, SavedKind } from './protocol.ts';
import type { OpenScene, Viewer } from './viewer.ts';

/** `usual` writes a served scene back, and downloads anything else in the form that holds all of it. */
export type SaveKind = SavedKind | 'usual' | 'still' | 'video' | 'effect';

/** How long the browser is given to start a download, in milliseconds. */
const downloadTime = 60_000;

function download(name: string, { content, notices = [], losses = [] }: Pick<Saved, 'content'> & Partial<Saved>): void {
  const link = Object.assign(create('a'), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), downloadTime);
  showHint([`Downloaded ${name}.`, ...notices].join(' '));
  if (losses.length > 0) showFailure(`${name} does not hold everything`, losses.join('\n'));
}

const stemOf = ({ source }: OpenScene): string =>
  baseName(source.name).replace(/(\.effect)?\.(jsonc?|replay|glb|gltf|zip)$/i, '');

async function downloadStill({ display }: Viewer, open: OpenScene): Promise<void> {
  const { snapshot } = open.scene;
  const { width, height, data } = await display.still(snapshot, open.viewpoint.cameraAt(snapshot));
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.putImageData(new ImageData(new Uint8ClampedArray(data), width, height), 0, 0);
  download(`${stemOf(open)}-${snapshot.time.toFixed(2)}s.png`, { content: await canvas.convertToBlob() });
}

async function downloadDocument(kind: SavedKind, open: OpenScene): Promise<void> {
  const { scene, editor, effects } = open;
  const { draft } = editor;
  if (kind === 'replay') await effects.showAllLayers();
  scene.worker.onSaveProgress = (fraction) => showHint(`Saving… ${Math.round(100 * fraction)}%`);
  const saved = await scene.save(kind, draft);
  if (draft && kind !== 'replay' && saved.losses.length === 0) editor.markSaved(draft);
  download(`${stemOf(open)}.${kind}`, saved);
}

function downloadEffect({ effects: { src, text }, editor, scene }: OpenScene): void {
  if (!src) throw new Error('No effect is open.');
  if (scene.opened.savesBack === 'nothing') editor.markSaved({ files: { [src]: text } });
  download(baseName(src), { content: new Blob([text]) });
}

async function saveAsUsual({ picker }: Viewer, open: OpenScene): Promise<void> {
  const { scene, editor } = open;
  const { savesBack, text } = scene.opened;
  const draft = editor.draft as Draft;
  if (!editor.level) return downloadDocument('replay', open);
  if (savesBack === 'nothing') return downloadDocument(Object.keys(draft.files).length ? 'zip' : 'json', open);
  const { names } = await picker
    .whileSaving(() => scene.worker.ask('saveBack', draft))
    .catch((cause) => {
      throw new Error(`${cause.message}\n\nThe Save menu can download a copy instead.`, { cause });
    });
  editor.markSaved(savesBack === 'all' ? draft : { files: draft.files });
  showHint(names.length ? `Saved ${names.join(', ')}.` : 'Everything is saved.');
  // The stage round a model or an effect has no file.
  if (savesBack === 'files' && draft.text !== text) await downloadDocument('zip', open);
}

/** Saves what is open, with any value that is still being typed. A failure shows until it is closed. */
export async function save(kind: SaveKind, viewer: Viewer, open: OpenScene): Promise<void> {
  try {
    viewer.typing.commit();
    await open.editor.finishEdits();
    if (kind === 'effect') return downloadEffect(open);
    if (kind === 'video') {
      const content = await film(viewer, open);
      return content && download(`${stemOf(open)}.mp4`, { content });
    }
    showHint('Saving…');
    if (kind === 'still') await downloadStill(viewer, open);
    else await (kind === 'usual' ? saveAsUsual(viewer, open) : downloadDocument(kind, open));
  } catch (error) {
    showHint('Nothing was saved.');
    showFailure('Nothing was saved', error);
  }
}
