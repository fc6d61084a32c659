import type { Display } from './display.ts';
import { baseName } from './file-kinds.ts';
import { create, showHint } from './page.ts';
import type { SavedKind } from './protocol.ts';
import type { OpenScene } from './viewer.ts';

/** Milliseconds that the browser is given to start a download. */
const downloadTime = 60_000;

function download({ source }: OpenScene, ending: string, content: Blob, notices: readonly string[] = []): void {
  const name = baseName(source.name).replace(/\.(jsonc?|replay|glb|gltf)$/i, '') + ending;
  const link = Object.assign(create('a'), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), downloadTime);
  showHint([`Saved ${name}.`, ...notices].join(' '));
}

export async function saveHistory(open: OpenScene, kind: SavedKind): Promise<void> {
  showHint('Saving…');
  const { remote } = open.scene;
  remote.onShare = (share) => showHint(`Saving… ${Math.round(100 * share)}%`);
  const { content, notices } = await remote.ask('save', kind);
  download(open, `.${kind}`, content, notices);
}

export async function saveStill(open: OpenScene, display: Display): Promise<void> {
  const { snapshot } = open.scene;
  showHint('Saving…');
  const { width, height, data } = await display.still(snapshot, open.viewpoint.cameraAt(snapshot));
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.putImageData(new ImageData(new Uint8ClampedArray(data), width, height), 0, 0);
  download(open, `-${snapshot.time.toFixed(2)}s.png`, await canvas.convertToBlob());
}
