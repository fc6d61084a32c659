import { describeAdapter } from '../../gpu/core/device/request.ts';
import shader from './ballast.wesl';
import { timed, timedAsync } from './rows.ts';

const mostGroups = 32768;
/** Milliseconds. */
const longEnough = 8;
/** Milliseconds of work that bring the clock back up, after a pause of as many. */
const warmUp = 200;

/** Gives a call that keeps a real GPU busy for some milliseconds, while the CPU records the frame to be timed. */
function createBallast(device: GPUDevice, groups: number): () => void {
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

/** A ballast of a size that suits this GPU, and the milliseconds that it takes. */
async function fitBallast(device: GPUDevice): Promise<[() => void, number]> {
  for (let groups = 64; ; groups *= 2) {
    const ballast = createBallast(device, groups);
    const run = async (): Promise<void> => {
      ballast();
      await device.queue.onSubmittedWorkDone();
    };
    // The quickest of three, since the first also compiles it and any may be held up.
    let quickest = Infinity;
    for (let count = 0; count < 3; count++) quickest = Math.min(quickest, (await timedAsync(run))[1]);
    if (groups === mostGroups || quickest > longEnough) return [ballast, quickest];
  }
}

/**
 * Gives a call that records a frame behind enough ballast to outlast the recording, and gives the time of that. There
 * is none in software, or where frames are timed by the clock.
 */
export async function behindBallast(device: GPUDevice): Promise<(record: () => void) => number> {
  if (describeAdapter(device).software || !device.features.has('timestamp-query')) return timed;
  const [ballast, duration] = await fitBallast(device);
  let [lastCost, lastEnd] = [0, -Infinity];
  return (record) => {
    const hasIdled = performance.now() - lastEnd > warmUp;
    const busy = hasIdled ? warmUp : Math.min(1.3 * lastCost, warmUp / 4);
    for (let covered = 0; covered <= busy; covered += duration) ballast();
    lastCost = timed(record);
    lastEnd = performance.now() + busy;
    return lastCost;
  };
}
