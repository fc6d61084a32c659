import type { Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import { pictureFormat } from '../post/post.ts';
import shader from './shrink.wesl';

/** The most that a pixel takes in any one buffer that every picture needs. */
const bytesPerPixel = 4;

/** Draws a picture larger than it is shown. */
export class Supersampling {
  readonly #shrink: Kernel;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#shrink = pipelines.kernel(shader);
  }

  /** `wanted`, or as much of it as the device has room for. */
  factorFor(wanted: number, width: number, height: number): number {
    if (wanted === 1) return 1;
    const { maxTextureDimension2D, maxStorageBufferBindingSize } = this.frame.device.limits;
    const room = Math.min(
      maxTextureDimension2D / Math.max(width, height),
      Math.sqrt(maxStorageBufferBindingSize / (bytesPerPixel * width * height)),
    );
    return Math.max(Math.min(wanted, Math.floor(room)), 1);
  }

  shrink(picture: GPUTexture, width: number, height: number): GPUTexture {
    if (picture.width === width) return picture;
    const { texture, view } = this.frame.scratch.target('shrunk', { format: pictureFormat, size: [width, height] });
    this.frame.dispatch('antialias', this.#shrink, [width, height], {
      source: picture.createView({ label: 'supersampled' }),
      pictureOut: view,
    });
    return texture;
  }
}
