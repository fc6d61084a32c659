import { PersistentTexture } from '../core/device/resources.ts';
import type { HostPicture } from './feature.ts';
import { firstLevelOf } from './views.ts';
import shader from './write-depth.wesl';

const label = 'depth to host';

/**
 * Draws stored depths into a host's depth buffer. It stands outside the frame graph, since it may have to draw after
 * the frame has been submitted and the host has drawn its transparent objects.
 */
export class DepthWriter {
  readonly #stored: PersistentTexture;
  readonly #pipelines = new Map<string, GPURenderPipeline>();

  constructor(private readonly device: GPUDevice) {
    this.#stored = new PersistentTexture(device, label, 'r32float');
  }

  /** The texture to put the depths in. It has the size of the host's. */
  storedFor({ depth }: HostPicture): GPUTextureView {
    this.#stored.resize([depth.width, depth.height]);
    return this.#stored.view;
  }

  /** The pipeline depends on the host's format, so it is built when that is first seen. */
  pipelineFor({ depth: { format, sampleCount }, placement }: HostPicture): GPURenderPipeline {
    const depthCompare = placement.reversed ? 'greater' : 'less';
    const key = `${format} ${sampleCount} ${depthCompare}`;
    const known = this.#pipelines.get(key);
    if (known) return known;
    const module = this.device.createShaderModule({ label, code: shader.code });
    const pipeline = this.device.createRenderPipeline({
      label,
      layout: 'auto',
      vertex: { module },
      fragment: { module, targets: [] },
      depthStencil: { format, depthWriteEnabled: true, depthCompare },
      multisample: { count: sampleCount },
    });
    this.#pipelines.set(key, pipeline);
    return pipeline;
  }

  encode(encoder: GPUCommandEncoder, host: HostPicture): void {
    const pipeline = this.pipelineFor(host);
    const { x, y, width, height } = host.placement.viewport;
    const entries = [{ binding: shader.entries.depth.bindings.storedDepth, resource: this.#stored.view }];
    const pass = encoder.beginRenderPass({
      label,
      colorAttachments: [],
      depthStencilAttachment: {
        view: firstLevelOf(host.depth),
        depthLoadOp: 'load',
        depthStoreOp: 'store',
        stencilReadOnly: host.depth.format.includes('stencil'),
      },
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.device.createBindGroup({ label, layout: pipeline.getBindGroupLayout(0), entries }));
    pass.setScissorRect(x, y, width, height);
    pass.draw(3);
    pass.end();
  }

  submit(host: HostPicture): void {
    const encoder = this.device.createCommandEncoder({ label });
    this.encode(encoder, host);
    this.device.queue.submit([encoder.finish()]);
  }

  dispose(): void {
    this.#stored.dispose();
  }
}
