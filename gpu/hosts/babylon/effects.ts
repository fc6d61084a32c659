import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import type { RenderTargetWrapper } from '@babylonjs/core/Engines/renderTargetWrapper.js';
import type { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { RepriseError } from '../../../engine/error.ts';
import { field } from '../../../engine/fields/field.ts';
import { parseField } from '../../../engine/fields/parse.ts';
import type { vec3 } from '../../../engine/math/index.ts';
import type { Snapshot } from '../../../engine/snapshot.ts';
import { HostAdapter } from '../adapter/adapter.ts';
import { scaled } from '../adapter/daylight.ts';
import { SkyReader } from '../adapter/sky-reader.ts';
import type { HostEffects, HostEffectsOptions } from '../adapter/types.ts';
import { createEffectsRenderer } from '../neutral/effects-renderer.ts';
import type { EffectsRenderer } from '../neutral/types.ts';
import { attachmentsOf, conventionsOf, engineOf } from './backend.ts';
import { LinearPictures } from './linear-picture.ts';
import { sceneGraphOf } from './scene-graph.ts';
import { lightOf, skyOf } from './scene-light.ts';
import { Veil } from './veil.ts';

export interface BabylonEffectsOptions extends HostEffectsOptions {
  /** The rendering group that the effects are drawn in, after its opaque meshes; 0 by default. */
  readonly renderingGroupId?: number;
}

export interface BabylonEffects extends HostEffects<TransformNode, Mesh> {
  /** In place of `scene.render()`: draws the scene with the snapshot's effects and water in it. */
  render(snapshot: Snapshot): void;
}

/** How far the drawing of one camera has got. */
interface CameraFrame {
  readonly camera: Camera;
  readonly target: RenderTargetWrapper | null;
  group: number;
  hasEffects: boolean;
}

class SceneEffects extends HostAdapter<TransformNode, Mesh> implements BabylonEffects {
  readonly #pictures: LinearPictures;
  readonly #veil: Veil;
  readonly #sky: SkyReader;
  readonly #observers: { remove(): void }[];
  #background: vec3.Vec3 = [0, 0, 0];
  #frame: CameraFrame | undefined;

  constructor(
    private readonly engine: WebGPUEngine,
    private readonly scene: Scene,
    effects: EffectsRenderer,
    groupId: number,
  ) {
    super(effects, sceneGraphOf(scene));
    this.#pictures = new LinearPictures(scene);
    this.#veil = new Veil(scene);
    this.#sky = new SkyReader(engine._device);
    // Sprites, particles and transparent meshes come in this order, and any may be missing.
    const beforeTransparent = (): void => {
      if (this.#frame?.group === groupId) this.#draw();
    };
    const group = scene.renderingManager.getRenderingGroup(groupId);
    const given = group.onBeforeTransparentRendering;
    group.onBeforeTransparentRendering = () => {
      beforeTransparent();
      given?.();
    };
    let beforeSprites: { remove(): void } | undefined;
    this.#observers = [
      { remove: () => Object.assign(group, { onBeforeTransparentRendering: given }) },
      { remove: () => beforeSprites?.remove() },
      scene.onBeforeCameraRenderObservable.add((camera) => {
        // A scene has this observable only from its first sprite on.
        beforeSprites ??= scene.onBeforeSpritesRenderingObservable?.add(beforeTransparent);
        this.#prepareCamera(camera);
      }),
      scene.onBeforeDrawPhaseObservable.add(() => {
        const camera = scene.activeCamera as Camera;
        this.#frame = { camera, target: engine._currentRenderTarget, group: 0, hasEffects: false };
      }),
      scene.onBeforeRenderingGroupObservable.add(({ renderingGroupId, renderingManager }) => {
        if (!this.#frame || renderingManager !== scene.renderingManager) return;
        this.#frame.group = renderingGroupId;
        // A later group clears the depth, and is drawn over everything.
        if (renderingGroupId > groupId) this.#endFrame();
      }),
      scene.onBeforeParticlesRenderingObservable.add(beforeTransparent),
      scene.onAfterDrawPhaseObservable.add(() => this.#endFrame()),
      scene.onDisposeObservable.add(() => this.dispose()),
    ];
    for (const camera of scene.cameras) this.#pictures.prepare(camera);
    this.#veil.update();
    engine.flushFramebuffer();
    this.#sky.update(skyOf(scene));
  }

  render(snapshot: Snapshot): void {
    this.update(snapshot);
    this.scene.render();
  }

  override async finish(): Promise<void> {
    await Promise.all([super.finish(), this.#sky.reading]);
  }

  override dispose(): void {
    for (const observer of this.#observers.splice(0)) observer.remove();
    super.dispose();
    this.#pictures.dispose();
    this.#veil.dispose();
  }

  #prepareCamera(camera: Camera): void {
    if (this.engine.snapshotRendering || this.scene.frameGraph)
      throw new RepriseError('effects cannot be drawn with `engine.snapshotRendering`, nor in a `scene.frameGraph`');
    this.#background = scaled(this.#pictures.prepare(camera));
    this.#veil.update();
  }

  #endFrame(): void {
    this.#draw();
    this.#frame = undefined;
    this.#veil.isInUse = false;
  }

  #draw(): void {
    const { engine, scene, snapshot } = this;
    const frame = this.#frame;
    if (!snapshot || !frame || frame.hasEffects) return;
    frame.hasEffects = true;
    const { camera, target } = frame;
    const veil = this.#veil.gpuTexture;
    // This submits what has been drawn so far. The engine begins its render pass again by itself.
    engine.flushFramebuffer();
    this.#sky.update(skyOf(scene));
    this.effects.render(snapshot, {
      ...attachmentsOf(engine, target),
      ...conventionsOf(scene),
      ...lightOf(scene, camera, this.#sky.panorama, this.#background),
      viewMatrix: camera.getViewMatrix().m,
      projectionMatrix: camera.getProjectionMatrix().m,
      veil,
    });
    this.#veil.isInUse = true;
  }
}

/** Explosions, fire, gunfire and water for one Babylon.js scene. Resolves with their pipelines built. */
export async function createBabylonEffects(scene: Scene, options: BabylonEffectsOptions = {}): Promise<BabylonEffects> {
  const { renderingGroupId = 0, ...settings } = options;
  parseField(field.integer({ min: 0, max: 31 }), renderingGroupId, ['renderingGroupId']);
  const engine = engineOf(scene);
  const effects = await createEffectsRenderer({ ...settings, device: engine._device });
  const sceneEffects = new SceneEffects(engine, scene, effects, renderingGroupId);
  await sceneEffects.finish();
  return sceneEffects;
}
