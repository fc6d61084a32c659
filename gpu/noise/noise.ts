import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import { createTarget, type Target } from '../device/scratch.ts';
import shader from './make-noise.wesl';

const size = [64, 64, 64];
const formats = { billow: 'rgba16float', smooth: 'rgba16float', lattice: 'rgba8unorm' } as const;

/** The textures that all procedural detail is read from. */
export class Noise {
  readonly bindings: Bindings;
  readonly #kernel: Kernel;
  readonly #targets: Target[];

  constructor(pipelines: Pipelines) {
    this.#kernel = pipelines.kernel(shader);
    this.#targets = Object.entries(formats).map(([name, format]) =>
      createTarget(pipelines.device, `${name} noise`, { format, size, dimension: '3d' }),
    );
    this.bindings = this.#named('Noise');
  }

  /** Once, before the first frame. */
  fill(frame: Frame): void {
    frame.dispatch('noise', this.#kernel, size, this.#named('Out'));
  }

  dispose(): void {
    for (const { texture } of this.#targets) texture.destroy();
  }

  #named(ending: string): Bindings {
    return Object.fromEntries(Object.keys(formats).map((name, index) => [name + ending, this.#targets[index].view]));
  }
}
