import type { Frame } from '../core/graph/frame.ts';
import type { TransientBuffer } from '../core/graph/transient.ts';
import { effectSettings } from '../effects/settings.ts';
import { forEachBand } from './bands.ts';
import { waterProgress } from './feature.ts';
import sprayModule from './spray.wesl';

/** Whether the settings let water throw droplets. */
export function showsDroplets(frame: Frame): boolean {
  const { enabled, sparks } = frame.settings(effectSettings);
  return enabled && sparks;
}

/** Calls `draw` for each band of the picture, with that band's spray provided for it to add to. */
export function addSpray(frame: Frame, draw: () => void): void {
  const { layer } = frame.get(waterProgress);
  if (!layer) return;
  const buffers: TransientBuffer[] = [];
  forEachBand(frame, (_, bytes, band) => {
    buffers.push(layer.mist?.[band] ?? frame.zeroedBuffer('mist', 2 * bytes));
    frame.provide(sprayModule, { mistOut: buffers[band], nearestDepth: layer.depth });
    draw();
  });
  layer.mist = buffers;
}
