import { linearFromSrgb } from '../../../engine/fields/parse.ts';
import type { vec3 } from '../../../engine/math/index.ts';
import { readTexture } from '../../core/device/read-back.ts';
import { createFilledBuffer } from '../../core/device/resources.ts';
import type { Panorama } from '../neutral/types.ts';
import shader from './sample.wesl';

/** How an engine keeps radiance in a texel. */
export type SkyEncoding = keyof typeof decoders;

/** An engine's sky texture, and how the engine looks it up. */
export interface SkySource {
  /** A cube, or a flat image. */
  readonly texture: GPUTexture;
  readonly encoding: SkyEncoding;
  readonly intensity: number;
  /** It changes whenever `placeOf` does. */
  readonly key: string;
  /** From a direction in the world to a direction in the cube, or to texture coordinates. */
  placeOf(direction: vec3.Vec3): readonly number[];
}

const [width, height] = [256, 128];
const label = "host's sky";

const decoders = {
  linear: (value) => value,
  srgb: linearFromSrgb,
  gamma: (value) => value ** 2.2,
  rgbd: (value, alpha) => value ** 2.2 / Math.max(alpha, 1 / 255),
  rgbm: (value, alpha) => (8 * alpha * value) ** 2,
  rgbp: (value, alpha) => (value * (8 - 7 * alpha)) ** 2,
  rgbe: (value, alpha) => (alpha === 0 ? 0 : value * 2 ** (255 * alpha - 128)),
} satisfies Record<string, (value: number, alpha: number) => number>;

function placesOf({ placeOf }: SkySource): Float32Array {
  const places = new Float32Array(4 * width * height);
  for (let row = 0; row < height; row++) {
    const fromZenith = (Math.PI * (row + 0.5)) / height;
    const [y, across] = [Math.cos(fromZenith), Math.sin(fromZenith)];
    for (let column = 0; column < width; column++) {
      const longitude = 2 * Math.PI * ((column + 0.5) / width - 0.5);
      places.set(placeOf([across * Math.cos(longitude), y, across * Math.sin(longitude)]), 4 * (row * width + column));
    }
  }
  return places;
}

/** The layout is given, since one that is derived would refuse textures that cannot be filtered. */
function pipelineFor(device: GPUDevice, isCube: boolean) {
  const entryPoint = isCube ? 'fromCube' : 'fromImage';
  const { places, cube, image, nearestSampler, texelsOut } = shader.entries[entryPoint].bindings;
  const bindings = [places, cube ?? image, nearestSampler, texelsOut];
  const kinds: Omit<GPUBindGroupLayoutEntry, 'binding' | 'visibility'>[] = [
    { buffer: { type: 'read-only-storage' } },
    { texture: { sampleType: 'unfilterable-float', viewDimension: isCube ? 'cube' : '2d' } },
    { sampler: { type: 'non-filtering' } },
    { storageTexture: { format: 'rgba32float' } },
  ];
  const entries = kinds.map((kind, at) => ({ ...kind, binding: bindings[at], visibility: GPUShaderStage.COMPUTE }));
  const layout = device.createBindGroupLayout({ label, entries });
  const pipeline = device.createComputePipeline({
    label,
    layout: device.createPipelineLayout({ label, bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ label, code: shader.code }), entryPoint },
  });
  return { pipeline, layout, bindings };
}

/** Reads an engine's sky back as a panorama whenever it changes. Until that is done, the last one stands. */
export class SkyReader {
  panorama: Panorama | undefined;
  reading: Promise<void> | undefined;
  #last: SkySource | undefined;
  readonly #pipelines = new Map<boolean, ReturnType<typeof pipelineFor>>();

  constructor(private readonly device: GPUDevice) {}

  /** Call it when the engine has submitted its uploads. */
  update(source: SkySource | undefined): void {
    const parts = ['texture', 'encoding', 'intensity', 'key'] as const;
    if (this.reading || parts.every((part) => source?.[part] === this.#last?.[part])) return;
    this.#last = source;
    if (!source) this.panorama = undefined;
    else
      this.reading = this.#read(source)
        // Reading fails only when the device is gone, which the renderer reports.
        .catch(() => undefined)
        .finally(() => {
          this.reading = undefined;
        });
  }

  async #read(source: SkySource): Promise<void> {
    const { device } = this;
    const { texture, encoding, intensity } = source;
    const isCube = texture.depthOrArrayLayers === 6;
    const { pipeline, layout, bindings } = this.#pipelines.get(isCube) ?? pipelineFor(device, isCube);
    this.#pipelines.set(isCube, { pipeline, layout, bindings });
    // A level with about two texels to each pixel, so that a small sun is not missed.
    const level = Math.min(Math.max(Math.round(Math.log2((2 * texture.width) / width)), 0), texture.mipLevelCount - 1);
    const view = texture.createView({ label, dimension: isCube ? 'cube' : '2d', baseMipLevel: isCube ? level : 0 });
    const buffer = createFilledBuffer(device, label, placesOf(source));
    const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.COPY_SRC;
    const texels = device.createTexture({ label, size: [width, height], format: 'rgba32float', usage });
    const resources = [{ buffer }, view, device.createSampler({ label }), texels.createView({ label })];
    const entries = resources.map((resource, at) => ({ binding: bindings[at], resource }));
    const encoder = device.createCommandEncoder({ label });
    const pass = encoder.beginComputePass({ label });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ label, layout, entries }));
    const [across, down] = shader.entries.fromCube.workgroup;
    pass.dispatchWorkgroups(width / across, height / down);
    pass.end();
    const read = readTexture(device, encoder, texels, 16);
    device.queue.submit([encoder.finish()]);
    buffer.destroy();
    texels.destroy();
    const raw = new Float32Array(await read());
    const data = raw.map((value, at) => (at % 4 === 3 ? 1 : intensity * decoders[encoding](value, raw[at | 3])));
    this.panorama = { width, height, data };
  }
}
