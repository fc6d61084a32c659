import { baseName } from './file-kinds.ts';
import { create, showFailure, showHint } from './page.ts';
import type { Saved, SavedKind } from './protocol.ts';
import type { OpenScene, Viewer } from './viewer.ts';

/** How long the browser is given to start a download, in milliseconds. */
const downloadTime = 60_000;

function download({ source }: OpenScene, ending: string, { content, notices, losses }: Saved): void {
  const name = baseName(source.name).replace(/\.(jsonc?|replay|glb|gltf)$/i, '') + ending;
  const link = Object.assign(create('a'), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), downloadTime);
  showHint([`Saved ${name}.`, ...notices].join(' '));
  if (losses.length > 0) showFailure(`${name} does not hold everything`, losses.join('\n'));
}

async function drawStill({ display }: Viewer, { scene, viewpoint }: OpenScene): Promise<[string, Saved]> {
  const { snapshot } = scene;
  const { width, height, data } = await display.still(snapshot, viewpoint.cameraAt(snapshot));
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.putImageData(new ImageData(new Uint8ClampedArray(data), width, height), 0, 0);
  return [`-${snapshot.time.toFixed(2)}s.png`, { content: await canvas.convertToBlob(), notices: [], losses: [] }];
}

/** Downloads the open scene, with any value that is still being typed. A failure shows until it is closed. */
export async function saveAs(kind: SavedKind | 'still', viewer: Viewer, open: OpenScene): Promise<void> {
  const { scene } = open;
  try {
    viewer.inspector.typing.commit();
    showHint('Saving…');
    await scene.finishEdits();
    scene.worker.onSaveProgress = (fraction) => showHint(`Saving… ${Math.round(100 * fraction)}%`);
    const [ending, saved] = kind === 'still' ? await drawStill(viewer, open) : [`.${kind}`, await scene.save(kind)];
    download(open, ending, saved);
  } catch (error) {
    showHint('Nothing was saved.');
    showFailure('Nothing was saved', error);
  }
}
