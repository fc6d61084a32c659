import type { DeviceResource } from '../device/bind-groups.ts';
import { BufferRange, depthFormat, type ViewedTexture } from '../device/resources.ts';
import type { ShaderResource } from '../device/shader.ts';
import samplerModule from '../samplers.wesl';

const zeroFormats = { f32: 'rgba8unorm', u32: 'rgba8uint', i32: 'rgba8sint', depth: depthFormat } as const;
/** The most that a uniform binding may have on every device. */
const zeroBytes = 65536;

/** What every frame has without a pass to provide it: the samplers, and zeros of every kind. */
export class StandingResources {
  readonly #samplers = new Map<string, GPUSampler>();
  readonly #zeros = new Map<string, DeviceResource>();
  readonly #textures = new Map<string, ViewedTexture>();
  readonly #buffer: GPUBuffer;

  constructor(private readonly device: GPUDevice) {
    const repeat = 'repeat';
    const samplers: Record<keyof Parameters<NonNullable<typeof samplerModule.takes>>[0], GPUSamplerDescriptor> = {
      clampSampler: {},
      repeatSampler: { addressModeU: repeat, addressModeV: repeat, addressModeW: repeat },
      panoramaSampler: { addressModeU: repeat },
      shadowSampler: { compare: 'greater-equal' },
    };
    const linear = { magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear' } as const;
    for (const [label, descriptor] of Object.entries(samplers))
      this.#samplers.set(samplerModule.resources[label].key, device.createSampler({ label, ...linear, ...descriptor }));
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE;
    this.#buffer = device.createBuffer({ label: 'zeros', size: zeroBytes, usage });
  }

  /** `undefined` unless the resource is one of samplers.wesl. */
  sampler({ key }: ShaderResource): GPUSampler | undefined {
    return this.#samplers.get(key);
  }

  /** One record or one texel of zeros. */
  zeros(resource: ShaderResource): DeviceResource {
    let zeros = this.#zeros.get(resource.key);
    if (!zeros) {
      zeros = this.#createZeros(resource);
      this.#zeros.set(resource.key, zeros);
    }
    return zeros;
  }

  dispose(): void {
    this.#buffer.destroy();
    for (const { texture } of this.#textures.values()) texture.destroy();
  }

  #createZeros({ kind, size = zeroBytes, sampleType = 'f32', dimension }: ShaderResource): DeviceResource {
    if (kind === 'buffer') return new BufferRange(this.#buffer, 0, size);
    if (kind === 'sampler') return this.sampler(samplerModule.resources.clampSampler) as GPUSampler;
    const label = `${dimension} ${sampleType} zeros`;
    const known = this.#textures.get(label);
    if (known) return known.view;
    const texture = this.device.createTexture({
      label,
      format: zeroFormats[sampleType],
      size: [1, 1, dimension?.startsWith('cube') ? 6 : 1],
      dimension: dimension === '3d' ? '3d' : '2d',
      usage: GPUTextureUsage.TEXTURE_BINDING,
    });
    const view = texture.createView({ label, dimension });
    this.#textures.set(label, { texture, view });
    return view;
  }
}
