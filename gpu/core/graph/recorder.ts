import { RepriseError } from '../../../engine/error.ts';
import type { BindGroups, DeviceResource } from '../device/bind-groups.ts';
import type { BuiltPipeline } from '../device/pipeline-cache.ts';
import type { ComputePipeline, Pipeline, RenderPipeline } from '../device/pipelines.ts';
import type { Bound, FrameBindings } from './bindings.ts';
import { GpuCommand } from './commands.ts';
import { Transient, TransientBuffer, TransientLayer, TransientTexture } from './transient.ts';

export type Attachment = TransientTexture | TransientLayer | GPUTextureView;

/** What a render pass draws into. A transient is cleared to zeros by the first pass that draws into it. */
export interface RenderTargets {
  readonly color?: Attachment;
  readonly resolveTarget?: GPUTextureView;
  readonly depth?: Attachment;
}

/** One pipeline with its bindings, and the draws that use them. Make it with `drawCall`. */
export interface DrawCall {
  readonly pipeline: RenderPipeline;
  readonly bindings: object;
  draw(pass: GPURenderPassEncoder): void;
}

/** `draw` is called once the whole frame has been recorded, with the pipeline and its bindings set. */
export function drawCall<Bindings extends object>(
  pipeline: RenderPipeline<Bindings>,
  bindings: NoInfer<Bindings>,
  draw: (pass: GPURenderPassEncoder) => void,
): DrawCall {
  return { pipeline, bindings, draw };
}

/** What a copy reads and writes. With no `writes`, it is taken to write something that outlasts the frame. */
export interface CopyUses {
  readonly reads?: readonly (TransientTexture | TransientBuffer)[];
  readonly writes?: readonly (TransientTexture | TransientBuffer)[];
}

function deviceResourceOf(bound: Bound): DeviceResource {
  if (bound instanceof TransientTexture) return bound.memory.view;
  if (bound instanceof TransientBuffer) return bound.memory;
  return bound instanceof TransientLayer ? bound.view : bound;
}

const transientOf = (bound: Bound): Transient | undefined =>
  bound instanceof Transient ? bound : bound instanceof TransientLayer ? bound.texture : undefined;

/** Notes that a command writes something, and what a texture must be created with for that. */
function noteWrite(command: GpuCommand, bound: Bound, usage: number): void {
  const transient = transientOf(bound);
  if (transient) command.write(transient);
  else command.isLasting = true;
  if (transient instanceof TransientTexture) transient.usage |= usage;
  if (bound instanceof TransientLayer) bound.isWritten = true;
}

const isBlank = (attachment: Attachment | undefined): boolean =>
  (attachment instanceof TransientTexture || attachment instanceof TransientLayer) && !attachment.isWritten;

/** Turns a frame's dispatches, draws and copies into commands. What each reads and writes comes from its shader. */
export class CommandRecorder {
  readonly commands: GpuCommand[] = [];

  constructor(
    private readonly pipelines: ReadonlyMap<Pipeline, BuiltPipeline>,
    private readonly bindings: FrameBindings,
    private readonly groups: BindGroups,
  ) {}

  dispatch(section: string, pipeline: ComputePipeline, size: readonly number[], given: object): void {
    const command = new GpuCommand(pipeline.label);
    const built = this.#built(pipeline);
    const bound = this.#bind(command, pipeline, given);
    const groups = (axis: number): number => Math.ceil((size[axis] ?? 1) / (pipeline.workgroup[axis] ?? 1));
    const [x, y, z] = [groups(0), groups(1), groups(2)];
    command.encode = (encoder) => {
      const pass = encoder.computePass(section, built.pipeline as GPUComputePipeline);
      pass.setBindGroup(0, this.groups.get(pipeline, built, bound.map(deviceResourceOf)));
      pass.dispatchWorkgroups(x, y, z);
    };
    this.commands.push(command);
  }

  render(section: string, { color, resolveTarget, depth }: RenderTargets, calls: readonly DrawCall[]): void {
    const [loadOp, depthLoadOp] = [color, depth].map((attachment) => (isBlank(attachment) ? 'clear' : 'load'));
    if (calls.length === 0 && loadOp === 'load' && depthLoadOp === 'load') return;
    const command = new GpuCommand(section);
    const built = calls.map(({ pipeline }) => this.#built(pipeline));
    const bound = calls.map(({ pipeline, bindings }) => this.#bind(command, pipeline, bindings));
    for (const attachment of [color, depth])
      if (attachment) noteWrite(command, attachment, GPUTextureUsage.RENDER_ATTACHMENT);
    command.encode = (encoder) => {
      const viewOf = (attachment: Attachment): GPUTextureView => deviceResourceOf(attachment) as GPUTextureView;
      const pass = encoder.renderPass(section, {
        colorAttachments: color ? [{ view: viewOf(color), resolveTarget, loadOp, storeOp: 'store' }] : [],
        depthStencilAttachment: depth && {
          view: viewOf(depth),
          depthLoadOp,
          depthClearValue: 0,
          depthStoreOp: 'store',
        },
      });
      for (const [index, { pipeline, draw }] of calls.entries()) {
        if (built[index] !== built[index - 1]) pass.setPipeline(built[index].pipeline as GPURenderPipeline);
        pass.setBindGroup(0, this.groups.get(pipeline, built[index], bound[index].map(deviceResourceOf)));
        draw(pass);
      }
      pass.end();
    };
    this.commands.push(command);
  }

  copy(section: string, { reads = [], writes }: CopyUses, encode: (encoder: GPUCommandEncoder) => void): void {
    const command = new GpuCommand(section);
    for (const transient of reads) command.read(transient);
    for (const transient of writes ?? []) command.write(transient);
    command.isLasting = !writes;
    command.encode = (encoder) => encode(encoder.outsidePass);
    this.commands.push(command);
  }

  #built(pipeline: Pipeline): BuiltPipeline {
    const built = this.pipelines.get(pipeline);
    if (!built) throw new RepriseError(`${pipeline?.label} is used, but no pass lists it among its pipelines`);
    return built;
  }

  #bind(command: GpuCommand, pipeline: Pipeline, given: object): Bound[] {
    const bound = this.bindings.resolve(pipeline, given as Record<string, unknown>);
    for (let index = 0; index < bound.length; index++) {
      const transient = transientOf(bound[index]);
      if (pipeline.resources[index].isWritten) noteWrite(command, bound[index], GPUTextureUsage.STORAGE_BINDING);
      else if (transient) command.read(transient);
    }
    return bound;
  }
}
