import type { Shot } from '../common/shot.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Pipelines } from '../device/pipelines.ts';
import type { PointLight } from '../lighting/local.ts';

export class Bounce {
  constructor(
    readonly pipelines: Pipelines,
    readonly frame: Frame,
  ) {}

  /** The bindings that `lookup.wesl` reads. */
  solve(_shot: Shot, _lights: readonly PointLight[], _direct: Bindings): Bindings {
    return {};
  }

  /** The lit opaque picture, with whatever comes after lighting. */
  finish(_shot: Shot, radiance: GPUTextureView, _bindings: Bindings): GPUTextureView {
    return radiance;
  }

  dispose(): void {}
}
