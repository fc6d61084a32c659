import { BindGroups, type Bindings } from './bind-groups.ts';
import type { Kernel, Raster } from './pipelines.ts';
import { Scratch } from './scratch.ts';
import { PassTimer } from './timer.ts';
import { Uploads } from './uploads.ts';

export type { Bindings };

/** Records one frame after another. Feature code names a pass, then dispatches or draws. */
export class Frame {
  readonly uploads: Uploads;
  readonly scratch: Scratch;
  readonly timer: PassTimer;
  /** What this frame holds, for diagnostics. */
  counts: Record<string, number> = {};
  readonly #groups: BindGroups;
  #encoder: GPUCommandEncoder | undefined;
  #compute: GPUComputePassEncoder | undefined;
  #kernel: Kernel | undefined;
  #passName = '';

  constructor(readonly device: GPUDevice) {
    this.uploads = new Uploads(device);
    this.scratch = new Scratch(device);
    this.timer = new PassTimer(device);
    const linear = { magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear' } as const;
    const repeat = 'repeat';
    this.#groups = new BindGroups(device, {
      clampSampler: device.createSampler({ label: 'clamp', ...linear }),
      repeatSampler: device.createSampler({
        label: 'repeat',
        ...linear,
        addressModeU: repeat,
        addressModeV: repeat,
        addressModeW: repeat,
      }),
      panoramaSampler: device.createSampler({ label: 'panorama', ...linear, addressModeU: repeat }),
      shadowSampler: device.createSampler({ label: 'shadow', ...linear, compare: 'greater-equal' }),
    });
  }

  /** For copies and clears. It ends any compute pass that is open. */
  get encoder(): GPUCommandEncoder {
    this.#compute?.end();
    this.#compute = undefined;
    if (!this.#encoder) {
      this.#encoder = this.device.createCommandEncoder({ label: 'frame' });
      this.timer.begin();
    }
    return this.#encoder;
  }

  /** Runs `kernel` over `size` invocations, as part of the pass that diagnostics call `name`. */
  dispatch(name: string, kernel: Kernel, size: readonly number[], ...bindings: Bindings[]): void {
    if (!this.#compute || name !== this.#passName) {
      const { encoder } = this;
      this.#compute = encoder.beginComputePass({ label: name, timestampWrites: this.timer.writesFor(name) });
      this.#passName = name;
      this.#kernel = undefined;
    }
    if (kernel !== this.#kernel) this.#compute.setPipeline(kernel.built?.pipeline as GPUComputePipeline);
    this.#kernel = kernel;
    const groups = (axis: number): number => Math.ceil((size[axis] ?? 1) / (kernel.workgroup[axis] ?? 1));
    this.#compute.setBindGroup(0, this.#groups.get(kernel, bindings));
    this.#compute.dispatchWorkgroups(groups(0), groups(1), groups(2));
  }

  /** Clears `color` if given, and `depth` unless it is to be loaded, and lets `draw` fill them. */
  rasterise(
    name: string,
    depth: GPUTextureView,
    color: GPUTextureView | undefined,
    draw: (pass: GPURenderPassEncoder) => void,
    depthLoadOp: GPULoadOp = 'clear',
  ): void {
    const { encoder } = this;
    const pass = encoder.beginRenderPass({
      label: name,
      colorAttachments: color ? [{ view: color, loadOp: 'clear', storeOp: 'store' }] : [],
      depthStencilAttachment: { view: depth, depthLoadOp, depthClearValue: 0, depthStoreOp: 'store' },
      timestampWrites: this.timer.writesFor(name),
    });
    draw(pass);
    pass.end();
  }

  use(pass: GPURenderPassEncoder, raster: Raster, ...bindings: Bindings[]): void {
    pass.setPipeline(raster.built?.pipeline as GPURenderPipeline);
    pass.setBindGroup(0, this.#groups.get(raster, bindings));
  }

  submit(): void {
    const { encoder } = this;
    const readTimes = this.timer.resolve(encoder);
    this.#encoder = undefined;
    this.uploads.flush();
    this.device.queue.submit([encoder.finish()]);
    readTimes();
    this.scratch.age();
    this.#groups.age();
  }

  dispose(): void {
    this.uploads.dispose();
    this.scratch.clear();
    this.timer.dispose();
  }
}
