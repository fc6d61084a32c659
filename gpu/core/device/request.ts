import { RepriseError } from '../../../engine/error.ts';

/** It needs only the default limits. Timestamps, and buffers for larger scenes, are asked for where they are offered. */
export async function requestDevice(gpu: GPU | undefined = globalThis.navigator?.gpu): Promise<GPUDevice> {
  if (!gpu)
    throw new RepriseError(
      'WebGPU is not available here. In a browser it needs https or localhost; in Node, use createHeadlessRenderer from reprise/node',
    );
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new RepriseError('WebGPU found no graphics adapter');
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  return adapter.requestDevice({
    label: 'reprise',
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
    requiredFeatures: adapter.features.has('timestamp-query') ? ['timestamp-query'] : [],
  });
}

export function describeAdapter({ adapterInfo: info }: GPUDevice): { adapter: string; software: boolean } {
  const adapter =
    [info.vendor, info.device || info.architecture, info.description].filter(Boolean).join(', ') || 'unnamed';
  return {
    adapter,
    software:
      info.isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|basic render/i.test(`${adapter} ${info.architecture}`),
  };
}
