import { field } from '../../engine/fields/field.ts';
import { parseField } from '../../engine/fields/parse.ts';
import { describeAdapter } from '../core/device/request.ts';
import { defineFeature, onStage } from '../core/graph/feature.ts';

const rasterizerField = field.choice(['auto', 'hardware', 'compute']);

/** NVIDIA's Hopper cards, made for servers, rasterise on a small part of the chip. */
export function hasSlowRasterizer(device: GPUDevice): boolean {
  return /nvidia.*(hopper|\bg?h[128]00)/i.test(describeAdapter(device).adapter);
}

/** Rasterises plain solids in compute passes, on cards whose own rasteriser is slow. */
export const computeRasterizer = defineFeature({
  name: 'compute rasteriser',
  runsOn(host) {
    const choice = parseField(rasterizerField, host.options?.rasterizer ?? 'auto', ['options', 'rasterizer']);
    return onStage(host) && (choice === 'compute' || (choice === 'auto' && hasSlowRasterizer(host.device)));
  },
  // A buffer can be copied to no other depth format.
  variant: { shadowFormat: 'depth16unorm' },
  load: () => import('./passes.ts'),
});
