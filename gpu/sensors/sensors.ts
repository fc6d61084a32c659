import type { Shot } from '../common/shot.ts';
import { skyDepth } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import { readBack } from '../device/read-back.ts';
import type { Outputs } from '../types.ts';
import shader from './sensors.wesl';

/** Reads a picture as numbers. Each call queues its copy, and gives a function to call once the frame is submitted. */
export class Sensors {
  readonly #widen: Kernel;
  readonly #sense: Kernel;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#widen = pipelines.kernel(shader, 'widen');
    this.#sense = pipelines.kernel(shader, 'sense');
  }

  read<Output extends Exclude<keyof Outputs, 'color'>>(
    { view: { size } }: Shot,
    output: Output,
    bindings: Bindings,
  ): () => Promise<Outputs[Output]> {
    const { frame } = this;
    const first = frame.scratch.target('sensor', { format: 'rgba32uint', size });
    const depth = frame.scratch.target('sensor depth', { format: 'r32float', size });
    frame.dispatch('sensors', output === 'hdr' ? this.#widen : this.#sense, size, bindings, {
      firstOut: first.view,
      depthOut: depth.view,
    });
    const read = output === 'depth' ? readBack(frame, depth.texture, 4) : readBack(frame, first.texture, 16);
    const convert: { [Kind in Exclude<keyof Outputs, 'color'>]: (bytes: ArrayBuffer) => Outputs[Kind] } = {
      hdr: (bytes) => new Float32Array(bytes),
      depth: (bytes) => new Float32Array(bytes).map((metres) => (metres > skyDepth / 2 ? Infinity : metres)),
      id: (bytes) => new Uint32Array(bytes).filter((_, index) => index % 4 === 3),
      normal: (bytes) => new Float32Array(bytes).filter((_, index) => index % 4 < 3),
    };
    return async () => convert[output](await read());
  }
}
