import type { Camera, Snapshot } from 'reprise';
import type { Picture, Renderer } from 'reprise/gpu';

/** The share of pixels whose radiance differs by more than a twentieth. */
export function changedShare({ data: shown }: Picture<Float32Array>, { data: hidden }: Picture<Float32Array>): number {
  let changed = 0;
  for (let at = 0; at < shown.length; at += 4)
    changed += Number([0, 1, 2].some((channel) => Math.abs(shown[at + channel] / hidden[at + channel] - 1) > 0.05));
  return changed / (shown.length / 4);
}

export const covers = (share: number): string => `covers ${Math.round(100 * share)}%`;

/** The share that smoke, particles and water change; their shadows do not count. */
export async function effectsShare(renderer: Renderer, snapshot: Snapshot, camera: Camera): Promise<number> {
  const before = renderer.settings;
  renderer.configure({ smokeShadows: false, shadows: false });
  const shown = await renderer.capture(snapshot, camera, { output: 'hdr' });
  const hidden = await renderer.capture(snapshot, camera, { output: 'hdr', sees: { smoke: false, water: false } });
  renderer.configure(before);
  return changedShare(shown, hidden);
}
