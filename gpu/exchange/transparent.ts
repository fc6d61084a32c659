// What the host needs to draw its transparent objects among the effects: their depth, and a veil.
import { computePipeline } from '../core/device/pipelines.ts';
import { defineChannel } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import type { TransientTexture } from '../core/graph/transient.ts';
import { hasVeil } from '../effects/veil.ts';
import { withOwnShaders } from '../particles/programs.ts';
import depthShader from './depth.wesl';
import { DepthWriter } from './depth-writer.ts';
import { heldDepth, hostPicture } from './feature.ts';
import veilShader, { blockHeight, blockWidth } from './veil.wesl';
import { hostViewOf } from './views.ts';

const findOpaqueDepth = computePipeline(depthShader, 'opaque');
const findWholeDepth = computePipeline(depthShader, 'everything');
export const fill = computePipeline(veilShader);
export const emptyVeil = computePipeline(veilShader, 'clear');

/** The depth of the host's own surfaces, and that with the opaque effects added. */
export const hostDepth = defineChannel<TransientTexture<'r32float'>>('host depth');
const opaqueDepth = defineChannel<TransientTexture<'r32float'>>('opaque depth');

class FilledVeils {
  readonly textures = new WeakSet<GPUTexture>();
}

/** Empties the veil of a frame that has nothing to draw, unless it is empty already. */
export function clearVeil(frame: Frame): void {
  const { veil } = frame.get(hostPicture);
  if (veil && frame.state(FilledVeils).textures.delete(veil))
    frame.dispatch(emptyVeil, [1], { veilOut: hostViewOf(frame, veil) });
}

export const noteOpaqueDepth = definePass({
  name: 'to host',
  run(frame) {
    frame.set(opaqueDepth, frame.depth);
    frame.set(hasVeil, frame.get(hostPicture).veil !== undefined);
  },
});

/** With a veil, only opaque effects may hide the host's transparent objects. The rest of the depth is held back. */
export const writeHostDepth = definePass({
  name: 'to host',
  pipelines: [findOpaqueDepth, findWholeDepth],
  run(frame) {
    const host = frame.get(hostPicture);
    const { width, height } = host.placement.viewport;
    const writer = frame.state(DepthWriter);
    const writeNow = (): void => frame.copy({}, (encoder) => writer.encode(encoder, host));
    const opaqueMetres = frame.get(opaqueDepth) ?? null;
    if (host.veil && opaqueMetres !== frame.get(hostDepth)) {
      frame.dispatch(findOpaqueDepth, [width, height], { opaqueMetres, storedOut: writer.storedFor(host) });
      writeNow();
    }
    if (!host.writeDepth) return;
    frame.dispatch(findWholeDepth, [width, height], { storedOut: writer.storedFor(host) });
    if (host.veil) frame.set(heldDepth, () => writer.submit(host));
    else writeNow();
  },
});

/** Lays a grid over the viewport, as fine as the veil has room for. */
function cellsIn(veil: GPUTexture, sides: readonly number[]): { counts: number[]; side: number } {
  const room = Math.floor(veil.width / blockWidth) * Math.floor((veil.height - 1) / blockHeight);
  for (let side = Math.max(Math.sqrt((sides[0] * sides[1]) / room), 1); ; side *= 1.01) {
    const counts = sides.map((pixels) => Math.ceil(pixels / side));
    if (counts[0] * counts[1] <= room) return { counts, side };
  }
}

export const fillVeil = definePass({
  name: 'veil',
  pipelines: [fill],
  run(frame) {
    const { veil, placement } = frame.get(hostPicture);
    if (!veil) return;
    const cells = cellsIn(veil, [placement.viewport.width, placement.viewport.height]);
    const opaqueMetres = frame.get(opaqueDepth) ?? null;
    frame.dispatch(withOwnShaders(frame, fill), cells.counts, {
      cells,
      opaqueMetres,
      veilOut: hostViewOf(frame, veil),
    });
    frame.state(FilledVeils).textures.add(veil);
  },
});
