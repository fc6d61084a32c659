import { momentOf, snapshotAt } from 'reprise';
import { element, setText } from './page.ts';
import { askInDialog } from './panels/dialogs.ts';
import type { OpenScene, Viewer } from './viewer.ts';

/** Asks for a size and a rate, and films the loop or the whole timeline from the present view. Nothing if the user stops it. */
export async function film({ display }: Viewer, { scene, viewpoint }: OpenScene): Promise<Blob | undefined> {
  const { playhead } = scene;
  const { tickRate, tick: tickBefore, limits } = playhead;
  const [from, to] = limits;
  setText(
    element('video-span'),
    `From ${(from / tickRate).toFixed(2)} to ${(to / tickRate).toFixed(2)} s. Set a loop to film a part.`,
  );
  const answers = await askInDialog('video');
  if (!answers) return undefined;
  const [width, height] = `${answers.get('size')}`.split('x').map(Number);
  const rate = Number(answers.get('rate'));
  const count = Math.max(Math.round(((to - from) / tickRate) * rate), 1);
  const progress = element<HTMLProgressElement>('filming-progress');
  const stopped = new AbortController();
  progress.value = 0;
  askInDialog('filming').then(() => stopped.abort());

  async function* frames(): AsyncGenerator<Uint8Array> {
    for (let frame = 0; frame < count; frame++) {
      const { tick, alpha } = momentOf(from + (frame * tickRate) / rate);
      playhead.stopAt(tick);
      await scene.catchUp();
      stopped.signal.throwIfAborted();
      const snapshot = snapshotAt(scene.snapshot, alpha);
      yield (await display.renderer.capture(snapshot, viewpoint.cameraAt(snapshot))).data;
      progress.value = (frame + 1) / count;
    }
  }

  try {
    const { encodeVideo } = await import('./video.ts');
    return await display.atSize(width, height, () => encodeVideo(frames(), { width, height, rate }));
  } catch (error) {
    if (stopped.signal.aborted) return undefined;
    throw error;
  } finally {
    element('filming').dispatchEvent(new Event('cancel'));
    playhead.stopAt(tickBefore);
  }
}
