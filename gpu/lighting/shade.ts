import type { Shot } from '../common/shot.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import { Plants } from '../plants/plants.ts';
import occlusionShader from './occlusion.wesl';
import shadeShader from './shade.wesl';

/** Turns surfaces into radiance. `bindings` hold the surfaces and every kind of light. */
export class Shading {
  readonly #occlusion: Kernel;
  readonly #shade: Kernel;
  readonly #plants: Plants;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#occlusion = pipelines.kernel(occlusionShader);
    this.#shade = pipelines.kernel(shadeShader);
    this.#plants = new Plants(pipelines, frame);
  }

  /** With the sky behind. */
  opaque(shot: Shot, bindings: Bindings): GPUTextureView {
    const { frame } = this;
    const { size } = shot.view;
    const plants = this.#plants.grow(shot, bindings);
    const occludes = shot.settings.ambientOcclusion;
    const opennessMap = this.#openness(occludes ? size : [1, 1]);
    if (occludes) frame.dispatch('occlusion', this.#occlusion, size, bindings, { opennessOut: opennessMap });
    const radianceOut = frame.scratch.target('scene radiance', { format: 'rgba16float', size }).view;
    const layerDepthOut = frame.scratch.target('no layer', { format: 'r32float', size: [1, 1] }).view;
    const shading = this.#uniforms(shot, { occludes });
    frame.dispatch('lighting', this.#shade, size, bindings, plants, {
      shading,
      opennessMap,
      radianceOut,
      layerDepthOut,
    });
    return radianceOut;
  }

  layer(shot: Shot, bindings: Bindings, radianceOut: GPUTextureView, layerDepthOut: GPUTextureView): void {
    const shading = this.#uniforms(shot, { isLayer: true });
    this.frame.dispatch('transparency', this.#shade, shot.view.size, bindings, this.#plants.none(), {
      shading,
      opennessMap: this.#openness([1, 1]),
      radianceOut,
      layerDepthOut,
    });
  }

  #uniforms({ view: { position } }: Shot, flags: { occludes?: boolean; isLayer?: boolean }): GPUBufferBinding {
    return this.frame.uploads.struct(shadeShader.structs.Shading, { ...flags, eye: [position[0], position[2]] });
  }

  #openness(size: readonly number[]): GPUTextureView {
    return this.frame.scratch.target('openness', { format: 'r32uint', size }).view;
  }
}
