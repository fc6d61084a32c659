import { unknownName } from '../../../engine/error.ts';
import type { EntryPoint, EntryTypes, Overrides, Shader, ShaderResource } from './shader.ts';

/** What a renderer's pipelines are specialised for. It follows from its canvas and the features that it has loaded. */
export interface PipelineVariant {
  /** Each pipeline is given those of these that its entry points use. */
  readonly overrides: Overrides;
  readonly shadowFormat: 'depth32float' | 'depth16unorm';
  readonly canvasFormat: GPUTextureFormat;
}

/** The fixed state of a render pipeline. */
export interface RenderState {
  readonly cullMode?: GPUCullMode;
  /** The format of the one colour target, if there is one. */
  readonly colorFormat?: GPUTextureFormat;
  readonly blend?: GPUBlendState;
  readonly depthFormat?: GPUTextureFormat;
  /** By default `greater`, since depth is reversed. */
  readonly depthCompare?: GPUCompareFunction;
  readonly sampleCount?: number;
  readonly vertexBuffers?: readonly GPUVertexBufferLayout[];
}

interface PipelineBase<Bindings> extends EntryPoint {
  readonly label: string;
  readonly shader: Shader;
  /** The resources that it uses, in the order of its `bindings`. */
  readonly resources: readonly ShaderResource[];
  /** Values for its shader's overrides. They win over those of the variant. */
  readonly constants: Overrides;
  /** This is never present. It carries the type of what the pipeline must be given. */
  readonly takes?: (bindings: Bindings) => void;
}

/** A description of a compute pipeline. It belongs to no device, and each renderer builds its own from it. */
export interface ComputePipeline<Bindings = never> extends PipelineBase<Bindings> {
  readonly entryPoint: string;
}

/** The same for a render pipeline. */
export interface RenderPipeline<Bindings = never> extends PipelineBase<Bindings> {
  readonly vertex: string;
  readonly fragment: string | undefined;
  state(variant: PipelineVariant): RenderState;
}

export type Pipeline = ComputePipeline | RenderPipeline;

function entryOf({ entries, label }: Shader, name: string): EntryPoint {
  if (!entries[name]) throw unknownName(`entry point of ${label}`, name, Object.keys(entries), ['entryPoint']);
  return entries[name];
}

const resourcesOf = ({ resources }: Shader, bindings: EntryPoint['bindings']): ShaderResource[] =>
  Object.keys(bindings).map((name) => resources[name]);

/** Describes a pipeline that runs one compute entry point of a shader. `constants` are values for its overrides. */
export function computePipeline<Entries extends EntryTypes, Name extends keyof Entries & string = 'main'>(
  shader: Shader<Entries>,
  entryPoint: Name = 'main' as Name,
  constants: Entries[Name]['overrides'] = {},
): ComputePipeline<Entries[Name]['bindings']> {
  const label = `${shader.label} ${entryPoint}`;
  const entry = entryOf(shader, entryPoint);
  const resources = resourcesOf(shader, entry.bindings);
  return { ...entry, label, shader, resources, entryPoint, constants: constants as Overrides };
}

/** Describes a pipeline that draws with a vertex entry point and, unless it only writes depth, a fragment one. */
export function renderPipeline<
  Entries extends EntryTypes,
  Vertex extends keyof Entries & string,
  Fragment extends keyof Entries & string = Vertex,
>(
  shader: Shader<Entries>,
  { vertex, fragment }: { readonly vertex: Vertex; readonly fragment?: Fragment },
  state: RenderState | ((variant: PipelineVariant) => RenderState),
): RenderPipeline<Entries[Vertex]['bindings'] & Entries[Fragment]['bindings']> {
  const [first, second] = [entryOf(shader, vertex), entryOf(shader, fragment ?? vertex)];
  const bindings = { ...first.bindings, ...second.bindings };
  return {
    label: `${shader.label} ${vertex} ${fragment ?? 'depth'}`,
    shader,
    vertex,
    fragment,
    bindings,
    resources: resourcesOf(shader, bindings),
    overrides: [...first.overrides, ...second.overrides],
    workgroup: [],
    constants: {},
    state: typeof state === 'function' ? state : () => state,
  };
}
