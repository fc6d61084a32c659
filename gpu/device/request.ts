import { RepriseError } from '../../engine/error.ts';
import type { Rasterizer } from './pipelines.ts';

/** A device with default limits. Timestamps are its one feature, asked for only where they are offered. */
export async function requestDevice(gpu: GPU | undefined = globalThis.navigator?.gpu): Promise<GPUDevice> {
  if (!gpu)
    throw new RepriseError(
      'WebGPU is not available here. In a browser it needs https or localhost; in Node, use createHeadlessRenderer from reprise/node',
    );
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new RepriseError('WebGPU found no graphics adapter');
  return adapter.requestDevice({
    label: 'reprise',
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

/** NVIDIA's Hopper cards, made for servers, rasterise on a small part of the chip. */
export function rasterizerFor(device: GPUDevice): Rasterizer {
  return /nvidia.*(hopper|\bg?h[128]00)/i.test(describeAdapter(device).adapter) ? 'compute' : 'hardware';
}
