import type { Frame } from '../core/graph/frame.ts';

type Use = 'whole' | 'depth' | 'depth layers';

const descriptors: Readonly<Record<Use, GPUTextureViewDescriptor>> = {
  whole: { dimension: '2d' },
  depth: { dimension: '2d', aspect: 'depth-only' },
  'depth layers': { dimension: '2d-array', aspect: 'depth-only' },
};

export const firstLevelOf = (texture: GPUTexture, use: Use = 'whole'): GPUTextureView =>
  texture.createView({ label: 'host', mipLevelCount: 1, ...descriptors[use] });

class HostViews {
  readonly known = new WeakMap<GPUTexture, Partial<Record<Use, GPUTextureView>>>();
}

/** A view of one of the host's textures. It is the same one in every frame, so that bind groups last. */
export function hostViewOf(frame: Frame, texture: GPUTexture, use: Use = 'whole'): GPUTextureView {
  const { known } = frame.state(HostViews);
  const views = known.get(texture) ?? {};
  known.set(texture, views);
  views[use] ??= firstLevelOf(texture, use);
  return views[use];
}
