import { computePipeline } from '../core/device/pipelines.ts';
import { defineChannel } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import type { TransientTexture } from '../core/graph/transient.ts';
import antialiasShader from './antialias.wesl';
import bloomShader from './bloom.wesl';
import { finishedPicture, shownSize } from './feature.ts';
import resizeShader from './resize.wesl';
import { postSettings } from './settings.ts';
import toneMapShader, { constants as toneMapConstants } from './tone-map.wesl';

const blurDown = computePipeline(bloomShader, 'down');
const blurUp = computePipeline(bloomShader, 'up');
const mapTones = computePipeline(toneMapShader);
const smoothEdges = computePipeline(antialiasShader);
const resize = computePipeline(resizeShader);

/** The texels down the pyramid's smallest level. With this fixed, glow spreads over the same share of any picture. */
const coarsestHeight = 12;

type Radiance = TransientTexture<'rgba16float'>;

const glowMap = defineChannel<Radiance>('glow');

export const bloom = definePass({
  name: 'bloom',
  pipelines: [blurDown, blurUp],
  when: (frame) => frame.settings(postSettings).bloom > 0,
  run(frame) {
    const { size } = frame.view;
    const levels = Math.max(Math.round(Math.log2(size[1] / coarsestHeight)), 1);
    const pyramid: Radiance[] = [];
    for (let level = 1; level <= levels; level++) {
      const levelSize = size.map((pixels) => Math.ceil(pixels / 2 ** level));
      const blurredOut = frame.texture('bloom', 'rgba16float', levelSize);
      frame.dispatch(blurDown, levelSize, { source: pyramid.at(-1) ?? frame.radiance, blurredOut });
      pyramid.push(blurredOut);
    }
    const glow = pyramid.reduceRight((coarser, source) => {
      const blurredOut = frame.texture('bloom', 'rgba16float', source.shape.size);
      frame.dispatch(blurUp, source.shape.size, { source, coarser, blurredOut });
      return blurredOut;
    });
    frame.set(glowMap, glow);
  },
});

export const toneMap = definePass({
  name: 'tone map',
  pipelines: [mapTones],
  run(frame) {
    const { exposure, bloom: share, toneMap: curve } = frame.settings(postSettings);
    const pictureOut = frame.texture('tone-mapped', 'rgba8unorm');
    const toneMapping = { exposure, bloom: share, curve: toneMapConstants[`${curve}Curve`] };
    frame.dispatch(mapTones, frame.view.size, { toneMapping, glow: frame.get(glowMap) ?? null, pictureOut });
    frame.set(finishedPicture, pictureOut);
  },
});

function filterPicture(frame: Frame, pipeline: typeof smoothEdges | typeof resize, size: readonly number[]): void {
  const pictureOut = frame.texture('filtered', 'rgba8unorm', size);
  frame.dispatch(pipeline, size, { source: frame.get(finishedPicture), pictureOut });
  frame.set(finishedPicture, pictureOut);
}

/** Smooths edges, and takes the picture to the size that it is shown at. */
export const antialias = definePass({
  name: 'antialias',
  pipelines: [smoothEdges, resize],
  run(frame) {
    const size = frame.get(shownSize);
    if (frame.settings(postSettings).antialias) filterPicture(frame, smoothEdges, frame.view.size);
    if (size.some((pixels, axis) => pixels !== frame.view.size[axis])) filterPicture(frame, resize, size);
  },
});
