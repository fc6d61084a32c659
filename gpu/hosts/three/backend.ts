import { expression, Fn } from 'three/tsl';
import {
  type Material,
  type Node,
  type NodeBuilder,
  REVISION,
  type RenderPipeline,
  type RenderTarget,
  type Texture,
  type WebGPURenderer,
} from 'three/webgpu';
import { RepriseError, refuseValue } from '../../../engine/error.ts';
import type { HostFrame } from '../neutral/types.ts';

/** The releases of three.js that are tested. Effects reach into its backend, which may change in any release. */
const supportedRevisions = [188];

/** What is used of three.js's backend. */
interface Backend {
  readonly isWebGPUBackend?: boolean;
  readonly compatibilityMode: boolean;
  readonly device: GPUDevice;
  get(texture: Texture): { texture?: GPUTexture; msaaTexture?: GPUTexture };
}

const backendOf = (renderer: WebGPURenderer): Backend => renderer.backend as unknown as Backend;

/** Refuses a release of three.js that effects are not known to work with. A development build is `188dev`. */
export function checkRevision(revision: string): void {
  if (supportedRevisions.includes(Number.parseInt(revision, 10))) return;
  const newest = Math.max(...supportedRevisions);
  throw new RepriseError(
    `reprise/three needs three.js r${supportedRevisions.join(' or r')}, and this is r${revision}. Run \`npm install three@0.${newest}\`, or use \`createEffectsRenderer\` from reprise/gpu, which works with any WebGPU renderer`,
  );
}

/** Starts the renderer if need be, and gives its device, or says why effects cannot be drawn with it. */
export async function deviceOf(renderer: WebGPURenderer): Promise<GPUDevice> {
  checkRevision(REVISION);
  if (!renderer?.isWebGPURenderer) {
    const given = renderer?.constructor?.name;
    throw refuseValue(['renderer'], given, "a WebGPURenderer from 'three/webgpu', since effects run on WebGPU");
  }
  // One that was told to use WebGL need not be started to know that.
  if (backendOf(renderer).isWebGPUBackend) await renderer.init();
  const { isWebGPUBackend, compatibilityMode, device } = backendOf(renderer);
  if (!isWebGPUBackend)
    throw new RepriseError(
      'three.js is running on WebGL 2, which has no compute shaders, and effects need WebGPU. Either `forceWebGL` is set, or this browser offers no WebGPU here: it needs https or localhost, and a supported graphics driver',
    );
  if (compatibilityMode)
    throw new RepriseError("this device has only WebGPU's compatibility mode, and effects need its core features");
  if (renderer.logarithmicDepthBuffer)
    throw new RepriseError(
      'effects cannot read a logarithmic depth buffer; use `reversedDepthBuffer: true` in its place',
    );
  return device;
}

export const gpuTextureOf = (renderer: WebGPURenderer, texture: Texture): GPUTexture | undefined =>
  backendOf(renderer).get(texture).texture;

/** A fragment's pixel and stored depth. three.js itself offers only the pixel. */
export const fragmentPosition = (): Node =>
  Fn((builder: NodeBuilder) =>
    expression(`${(builder as unknown as { getFragCoord(): string }).getFragCoord()}z`, 'vec3'),
  )();

/** All that a context and those within it give to a shader. */
export const contentsOfContext = (context: WebGPURenderer['contextNode']): object =>
  (context as unknown as { getFlowContextData(): object }).getFlowContextData();

/** A target's textures, once it has been drawn into. A resize replaces them. */
export function texturesOf(
  renderer: WebGPURenderer,
  target: RenderTarget,
): Pick<HostFrame, 'color' | 'depth' | 'resolveTarget'> {
  const { texture, msaaTexture } = backendOf(renderer).get(target.texture);
  const depth = gpuTextureOf(renderer, target.depthTexture as Texture);
  if (!texture || !depth) throw new RepriseError(`three.js r${REVISION} does not keep its textures where r188 does`);
  return msaaTexture ? { color: msaaTexture, resolveTarget: texture, depth } : { color: texture, depth };
}

/** Has a pipeline draw its picture whatever the canvas's depth buffer holds, so that this need not be cleared. */
export function ignoreDepth(pipeline: RenderPipeline): void {
  const { material } = (pipeline as unknown as { _quadMesh: { material: Material } })._quadMesh;
  Object.assign(material, { depthTest: false, depthWrite: false });
}
