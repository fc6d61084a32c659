import { finishSlots } from '../../components/shape/model.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { glassLayerCount } from '../glass/feature.ts';
import finishModule from '../lighting/finish.wesl';
import { culledScene } from '../solids/culling.ts';
import type { MeshDraw } from '../solids/draw-table.ts';
import { areasOf } from '../surfaces/passes.ts';
import { ImageTextures, mipmapPipelines } from '../textures/image-textures.ts';
import applyShader from './apply.wesl';
import frostShader from './frost.wesl';

const apply = computePipeline(applyShader);
const frost = computePipeline(frostShader);

const bytesPerPixel = 16;
/** The second turn of the blur covers about the gap between two taps of the first. */
const frostReaches = [1, 0.25];

/** Provides the finish at each pixel of the surfaces that were last resolved, which are some of `draws`. */
function provideFinishes(frame: Frame, draws: readonly MeshDraw[]): void {
  const finished = draws.filter(({ batch }) => batch.traits.textures?.finish);
  const areas = finished.length > 0 ? [...areasOf(frame.view, finished)].filter(([set]) => set) : [];
  const corner = [0, 1].map((axis) => Math.floor(Math.min(...areas.map(([, area]) => area[axis]))));
  const size = [0, 1].map((axis) => Math.ceil(Math.max(...areas.map(([, area]) => area[2 + axis]))) - corner[axis]);
  // On a device with small buffers, a huge picture has finishes only in the rows that fit.
  const rows = Math.min(
    size[1],
    Math.floor(frame.device.limits.maxStorageBufferBindingSize / (bytesPerPixel * size[0])),
  );
  if (areas.length === 0 || size[0] * rows === 0) {
    frame.provide(finishModule, { finishArea: null, finishes: null });
    return;
  }
  if (rows < size[1]) frame.counts.finishRowsLeftOut = size[1] - rows;
  const finishes = frame.zeroedBuffer('finishes', bytesPerPixel * size[0] * rows);
  frame.provide(finishModule, { finishArea: { corner, size: [size[0], rows] }, finishes });
  for (const [set, [left, top, right, bottom]] of areas) {
    if (!set?.finish) continue;
    const layouts = finishSlots.map((slot) => set.slots[slot]?.layout ?? 0);
    const factors = {
      ...set.finish,
      corner: [left, top],
      textureSet: set.id,
      clearCoatNormalScale: set.slots.clearCoatNormal ? set.finish.clearCoatNormalScale : 0,
      layouts: layouts.slice(0, 3),
      coatLayouts: layouts.slice(3),
    };
    const maps = frame.state(ImageTextures).bindingsOf(frame, set, finishSlots);
    frame.dispatch(apply, [right - left + 2, bottom - top + 2], { ...maps, factors, finishesOut: finishes });
  }
}

export const finishOpaque = definePass({
  name: 'surfaces',
  pipelines: [apply, ...mipmapPipelines],
  run: (frame) => provideFinishes(frame, frame.get(culledScene).opaque),
});

export const finishLayer = definePass({
  name: 'transparency',
  run: (frame) => provideFinishes(frame, frame.get(culledScene).camera.transparent),
});

export const blurBehindRoughGlass = definePass({
  name: 'transparency',
  pipelines: [frost],
  when: (frame) =>
    frame.get(glassLayerCount) > 0 &&
    frame.get(culledScene).camera.transparent.some(({ batch }) => batch.traits.textures?.finish?.transmission),
  run(frame) {
    for (const reach of frostReaches) {
      const radianceOut = frame.texture('behind rough glass', 'rgba16float');
      frame.dispatch(frost, frame.view.size, { frost: { reach }, radianceOut });
      frame.radiance = radianceOut;
    }
  },
});
