import { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { RenderTargetWrapper } from '@babylonjs/core/Engines/renderTargetWrapper.js';
import type { WebGPUHardwareTexture } from '@babylonjs/core/Engines/WebGPU/webgpuHardwareTexture.js';
import type { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import type { InternalTexture } from '@babylonjs/core/Materials/Textures/internalTexture.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { RepriseError, refuseValue } from '../../../engine/error.ts';
import { checkRelease } from '../adapter/release.ts';
import type { HostConventions, HostFrame } from '../neutral/types.ts';

/** Gives the scene's engine, or says why effects cannot be drawn with it. */
export function engineOf(scene: Scene): WebGPUEngine {
  checkRelease('reprise/babylon', '@babylonjs/core', AbstractEngine.Version, '9.37');
  if (scene?.getClassName?.() !== 'Scene') throw refuseValue(['scene'], scene?.constructor?.name, 'a Babylon.js Scene');
  const engine = scene.getEngine() as WebGPUEngine;
  if (!engine.isWebGPU)
    throw new RepriseError('Babylon.js is not running on WebGPU, which effects need. Create a `WebGPUEngine`');
  if (!engine._device) throw new RepriseError('the engine has not started: await `engine.initAsync()` first');
  return engine;
}

const hardwareOf = (texture: InternalTexture | null | undefined): WebGPUHardwareTexture | undefined =>
  (texture?._hardwareTexture as WebGPUHardwareTexture | null) ?? undefined;

export const gpuTextureOf = (texture: InternalTexture | null | undefined): GPUTexture | undefined =>
  hardwareOf(texture)?.underlyingResource ?? undefined;

/** The textures that the engine is drawing into, and the part of them. */
export function attachmentsOf(
  engine: WebGPUEngine,
  target: RenderTargetWrapper | null,
): Pick<HostFrame, 'color' | 'depth' | 'resolveTarget' | 'viewport'> {
  const [color, depth] = [hardwareOf(target?.texture), hardwareOf(target?.depthStencilTexture)];
  if (!target || !color?.underlyingResource || !depth?.underlyingResource)
    throw new RepriseError('effects are drawn before the post-processes, so `scene.postProcessesEnabled` must be true');
  const drawn = (engine as unknown as { _viewportCached: Record<'x' | 'y' | 'z' | 'w', number> })._viewportCached;
  const [x, y, width, height] = [drawn.x, drawn.y, drawn.z, drawn.w].map(Math.floor);
  const viewport = { x, y, width, height };
  const { samples } = target;
  if (samples <= 1) return { color: color.underlyingResource, depth: depth.underlyingResource, viewport };
  const resolveTarget = color.underlyingResource;
  return { color: color.getMSAATexture(samples), depth: depth.getMSAATexture(samples), resolveTarget, viewport };
}

/** Babylon.js draws into a render target upside down, as WebGL does. */
export const conventionsOf = (scene: Scene): HostConventions => ({
  handedness: scene.useRightHandedSystem ? 'right' : 'left',
  yDirection: 'down',
});
