import type { Shader } from './shader.ts';

/** A pipeline with the names of its resources. `built` is there once `Pipelines.ready` has resolved. */
export interface Program<Pipeline> {
  readonly label: string;
  readonly bindings: Readonly<Record<string, number>>;
  readonly workgroup: readonly number[];
  built?: { readonly pipeline: Pipeline; readonly layout: GPUBindGroupLayout };
}

export type Kernel = Program<GPUComputePipeline>;
export type Raster = Program<GPURenderPipeline>;

export interface RasterState {
  readonly vertex: string;
  readonly fragment?: string;
  readonly cullMode: GPUCullMode;
  /** The one colour target, if there is one. */
  readonly format?: GPUTextureFormat;
  /** By default the shadow map's, for a fragment stage with no colour target. */
  readonly depth?: GPUTextureFormat;
}

/** Depth is reversed everywhere, shadow maps included: 1 is nearest. */
export const depthFormat = 'depth32float';

/** What rasterises solids: the GPU's own hardware, or compute passes. */
export type Rasterizer = 'hardware' | 'compute';

/** Builds every pipeline at start-up, side by side. */
export class Pipelines {
  readonly #modules = new Map<Shader, GPUShaderModule>();
  readonly #building: Promise<void>[] = [];

  constructor(
    readonly device: GPUDevice,
    readonly rasterizer: Rasterizer = 'hardware',
  ) {}

  /** Of depth formats, compute passes can fill only the 16-bit one. */
  get shadowFormat(): GPUTextureFormat {
    return this.rasterizer === 'compute' ? 'depth16unorm' : depthFormat;
  }

  get count(): number {
    return this.#building.length;
  }

  /** `constants` are the shader's overrides, for a variant that leaves code out. */
  kernel(shader: Shader, entryPoint = 'main', constants: Record<string, number> = {}): Kernel {
    const label = `${shader.label} ${entryPoint}`;
    const compute = { module: this.#module(shader), entryPoint, constants };
    return this.#track(
      { label, ...shader.entries[entryPoint] },
      this.device.createComputePipelineAsync({ label, layout: 'auto', compute }),
    );
  }

  raster(shader: Shader, { vertex, fragment, cullMode, format, depth }: RasterState): Raster {
    const label = `${shader.label} ${vertex} ${fragment ?? 'depth'} ${cullMode}`;
    const module = this.#module(shader);
    const bindings = { ...shader.entries[vertex].bindings, ...(fragment ? shader.entries[fragment].bindings : {}) };
    const building = this.device.createRenderPipelineAsync({
      label,
      layout: 'auto',
      vertex: { module, entryPoint: vertex },
      fragment: fragment ? { module, entryPoint: fragment, targets: format ? [{ format }] : [] } : undefined,
      primitive: { cullMode },
      depthStencil: {
        format: depth ?? (fragment && !format ? this.shadowFormat : depthFormat),
        depthWriteEnabled: true,
        depthCompare: 'greater',
      },
    });
    return this.#track({ label, bindings, workgroup: [] }, building);
  }

  async ready(): Promise<void> {
    for (const module of this.#modules.values()) {
      const failure = (await module.getCompilationInfo()).messages.find(({ type }) => type === 'error');
      if (!failure) continue;
      await Promise.allSettled(this.#building);
      const line = [...this.#modules].find(([, other]) => other === module)?.[0].code.split('\n')[failure.lineNum - 1];
      throw new Error(`${module.label} does not compile: ${failure.message}\n${line}`);
    }
    await Promise.all(this.#building);
  }

  #module(shader: Shader): GPUShaderModule {
    const module =
      this.#modules.get(shader) ?? this.device.createShaderModule({ label: shader.label, code: shader.code });
    this.#modules.set(shader, module);
    return module;
  }

  #track<Pipeline extends GPUPipelineBase>(program: Program<Pipeline>, building: Promise<Pipeline>): Program<Pipeline> {
    const tracked = building.then((pipeline) => {
      program.built = { pipeline, layout: pipeline.getBindGroupLayout(0) };
    });
    // `ready` reports a failure; until it is awaited, one must not count as unhandled.
    tracked.catch(() => undefined);
    this.#building.push(tracked);
    return program;
  }
}
