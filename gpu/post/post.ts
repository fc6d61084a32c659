import { choiceIndex } from '../../components/choice.ts';
import type { Shot } from '../common/shot.ts';
import type { Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import { settingFields } from '../settings.ts';
import antialiasShader from './antialias.wesl';
import bloomShader from './bloom.wesl';
import developShader from './develop.wesl';

export const pictureFormat = 'rgba8unorm';

/** Texels down the pyramid's smallest level, so that glow spreads over the same share of any picture. */
const coarsestHeight = 12;

/** Bloom, tone mapping and anti-aliasing. */
export class Post {
  readonly #kernels: Record<'down' | 'up' | 'develop' | 'antialias', Kernel>;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#kernels = {
      down: pipelines.kernel(bloomShader, 'down'),
      up: pipelines.kernel(bloomShader, 'up'),
      develop: pipelines.kernel(developShader),
      antialias: pipelines.kernel(antialiasShader),
    };
  }

  develop({ view: { size }, settings }: Shot, radiance: GPUTextureView): GPUTexture {
    const { frame } = this;
    const glow = settings.bloom > 0 ? this.#glow(size, radiance) : radiance;
    const film = frame.uploads.struct(developShader.structs.Film, {
      ...settings,
      toneMap: choiceIndex(settingFields.toneMap, settings.toneMap),
    });
    const developed = frame.scratch.target('developed', { format: pictureFormat, size });
    frame.dispatch('tone map', this.#kernels.develop, size, {
      film,
      glow,
      source: radiance,
      pictureOut: developed.view,
    });
    if (!settings.antialias) return developed.texture;
    const smoothed = frame.scratch.target('smoothed', { format: pictureFormat, size });
    frame.dispatch('antialias', this.#kernels.antialias, size, { source: developed.view, pictureOut: smoothed.view });
    return smoothed.texture;
  }

  #glow(size: readonly number[], radiance: GPUTextureView): GPUTextureView {
    const { frame } = this;
    const blur = (kernel: 'down' | 'up', level: number, source: GPUTextureView, coarser = source): GPUTextureView => {
      const levelSize = size.map((pixels) => Math.ceil(pixels / 2 ** (level + 1)));
      const blurredOut = frame.scratch.target(`bloom ${kernel} ${level}`, {
        format: 'rgba16float',
        size: levelSize,
      }).view;
      frame.dispatch('bloom', this.#kernels[kernel], levelSize, { source, coarser, blurredOut });
      return blurredOut;
    };
    const pyramid = [blur('down', 0, radiance)];
    while (pyramid.length < Math.round(Math.log2(size[1] / coarsestHeight)))
      pyramid.push(blur('down', pyramid.length, pyramid[pyramid.length - 1]));
    return pyramid.reduceRight((coarser, source, level) => blur('up', level, source, coarser));
  }
}
