import { RepriseError } from '../../../engine/error.ts';
import type { Pipeline, PipelineVariant, RenderPipeline } from './pipelines.ts';
import { depthFormat } from './resources.ts';
import type { Overrides, Shader } from './shader.ts';

export interface BuiltPipeline {
  readonly pipeline: GPUComputePipeline | GPURenderPipeline;
  readonly layout: GPUBindGroupLayout;
}

export const defaultVariant: PipelineVariant = { overrides: {}, shadowFormat: depthFormat, canvasFormat: 'rgba8unorm' };

const withLayout = (pipeline: BuiltPipeline['pipeline']): BuiltPipeline => ({
  pipeline,
  layout: pipeline.getBindGroupLayout(0),
});

/** The values of the overrides that are `used`, and of no others: some browsers refuse a pipeline that has those. */
function constantsFor(used: readonly string[], values: Overrides): Record<string, number> {
  return Object.fromEntries(used.filter((name) => name in values).map((name) => [name, Number(values[name])]));
}

/** Builds pipelines on one device. Each is built once for each way in which variants make it differ. */
export class PipelineCache {
  /** How many have been created. */
  count = 0;
  readonly #modules = new Map<Shader, GPUShaderModule>();
  readonly #built = new Map<Pipeline, Map<string, Promise<BuiltPipeline>>>();

  constructor(private readonly device: GPUDevice) {}

  /** Builds them side by side, without blocking. */
  async build(pipelines: readonly Pipeline[], variant = defaultVariant): Promise<Map<Pipeline, BuiltPipeline>> {
    // The largest take longest, so they start first.
    const queue = [...new Set(pipelines)].sort((a, b) => b.shader.code.length - a.shader.code.length);
    const built = await Promise.all(queue.map((pipeline) => this.#variantOf(pipeline, variant)));
    return new Map(queue.map((pipeline, index) => [pipeline, built[index]]));
  }

  /** Builds a small pipeline that cannot be known in advance, because it depends on the formats of a host's textures. */
  buildNow(pipeline: RenderPipeline, variant: PipelineVariant): BuiltPipeline {
    this.count++;
    return withLayout(this.device.createRenderPipeline(this.#renderDescriptor(pipeline, variant)));
  }

  #variantOf(pipeline: Pipeline, variant: PipelineVariant): Promise<BuiltPipeline> {
    const constants = constantsFor(pipeline.overrides, { ...variant.overrides, ...pipeline.constants });
    const key = JSON.stringify([constants, 'state' in pipeline && pipeline.state(variant)]);
    const variants = this.#built.get(pipeline) ?? new Map<string, Promise<BuiltPipeline>>();
    const building = variants.get(key) ?? this.#create(pipeline, variant, constants);
    this.#built.set(pipeline, variants.set(key, building));
    return building;
  }

  async #create(
    pipeline: Pipeline,
    variant: PipelineVariant,
    constants: Record<string, number>,
  ): Promise<BuiltPipeline> {
    const { label, shader } = pipeline;
    const module = this.#moduleOf(shader);
    this.count++;
    try {
      if ('vertex' in pipeline)
        return withLayout(await this.device.createRenderPipelineAsync(this.#renderDescriptor(pipeline, variant)));
      const compute = { module, entryPoint: pipeline.entryPoint, constants };
      return withLayout(await this.device.createComputePipelineAsync({ label, layout: 'auto', compute }));
    } catch (cause) {
      const failure = (await module.getCompilationInfo()).messages.find(({ type }) => type === 'error');
      const reason = failure ? `${failure.message}\n${shader.code.split('\n')[failure.lineNum - 1]}` : undefined;
      throw new RepriseError(`${label} does not compile: ${reason ?? (cause as Error).message}`, { cause });
    }
  }

  #renderDescriptor(pipeline: RenderPipeline, variant: PipelineVariant): GPURenderPipelineDescriptor {
    const { label, shader, vertex, fragment } = pipeline;
    const state = pipeline.state(variant);
    const { colorFormat, blend, depthFormat: format, depthCompare = 'greater' } = state;
    const stage = (entryPoint: string): GPUProgrammableStage => ({
      module: this.#moduleOf(shader),
      entryPoint,
      constants: constantsFor(shader.entries[entryPoint].overrides, variant.overrides),
    });
    const targets = colorFormat ? [{ format: colorFormat, blend }] : [];
    return {
      label,
      layout: 'auto',
      vertex: { ...stage(vertex), buffers: [...(state.vertexBuffers ?? [])] },
      fragment: fragment ? { ...stage(fragment), targets } : undefined,
      primitive: { cullMode: state.cullMode },
      depthStencil: format && { format, depthWriteEnabled: true, depthCompare },
      multisample: { count: state.sampleCount },
    };
  }

  #moduleOf(shader: Shader): GPUShaderModule {
    let module = this.#modules.get(shader);
    if (module) return module;
    // An error is reported with the pipeline that it spoils, so it must not also reach the device's own handler.
    this.device.pushErrorScope('validation');
    module = this.device.createShaderModule({ label: shader.label, code: shader.code });
    this.device.popErrorScope().catch(() => undefined);
    this.#modules.set(shader, module);
    return module;
  }
}
