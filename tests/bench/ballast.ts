import shader from './ballast.wesl';

/** Gives a call that keeps a real GPU busy for some milliseconds, while the CPU records the frame to be timed. */
export function createBallast(device: GPUDevice): () => void {
  const module = device.createShaderModule({ label: 'ballast', code: shader.code });
  const pipeline = device.createComputePipeline({ label: 'ballast', layout: 'auto', compute: { module } });
  const buffer = device.createBuffer({ label: 'ballast', size: 256, usage: GPUBufferUsage.STORAGE });
  const entries = [{ binding: shader.entries.main.bindings.sums, resource: { buffer } }];
  const bindGroup = device.createBindGroup({ label: 'ballast', layout: pipeline.getBindGroupLayout(0), entries });
  return () => {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    pass.dispatchWorkgroups(32768);
    pass.end();
    device.queue.submit([encoder.finish()]);
  };
}
