import { RepriseError } from '../../../engine/error.ts';
import depthModule from '../depth.wesl';
import type { ComputePipeline, Pipeline, PipelineVariant, RenderPipeline } from '../device/pipelines.ts';
import { readTexture } from '../device/read-back.ts';
import type { BufferRange, TextureShape } from '../device/resources.ts';
import type { ShaderModule, StructLayout } from '../device/shader.ts';
import radianceModule from '../radiance.wesl';
import type { FrameBindings } from './bindings.ts';
import type { Channel } from './channel.ts';
import type { GraphResources, StateClass } from './graph-resources.ts';
import type { FrameInput } from './input.ts';
import type { CommandRecorder, CopyUses, DrawCall, RenderTargets } from './recorder.ts';
import { TransientBuffer, TransientTexture } from './transient.ts';

/** One picture, as it is being recorded. Each pass is given it in turn. */
export class Frame implements FrameInput {
  readonly snapshot: FrameInput['snapshot'];
  readonly reader: FrameInput['reader'];
  readonly view: FrameInput['view'];
  readonly shown: FrameInput['shown'];
  readonly settings: FrameInput['settings'];
  readonly device: GPUDevice;
  /** What the frame holds, and what it had to leave out, for `diagnostics.counts`. */
  readonly counts: Record<string, number> = {};
  /** The name that `diagnostics.passes` gives the time of the next commands under. Each pass starts with its own. */
  section = '';
  /** Whether a pass has added anything to draw. A host's picture is left alone if none has. */
  hasContent = false;
  /** A pass sets this to leave out all that come after it. */
  isComplete = false;
  readonly #resources: GraphResources;
  readonly #bindings: FrameBindings;
  readonly #recorder: CommandRecorder;
  readonly #channels = new Map<Channel<unknown>, unknown>();
  /** The channels that have been read, and those of them that no pass had set by then. */
  readonly #read = new Set<Channel<unknown>>();
  readonly #readUnset = new Set<Channel<unknown>>();

  constructor(
    input: FrameInput,
    readonly variant: PipelineVariant,
    resources: GraphResources,
    bindings: FrameBindings,
    recorder: CommandRecorder,
  ) {
    this.snapshot = input.snapshot;
    this.reader = input.reader;
    this.view = input.view;
    this.shown = input.shown;
    this.settings = input.settings;
    this.device = resources.device;
    this.#resources = resources;
    this.#bindings = bindings;
    this.#recorder = recorder;
  }

  /** The picture so far, which shaders import as `sceneRadiance`. A pass that changes it sets a new texture. */
  get radiance(): TransientTexture<'rgba16float'> {
    return this.#bindings.provided(radianceModule.resources.sceneRadiance) as TransientTexture<'rgba16float'>;
  }

  set radiance(sceneRadiance: TransientTexture<'rgba16float'>) {
    this.provide(radianceModule, { sceneRadiance });
  }

  /** The depth of the picture so far, in metres, which shaders import as `sceneDepth`. */
  get depth(): TransientTexture<'r32float'> {
    return this.#bindings.provided(depthModule.resources.sceneDepth) as TransientTexture<'r32float'>;
  }

  set depth(sceneDepth: TransientTexture<'r32float'>) {
    this.provide(depthModule, { sceneDepth });
  }

  /** A texture for this frame alone, by default of the picture's size. */
  texture<Format extends GPUTextureFormat>(
    label: string,
    format: Format,
    size: readonly number[] = this.view.size,
    dimension: TextureShape['dimension'] = '2d',
  ): TransientTexture<Format> {
    return new TransientTexture(label, { format, size, dimension });
  }

  /** A storage buffer for this frame alone, of at least `bytes`. */
  buffer(label: string, bytes: number): TransientBuffer {
    return new TransientBuffer(label, bytes);
  }

