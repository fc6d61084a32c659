import { texture, uv } from 'three/tsl';
import {
  type ArrayCamera,
  type Camera,
  DepthStencilFormat,
  DepthTexture,
  FloatType,
  HalfFloatType,
  type Mesh,
  type Object3D,
  type PassNode,
  RenderPipeline,
  RenderTarget,
  type Scene,
  UnsignedInt248Type,
  Vector4,
  type WebGPURenderer,
} from 'three/webgpu';
import { RepriseError, refuseValue } from '../../../engine/error.ts';
import { field } from '../../../engine/fields/field.ts';
import { parseField } from '../../../engine/fields/parse.ts';
import type { Snapshot } from '../../../engine/snapshot.ts';
import { HostAdapter } from '../adapter/adapter.ts';
import type { HostEffects, HostEffectsOptions } from '../adapter/types.ts';
import { createEffectsRenderer } from '../neutral/effects-renderer.ts';
import type { EffectsRenderer } from '../neutral/types.ts';
import { deviceOf, ignoreDepth, texturesOf } from './backend.ts';
import { LightPool } from './light-pool.ts';
import { ScenePanoramas } from './panoramas.ts';
import { sceneGraphOf } from './scene-graph.ts';
import { lightOf } from './scene-light.ts';
import { sunShadowOf } from './shadow.ts';
import { contentsOf, renderAround } from './split.ts';
import { Veil } from './veil.ts';

export interface ThreeEffectsOptions extends HostEffectsOptions {
  /** Point lights kept in the scene for the strongest flashes and fires; 4 by default. Others light it as if matt. */
  readonly lights?: number;
}

export interface ThreeEffects extends HostEffects<Object3D, Mesh> {
  /** In place of `renderer.render(scene, camera)`: draws the scene with the snapshot's effects and water in it. */
  render(snapshot: Snapshot, camera: Camera): void;
  /** Has a `pass(scene, camera)` of a post-processing chain draw the effects of the last `update`, and returns it. */
  addTo<Pass extends PassNode>(pass: Pass): Pass;
}

/** Like the target that three.js draws into before it tone-maps, but with a depth texture that can be read. */
function createPicture(renderer: WebGPURenderer): RenderTarget {
  const { samples, stencil, reversedDepthBuffer } = renderer;
  const depthTexture = new DepthTexture(1, 1);
  if (stencil) Object.assign(depthTexture, { format: DepthStencilFormat, type: UnsignedInt248Type });
  if (reversedDepthBuffer) depthTexture.type = FloatType;
  const type = renderer.getOutputBufferType();
  const picture = new RenderTarget(1, 1, { type, samples, stencilBuffer: stencil, depthTexture });
  // Effects write to a storage texture at once, which saves a render pass.
  if (samples <= 1 && type === HalfFloatType) Object.assign(picture.texture, { isStorageTexture: true });
  return picture;
}

function checkCamera(renderer: WebGPURenderer, camera: Camera): void {
  if (!camera?.isCamera || (camera as ArrayCamera).isArrayCamera || renderer.xr.isPresenting)
    throw new RepriseError('camera must be one three.js camera; an ArrayCamera and WebXR are not supported');
}

class SceneEffects extends HostAdapter<Object3D, Mesh> implements ThreeEffects {
  readonly #passes = new WeakSet<PassNode>();
  readonly #veil: Veil;
  readonly #pool: LightPool;
  readonly #panoramas: ScenePanoramas;
  readonly #picture: RenderTarget;
  readonly #output: RenderPipeline;

