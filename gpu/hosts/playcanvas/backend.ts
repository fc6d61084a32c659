import {
  type CameraComponent,
  CameraFrame,
  type GraphicsDevice,
  type GraphNode,
  type Layer,
  type Light,
  Mat4,
  type RenderPassForward,
  type RenderTarget,
  type Texture,
  Vec3,
  version,
} from 'playcanvas';
import { RepriseError, refuseValue } from '../../../engine/error.ts';
import { checkRelease } from '../adapter/release.ts';
import type { HostFrame } from '../neutral/types.ts';

/** What is used of PlayCanvas's WebGPU device. */
export type WebGpuDevice = GraphicsDevice & { readonly wgpu: GPUDevice; submit(): void };

/** The same of a render target's. */
interface TargetBackend {
  init(device: WebGpuDevice, target: RenderTarget): void;
  readonly depthAttachment: { readonly depthTexture: GPUTexture };
  readonly colorAttachments: readonly { readonly multisampledBuffer?: GPUTexture }[];
}

/** The same of the passes that a `CameraFrame` has made. */
export interface ScenePasses {
  readonly rt: RenderTarget;
  readonly scenePass: RenderPassForward;
  readonly scenePassTransparent: RenderPassForward | null;
}

/** Gives the frame's device, or says why effects cannot be drawn with it. */
export function deviceOf(cameraFrame: unknown): WebGpuDevice {
  checkRelease('reprise/playcanvas', 'playcanvas', version, '2.24');
  if (!(cameraFrame instanceof CameraFrame))
    throw refuseValue(['cameraFrame'], cameraFrame?.constructor?.name, 'a `new CameraFrame(app, camera.camera)`');
  if (!cameraFrame.device.isWebGPU)
    throw new RepriseError(
      "PlayCanvas is not running on WebGPU, which effects need. Create its device with `deviceTypes: ['webgpu']`; the browser needs https or localhost, and a supported graphics driver",
    );
  return cameraFrame.device as WebGpuDevice;
}

export const passesOf = (cameraFrame: CameraFrame): ScenePasses =>
  cameraFrame.renderPassCamera as unknown as ScenePasses;

export const gpuTextureOf = (texture: Texture): GPUTexture => texture.impl.gpuTexture;

export const lightsOf = (layer: Layer | null): Light[] => (layer as { _lights: Light[] } | null)?._lights ?? [];

/** Has the buffers that PlayCanvas makes for a target be ones that shaders can read. It makes them on first use. */
export function makeReadable(target: RenderTarget): void {
  const backend: TargetBackend = target.impl;
  if (Object.hasOwn(backend, 'init')) return;
  const { init } = backend;
  backend.init = (device, ...rest) => {
    const { wgpu } = device;
    const { createTexture } = wgpu;
    wgpu.createTexture = (descriptor) =>
      createTexture.call(wgpu, { ...descriptor, usage: descriptor.usage | GPUTextureUsage.TEXTURE_BINDING });
    try {
      init.call(backend, device, ...rest);
    } finally {
      wgpu.createTexture = createTexture;
    }
  };
}

export function texturesOf(target: RenderTarget): Pick<HostFrame, 'color' | 'depth' | 'resolveTarget'> {
  const { depthAttachment, colorAttachments }: TargetBackend = target.impl;
  const [color, depth] = [gpuTextureOf(target.colorBuffer), depthAttachment.depthTexture];
  const multisampled = colorAttachments[0]?.multisampledBuffer;
  return multisampled ? { color: multisampled, resolveTarget: color, depth } : { color, depth };
}

/** A camera's `rect` is from the bottom left. */
export function viewportOf({ rect }: CameraComponent, target: RenderTarget): HostFrame['viewport'] {
  const [x, width] = [rect.x, rect.z].map((share) => Math.floor(share * target.width));
  const [bottom, height] = [rect.y, rect.w].map((share) => Math.floor(share * target.height));
  return { x, y: target.height - bottom - height, width, height };
}

/** As PlayCanvas draws with it: a camera's scale is left out. */
export const viewMatrixOf = (camera: GraphNode): Mat4 =>
  new Mat4().setTRS(camera.getPosition(), camera.getRotation(), Vec3.ONE).invert();
