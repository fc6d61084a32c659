import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import { Color4 } from '@babylonjs/core/Maths/math.color.js';
import { ImageProcessingPostProcess } from '@babylonjs/core/PostProcesses/imageProcessingPostProcess.js';
import type { Scene } from '@babylonjs/core/scene.js';

/**
 * Effects need a picture in linear HDR. By default each material tone-maps its own colour, so a camera that has no
 * image processing among its post-processes is given some, which does the same to the whole picture afterwards.
 */
export class LinearPictures {
  readonly #added = new Map<Camera, ImageProcessingPostProcess>();

  constructor(private readonly scene: Scene) {}

  /** Call it before the camera is drawn. Returns the colour that its picture is cleared to. */
  prepare(camera: Camera): Color4 {
    const { scene } = this;
    const isOwn = (process: unknown): boolean => process === this.#added.get(camera);
    const hasOther = camera._postProcesses.some(
      (process) => process instanceof ImageProcessingPostProcess && !isOwn(process),
    );
    if (hasOther) this.#remove(camera);
    const own = hasOther ? undefined : (this.#added.get(camera) ?? this.#add(camera));
    scene.imageProcessingConfiguration.applyByPostProcess = true;
    // The background keeps the look that it had when it went straight to the canvas.
    if (own?.clearColor) scene.clearColor.toLinearSpaceToRef(own.clearColor);
    return own?.clearColor ?? scene.clearColor;
  }

  dispose(): void {
    for (const camera of this.#added.keys()) this.#remove(camera);
  }

  #add(camera: Camera): ImageProcessingPostProcess {
    const engine = this.scene.getEngine();
    const { imageProcessingConfiguration } = this.scene;
    const textureType = Constants.TEXTURETYPE_HALF_FLOAT;
    const process = new ImageProcessingPostProcess(
      'effects',
      1,
      null,
      undefined,
      engine,
      false,
      textureType,
      imageProcessingConfiguration,
    );
    process.samples = engine.getCreationOptions().antialias ? 4 : 1;
    process.clearColor = new Color4();
    camera.attachPostProcess(process, 0);
    this.#added.set(camera, process);
    camera.onDisposeObservable.addOnce(() => this.#remove(camera));
    return process;
  }

  #remove(camera: Camera): void {
    this.#added.get(camera)?.dispose(camera);
    this.#added.delete(camera);
  }
}
