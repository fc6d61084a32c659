import { texture, uv } from 'three/tsl';
import {
  type ArrayCamera,
  type Camera,
  DepthStencilFormat,
  DepthTexture,
  FloatType,
  type Object3D,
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
import { SnapshotFollower } from '../../../engine/snapshot-reader.ts';
import { createEffectsRenderer } from '../neutral/effects-renderer.ts';
import type { EffectSettings, EffectSettingsInput } from '../neutral/settings.ts';
import type { EffectsRenderer } from '../neutral/types.ts';
import type { CommonOptions, Diagnostics, Preparation } from '../types.ts';
import { Attachments } from './attachments.ts';
import { deviceOf, ignoreDepth, texturesOf } from './backend.ts';
import { LightPool } from './light-pool.ts';
import { ScenePanoramas } from './panoramas.ts';
import { lightOf } from './scene-light.ts';
import { contentsOf, renderAround } from './split.ts';

export interface ThreeEffectsOptions extends EffectSettingsInput, CommonOptions {
  /** Point lights kept in the scene for the strongest flashes and fires; 4 by default. Others light it as if matt. */
  readonly lights?: number;
}

export interface ThreeEffects {
  readonly settings: EffectSettings;
  readonly diagnostics: Diagnostics;
  /** Loads what these need, or with no argument everything. Only effects that were given `prepare` lack anything. */
  prepare(...items: Preparation[]): Promise<void>;
  /** In place of `renderer.render(scene, camera)`: draws the scene with the snapshot's effects and water in it. */
  render(snapshot: Snapshot, camera: Camera): void;
  /** Keeps an object on an entity, given by id or name, and hides it in snapshots that lack the entity. */
  attach(object: Object3D, entity: number | string): void;
  detach(object: Object3D): void;
  configure(settings: EffectSettingsInput): void;
  /** Resolves when the GPU has drawn all that it was given, and a changed sky texture has been read. */
  finish(): Promise<void>;
  /** Takes its lights out of the scene, and leaves the renderer running. */
  dispose(): void;
}

/** Like the target that three.js draws into before it tone-maps, but with a depth texture that can be read. */
function createPicture(renderer: WebGPURenderer): RenderTarget {
  const { samples, stencil, reversedDepthBuffer } = renderer;
  const depthTexture = new DepthTexture(1, 1);
  if (stencil) Object.assign(depthTexture, { format: DepthStencilFormat, type: UnsignedInt248Type });
  if (reversedDepthBuffer) depthTexture.type = FloatType;
  return new RenderTarget(1, 1, {
    type: renderer.getOutputBufferType(),
    samples,
    stencilBuffer: stencil,
    depthTexture,
  });
}

class SceneEffects implements ThreeEffects {
  readonly #attachments = new Attachments();
  readonly #follower = new SnapshotFollower();
  readonly #pool: LightPool;
  readonly #panoramas: ScenePanoramas;
  readonly #picture: RenderTarget;
  readonly #output: RenderPipeline;

  constructor(
    private readonly renderer: WebGPURenderer,
    private readonly scene: Scene,
    private readonly effects: EffectsRenderer,
    lightCount: number,
  ) {
    this.#pool = new LightPool(scene, lightCount);
    this.#picture = createPicture(renderer);
    this.#output = new RenderPipeline(renderer, texture(this.#picture.texture, uv()));
    ignoreDepth(this.#output);
    this.#panoramas = new ScenePanoramas(renderer);
    this.#panoramas.update(scene);
  }

  get settings(): EffectSettings {
    return this.effects.settings;
  }

  get diagnostics(): Diagnostics {
    return this.effects.diagnostics;
  }

  prepare(...items: Preparation[]): Promise<void> {
    return this.effects.prepare(...items);
  }

  render(snapshot: Snapshot, camera: Camera): void {
    const { renderer } = this;
    if (!camera?.isCamera || (camera as ArrayCamera).isArrayCamera || renderer.xr.isPresenting)
      throw new RepriseError('camera must be one three.js camera; an ArrayCamera and WebXR are not supported');
    const given = renderer.getRenderTarget();
    if (given && !given.depthTexture)
      throw new RepriseError('the render target needs a depth texture: `{ depthTexture: new DepthTexture() }`');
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

  attach(object: Object3D, entity: number | string): void {
    this.#attachments.attach(object, entity);
  }

  detach(object: Object3D): void {
    this.#attachments.detach(object);
  }

  configure(settings: EffectSettingsInput): void {
    this.effects.configure(settings);
  }

  async finish(): Promise<void> {
    await Promise.all([this.effects.finish(), this.#panoramas.finish()]);
  }

  dispose(): void {
    this.#attachments.clear();
    for (const part of [this.effects, this.#pool, this.#output, this.#picture]) part.dispose();
  }

  #draw(snapshot: Snapshot, camera: Camera, target: RenderTarget): void {
    const { renderer, scene, effects } = this;
    this.#attachments.follow(this.#follower.follow(snapshot));
    camera.updateWorldMatrix(true, false);
    const viewMatrix = camera.matrixWorldInverse.toArray();
    const appliedLights = this.#pool.show(scene, effects.lights(snapshot, viewMatrix));
    this.#panoramas.update(scene);
    const contents = contentsOf(scene, camera);
    const { x, y, width, height } = target.viewport.clone().floor();
    // Only after a render are the projection, the lights' matrices and the textures up to date.
    renderAround(renderer, scene, camera, contents, () =>
      effects.render(snapshot, {
        ...texturesOf(renderer, target),
        viewport: { x, y, width, height },
        viewMatrix,
        projectionMatrix: camera.projectionMatrix.elements,
        light: lightOf(scene, contents.lights, this.#panoramas),
        appliedLights,
        writeDepth: contents.transparent.size > 0 || target !== this.#picture,
      }),
    );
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
