import { type CameraFrame, CameraFrameEffect, type Entity, FramePass, type GraphNode } from 'playcanvas';
import { HostAdapter } from '../adapter/adapter.ts';
import { SkyReader } from '../adapter/sky-reader.ts';
import type { HostEffects, HostEffectsOptions } from '../adapter/types.ts';
import { createEffectsRenderer } from '../neutral/effects-renderer.ts';
import type { EffectsRenderer } from '../neutral/types.ts';
import {
  deviceOf,
  makeReadable,
  passesOf,
  texturesOf,
  viewMatrixOf,
  viewportOf,
  type WebGpuDevice,
} from './backend.ts';
import { sceneGraphOf } from './scene-graph.ts';
import { lightOf, skyOf } from './scene-light.ts';
import { Veil } from './veil.ts';

export type PlayCanvasEffectsOptions = HostEffectsOptions;
export type PlayCanvasEffects = HostEffects<GraphNode, Entity>;

/** The steps of a frame: before it, between its opaque and its transparent layers, and after those. */
type Steps = Readonly<Record<'begin' | 'draw' | 'end', () => void>>;

class StepsInFrame extends CameraFrameEffect {
  constructor(
    device: WebGpuDevice,
    private readonly steps: Steps,
  ) {
    super(device, 'reprise');
  }

  override createPasses(...[, passes]: Parameters<CameraFrameEffect['createPasses']>): void {
    const { begin, draw, end } = this.steps;
    const passWith = (methods: Partial<FramePass>): FramePass =>
      Object.assign(new FramePass(this.device), { name: 'Reprise', ...methods });
    passes.postOpaque.push(passWith({ frameUpdate: begin, execute: draw }));
    passes.postScene.push(passWith({ execute: end }));
  }
}

class CameraEffects extends HostAdapter<GraphNode, Entity> {
  readonly #veil: Veil;
  readonly #environment: SkyReader;
  readonly #skybox: SkyReader;
  readonly #inFrame: StepsInFrame;

  constructor(
    private readonly device: WebGpuDevice,
    private readonly cameraFrame: CameraFrame,
    effects: EffectsRenderer,
  ) {
    super(effects, sceneGraphOf(cameraFrame.app));
    this.#veil = new Veil(device);
    this.#environment = new SkyReader(device.wgpu);
    this.#skybox = new SkyReader(device.wgpu);
    const steps = { begin: () => this.#begin(), draw: () => this.#draw(), end: () => this.#veil.leave() };
    this.#inFrame = new StepsInFrame(device, steps);
    cameraFrame.addEffect(this.#inFrame);
    cameraFrame.update();
    this.#submitAndReadSky();
  }

  override async finish(): Promise<void> {
    await Promise.all([super.finish(), this.#environment.reading, this.#skybox.reading]);
  }

  override dispose(): void {
    super.dispose();
    this.#veil.dispose();
    if (!this.#inFrame.cameraFrame) return;
    this.#inFrame.destroy();
    this.cameraFrame.update();
  }

  /** With no transparent layer to follow, PlayCanvas would throw away its depth and its samples. */
  #begin(): void {
    const { rt, scenePass } = passesOf(this.cameraFrame);
    makeReadable(rt);
    scenePass.depthStencilOps.storeDepth = true;
    scenePass.colorArrayOps[0].store = true;
  }

  #submitAndReadSky(): void {
    const { scene } = this.cameraFrame.app;
    this.device.submit();
    this.#environment.update(skyOf(scene, scene.envAtlas));
    this.#skybox.update(skyOf(scene, scene.skybox));
  }

  #draw(): void {
    const { snapshot, cameraFrame } = this;
    if (!snapshot) return;
    const { rt, scenePassTransparent } = passesOf(cameraFrame);
    const { app, cameraComponent: camera } = cameraFrame;
    const veil = this.#veil.enter(scenePassTransparent);
    this.#submitAndReadSky();
    this.effects.render(snapshot, {
      ...texturesOf(rt),
      ...lightOf(app.scene, camera, this.#environment.panorama, this.#skybox.panorama),
      viewport: viewportOf(camera, rt),
      viewMatrix: viewMatrixOf(camera.entity).data,
      projectionMatrix: camera.projectionMatrix.data,
      depthRange: 'minus-one-to-one',
      veil,
    });
  }
}

/** Explosions, fire, gunfire and water for one PlayCanvas camera. Resolves with their pipelines built. */
export async function createPlayCanvasEffects(
  cameraFrame: CameraFrame,
  options: PlayCanvasEffectsOptions = {},
): Promise<PlayCanvasEffects> {
  const device = deviceOf(cameraFrame);
  const effects = await createEffectsRenderer({ ...options, device: device.wgpu });
  const cameraEffects = new CameraEffects(device, cameraFrame, effects);
  await cameraEffects.finish();
  return cameraEffects;
}
