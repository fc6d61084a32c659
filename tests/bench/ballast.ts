import { describeAdapter } from '../../gpu/device/request.ts';
import shader from './ballast.wesl';
import { timedAsync } from './rows.ts';

const mostGroups = 32768;
/** Milliseconds. */
const longEnough = 8;

/** Gives a call that keeps a real GPU busy for some milliseconds, while the CPU records the frame to be timed. */
export function createBallast(device: GPUDevice, groups = mostGroups): () => void {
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
    pass.dispatchWorkgroups(groups);
    pass.end();
    device.queue.submit([encoder.finish()]);
  };
}

/** As much of that as suits this GPU. There is none in software, or where frames are timed by the clock. */
export async function fittedBallast(device: GPUDevice): Promise<() => void> {
  if (describeAdapter(device).software || !device.features.has('timestamp-query')) return () => undefined;
  for (let groups = 64; ; groups *= 2) {
    const ballast = createBallast(device, groups);
    const run = async (): Promise<void> => {
      ballast();
      await device.queue.onSubmittedWorkDone();
    };
    // The quickest of three, since the first also compiles it and any may be held up.
    let quickest = Infinity;
    for (let count = 0; count < 3; count++) quickest = Math.min(quickest, (await timedAsync(run))[1]);
    if (groups === mostGroups || quickest > longEnough) return ballast;
  }
}
