import { cubeTexture, equirectDirection, equirectUV, float, pmremTexture, texture, uniform, uv, vec4 } from 'three/tsl';
import {
  type CubeTexture,
  type Euler,
  FloatType,
  Matrix3,
  Matrix4,
  type Node,
  NodeMaterial,
  QuadMesh,
  RenderTarget,
  type Scene,
  type Texture,
  UVMapping,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Panorama } from '../neutral/types.ts';

/** A scene's `environment`, and the texture that is its sky, as far as they have been read. */
export interface Panoramas {
  readonly environment: Panorama | undefined;
  readonly background: Panorama | undefined;
}

interface Source {
  readonly map: Texture;
  readonly intensity: number;
  readonly rotation: Euler;
}

function radianceOf({ map, intensity, rotation }: Source): Node {
  const turn = new Matrix3().setFromMatrix4(new Matrix4().makeRotationFromEuler(rotation)).transpose();
  const direction = uniform(turn).mul(equirectDirection(uv().flipY()));
  if (map.isPMREMTexture) return vec4(pmremTexture(map, direction, float(0)).mul(intensity), 1);
  const isCube = (map as CubeTexture).isCubeTexture;
  const sampled = isCube ? cubeTexture(map as CubeTexture, direction) : texture(map, equirectUV(direction), 0);
  return vec4(sampled.rgb.mul(intensity), 1);
}

/** One texture of a scene, drawn as a panorama and read back whenever it changes. Until then the last one stands. */
class Capture {
  panorama: Panorama | undefined;
  reading: Promise<void> | undefined;
  #key = '';

  constructor(
    private readonly renderer: WebGPURenderer,
    private readonly width: number,
  ) {}

  update(source: Source | undefined): void {
    if (this.reading) return;
    const key = source ? `${source.map.id} ${source.map.version} ${source.intensity} ${source.rotation.toArray()}` : '';
    if (key === this.#key) return;
    this.#key = key;
    if (!source) this.panorama = undefined;
    else
      this.reading = this.#read(source).finally(() => {
        this.reading = undefined;
      });
  }

  async #read(source: Source): Promise<void> {
    const { renderer, width } = this;
    const height = width / 2;
    const target = new RenderTarget(width, height, { type: FloatType, depthBuffer: false });
    const material = Object.assign(new NodeMaterial(), { fragmentNode: radianceOf(source) });
    const before = renderer.getRenderTarget();
    renderer.setRenderTarget(target);
    new QuadMesh(material).render(renderer);
    renderer.setRenderTarget(before);
    const data = (await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height)) as Float32Array;
    this.panorama = { width, height, data };
    target.dispose();
    material.dispose();
  }
}

export class ScenePanoramas implements Panoramas {
  readonly #environment: Capture;
  readonly #background: Capture;

  constructor(renderer: WebGPURenderer) {
    this.#environment = new Capture(renderer, 128);
    this.#background = new Capture(renderer, 512);
  }

  get environment(): Panorama | undefined {
    return this.#environment.panorama;
  }

  get background(): Panorama | undefined {
    return this.#background.panorama;
  }

  update(scene: Scene): void {
    const sourceOf = (map: Texture | null, intensity: number, rotation: Euler): Source | undefined =>
      map?.isTexture && (map.isPMREMTexture || map.mapping !== UVMapping) ? { map, intensity, rotation } : undefined;
    const environment = sourceOf(scene.environment, scene.environmentIntensity, scene.environmentRotation);
    const background = sourceOf(scene.background as Texture, scene.backgroundIntensity, scene.backgroundRotation);
    this.#environment.update(environment);
    // With no background, the sky is likely a mesh that the environment was made from.
    this.#background.update(scene.background ? background : environment);
  }

  async finish(): Promise<void> {
    await Promise.all([this.#environment.reading, this.#background.reading]);
  }
}
