import { type Camera, type DirectionalLight, Matrix4, type Vector4, type WebGPURenderer } from 'three/webgpu';
import type { SunShadow } from '../neutral/types.ts';
import { gpuTextureOf } from './backend.ts';

/** What the shadow of a `SunLight`, which has cascades side by side in one map, adds to that of a `DirectionalLight`. */
interface Cascades {
  getViewportCount(): number;
  getViewport(cascade: number): Vector4;
  getCamera?(cascade: number): Camera;
}

/** The sun's shadow map, if three.js has drawn one. It does so only where a mesh receives shadows. */
export function sunShadowOf(renderer: WebGPURenderer, { castShadow, shadow }: DirectionalLight): SunShadow | undefined {
  const depth = renderer.shadowMap.enabled && castShadow && shadow.map?.depthTexture;
  const map = depth && gpuTextureOf(renderer, depth);
  if (!map) return undefined;
  const parts = shadow as unknown as Cascades;
  const extents = shadow.getFrameExtents();
  const [across, down] = [map.width / extents.x, map.height / extents.y];
  const cascades = Array.from({ length: parts.getViewportCount() }, (_, cascade) => {
    const { projectionMatrix, matrixWorldInverse } = parts.getCamera?.(cascade) ?? shadow.camera;
    const part = parts.getViewport(cascade);
    const [x, y, width, height] = [part.x * across, part.y * down, part.z * across, part.w * down].map(Math.floor);
    const matrix = new Matrix4().multiplyMatrices(projectionMatrix, matrixWorldInverse).elements;
    return { matrix, viewport: { x, y, width, height } };
  });
  return { map, cascades };
}