  constructor(
    private readonly renderer: WebGPURenderer,
    private readonly scene: Scene,
    effects: EffectsRenderer,
    lightCount: number,
  ) {
    super(effects, sceneGraphOf(scene));
    this.#veil = new Veil(renderer);
    this.#pool = new LightPool(scene, lightCount);
    this.#picture = createPicture(renderer);
    this.#output = new RenderPipeline(renderer, texture(this.#picture.texture, uv()));
    ignoreDepth(this.#output);
    this.#panoramas = new ScenePanoramas(renderer);
    this.#panoramas.update(scene);
  }

  render(snapshot: Snapshot, camera: Camera): void {
    const { renderer } = this;
    checkCamera(renderer, camera);
    this.update(snapshot);
    const given = renderer.getRenderTarget();
    if (given) {
      this.#draw(snapshot, camera, given);
      return;
    }
    const { width, height } = renderer.getViewport(new Vector4()).multiplyScalar(renderer.getPixelRatio()).floor();
    if (width === 0 || height === 0) return;
    this.#picture.setSize(width, height);
    // As when three.js tone-maps by itself, the picture is always cleared, and the canvas never is.
    const { autoClear } = renderer;
    renderer.autoClear = true;
    renderer.setRenderTarget(this.#picture);
    try {
      this.#draw(snapshot, camera, this.#picture);
      renderer.setRenderTarget(null);
      renderer.autoClear = false;
      this.#output.render();
    } finally {
      renderer.setRenderTarget(null);
      renderer.autoClear = autoClear;
    }
  }

  addTo<Pass extends PassNode>(pass: Pass): Pass {
    if (!pass?.isPassNode || pass.scene !== this.scene)
      throw refuseValue(['pass'], pass?.constructor?.name, "a `pass(scene, camera)` of the effects' own scene");
    if (this.#passes.has(pass)) return pass;
    this.#passes.add(pass);
    const updateBefore = pass.updateBefore.bind(pass);
    pass.updateBefore = (frame) => this.#drawingEffects(() => updateBefore(frame));
    return pass;
  }

  override async finish(): Promise<void> {
    await Promise.all([super.finish(), this.#panoramas.finish()]);
  }

  override dispose(): void {
    super.dispose();
    for (const part of [this.#pool, this.#output, this.#picture, this.#veil]) part.dispose();
  }

  /** A pass sets the renderer up in its own way, and then asks it to render the scene. That call gets the effects. */
  #drawingEffects<Result>(runPass: () => Result): Result {
    const { renderer, snapshot } = this;
    const { render } = renderer;
    if (!snapshot) return runPass();
    const renderWithEffects: typeof render = (scene, camera) => {
      const target = renderer.getRenderTarget();
      renderer.render = render;
      if (scene === this.scene && target) {
        checkCamera(renderer, camera);
        this.#draw(snapshot, camera, target);
      } else renderer.render(scene, camera);
      renderer.render = renderWithEffects;
    };
    renderer.render = renderWithEffects;
    try {
      return runPass();
    } finally {
      renderer.render = render;
    }
  }

  #draw(snapshot: Snapshot, camera: Camera, target: RenderTarget): void {
    const { renderer, scene, effects } = this;
    if (!target.depthTexture)
      throw new RepriseError('the render target needs a depth texture: `{ depthTexture: new DepthTexture() }`');
    camera.updateWorldMatrix(true, false);
    const viewMatrix = camera.matrixWorldInverse.toArray();
    const appliedLights = this.#pool.show(scene, effects.lights(snapshot, viewMatrix));
    this.#panoramas.update(scene);
    const contents = contentsOf(scene, camera);
    const { x, y, width, height } = target.viewport.clone().floor();
    const veil = contents.transparent.size > 0 ? this.#veil.gpuTexture : undefined;
    // Only after a render are the projection, the lights' matrices and the textures up to date.
    renderAround(renderer, scene, camera, contents, this.#veil, () => {
      const { light, sun } = lightOf(scene, contents.lights, this.#panoramas);
      effects.render(snapshot, {
        ...texturesOf(renderer, target),
        viewport: { x, y, width, height },
        viewMatrix,
        projectionMatrix: camera.projectionMatrix.elements,
        light,
        sunShadow: sun && sunShadowOf(renderer, sun),
        appliedLights,
        veil,
        writeDepth: target !== this.#picture,
      });
    });
    effects.finishDepth();
  }
}

/** Explosions, fire, gunfire and water for one three.js scene. Resolves with their pipelines built. */
export async function createThreeEffects(
  renderer: WebGPURenderer,
  scene: Scene,
  options: ThreeEffectsOptions = {},
): Promise<ThreeEffects> {
  const { lights = 4, ...settings } = options;
  parseField(field.integer({ min: 0, max: 64 }), lights, ['lights']);
  if (!scene?.isScene) throw refuseValue(['scene'], scene?.constructor?.name, 'a three.js Scene');
  const effects = await createEffectsRenderer({ ...settings, device: await deviceOf(renderer) });
  const sceneEffects = new SceneEffects(renderer, scene, effects, lights);
  await sceneEffects.finish();
  return sceneEffects;
}