  /** The same, with its first `zeroedBytes` set to zeros. */
  zeroedBuffer(label: string, bytes: number, zeroedBytes = bytes): TransientBuffer {
    const buffer = this.buffer(label, bytes);
    this.copy({ writes: [buffer] }, (encoder) => encoder.clearBuffer(buffer.memory.buffer, 0, zeroedBytes));
    return buffer;
  }

  /** Uploads records for this frame. Values given as a binding are uploaded anyway; this is for using them twice. */
  upload<Values>(layout: StructLayout<Values>, records: readonly NoInfer<Values>[]): BufferRange {
    return this.#resources.uploads.structs(layout, records);
  }

  /** Gives the resources of a shader module to every later shader that imports them, in place of any earlier ones. */
  provide<Bindings>(module: ShaderModule<Bindings>, bindings: NoInfer<Bindings>): void {
    this.#bindings.provide(module, bindings);
  }

  /** Runs a compute pipeline over `size` invocations along X, Y and Z, rounded up to whole workgroups. */
  dispatch<Bindings extends object>(
    pipeline: ComputePipeline<Bindings>,
    size: readonly number[],
    bindings: NoInfer<Bindings>,
  ): void {
    this.#recorder.dispatch(this.section, pipeline, size, bindings);
  }

  /** Draws in one render pass. */
  render(attachments: RenderTargets, calls: readonly DrawCall[]): void {
    this.#recorder.render(this.section, attachments, calls);
  }

  /** `encode` is called once the whole frame has been recorded, when each transient has its `memory`. */
  copy(uses: CopyUses, encode: (encoder: GPUCommandEncoder) => void): void {
    this.#recorder.copy(this.section, uses, encode);
  }

  /** Has a transient written although nothing reads it. The graph leaves out any other work whose result is unused. */
  keep(transient: TransientTexture | TransientBuffer): void {
    this.copy({ reads: [transient] }, () => undefined);
  }

  /** Copies a texture to the CPU. Call the result after the frame has been submitted. */
  readBack(source: TransientTexture | GPUTexture, bytesPerTexel: number): () => Promise<ArrayBuffer> {
    const isTransient = source instanceof TransientTexture;
    let read: () => Promise<ArrayBuffer>;
    this.copy({ reads: isTransient ? [source] : [] }, (encoder) => {
      read = readTexture(this.device, encoder, isTransient ? source.memory.texture : source, bytesPerTexel);
    });
    return () => read();
  }

  /** Builds a render pipeline at once, if it has not been built. This stalls, so it is only for a host's formats. */
  buildNow(pipeline: RenderPipeline): void {
    this.#resources.buildNow(pipeline);
  }

  /** Whether a pipeline that no pass lists is ready for use. */
  isBuilt(pipeline: Pipeline): boolean {
    return this.#resources.pipelines.has(pipeline);
  }

  /** The renderer's one instance of a class, made on first use. It may be a cache, but must not change a picture. */
  state<State extends object>(type: StateClass<State>): State {
    return this.#resources.stateOf(type);
  }

  get<Value>(channel: Channel<Value>): Value {
    if (!this.#channels.has(channel)) {
      this.#channels.set(channel, channel.initial(this));
      this.#readUnset.add(channel);
    }
    this.#read.add(channel);
    return this.#channels.get(channel) as Value;
  }

  set<Value>(channel: Channel<Value>, value: NoInfer<Value>): void {
    if (this.#readUnset.has(channel)) this.#refuseLateWrite(channel);
    this.#channels.set(channel, value);
  }

  /** Adds something to a list of things to draw. */
  add<Item>(list: Channel<readonly Item[]>, item: NoInfer<Item>): void {
    if (this.#read.has(list)) this.#refuseLateWrite(list);
    const items = this.#channels.get(list) as Item[] | undefined;
    if (items) items.push(item);
    else this.#channels.set(list, [item]);
    this.hasContent = true;
  }

  #refuseLateWrite({ name }: Channel<unknown>): never {
    throw new RepriseError(`the pass "${this.section}" writes "${name}", which an earlier pass has already read`);
  }
}
