import { computePipeline, renderPipeline } from '../core/device/pipelines.ts';
import { depthFormat } from '../core/device/resources.ts';
import type { Frame } from '../core/graph/frame.ts';
import { drawCall } from '../core/graph/recorder.ts';
import environmentShader from './environment.wesl';
import { mapLightOf } from './map-light.ts';
import seamsShader from './seams.wesl';
import type { SkyTexture } from './sky-map.ts';

const gather = computePipeline(environmentShader, 'gather');
const halve = computePipeline(environmentShader, 'halve');
const joinFaces = renderPipeline(seamsShader, { vertex: 'main' }, { depthFormat });

export const cubeMapPipelines = [gather, halve, joinFaces];

/** A cube map that is filled level by level. */
export class CubeMap {
  readonly texture: GPUTexture;
  readonly view: GPUTextureView;

  constructor(device: GPUDevice, label: string, side: number, mipLevelCount: number) {
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.STORAGE_BINDING;
    this.texture = device.createTexture({ label, size: [side, side, 6], format: 'rgba16float', mipLevelCount, usage });
    this.view = this.texture.createView({ label, dimension: 'cube' });
  }

  /** The invocations that fill a level. */
  sizeOf(level: number): number[] {
    return [this.texture.width >> level, this.texture.width >> level, 6];
  }

  /** A level as a cube, to read, or as an array of its faces, to write. */
  level(baseMipLevel: number, dimension: 'cube' | '2d-array'): GPUTextureView {
    const label = `${this.texture.label} ${baseMipLevel}`;
    return this.texture.createView({ label, dimension, baseMipLevel, mipLevelCount: 1 });
  }

  /** Fills it with the frame's sky, or with `map` in place of that sky's panorama. Each level halves the last. */
  capture(frame: Frame, map?: SkyTexture): void {
    const replaced = map && { skyMap: map.view, mapLight: mapLightOf(map) };
    frame.dispatch(gather, this.sizeOf(0), { facesOut: this.level(0, '2d-array'), ...replaced });
    for (let level = 1; level < this.texture.mipLevelCount; level++) {
      const [sourceCube, facesOut] = [this.level(level - 1, 'cube'), this.level(level, '2d-array')];
      frame.dispatch(halve, this.sizeOf(level), { sourceCube, facesOut });
    }
    this.finish(frame);
  }

  /** Call this between writing it and reading it. seams.wesl has the reason. */
  finish(frame: Frame): void {
    const depth = frame.texture('seams', depthFormat, [1, 1]);
    frame.render({ depth }, [drawCall(joinFaces, { drawnCube: this.view }, (pass) => pass.draw(3))]);
    frame.keep(depth);
  }
}
