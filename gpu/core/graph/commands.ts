import { RepriseError } from '../../../engine/error.ts';
import type { PassTimer } from '../device/timer.ts';
import type { Transient } from './transient.ts';

/** A command encoder that keeps one compute pass open for as long as dispatches follow each other. */
export class FrameEncoder {
  #computePass: GPUComputePassEncoder | undefined;
  #section = '';
  #pipeline: GPUComputePipeline | undefined;

  constructor(
    private readonly encoder: GPUCommandEncoder,
    private readonly timer: PassTimer,
  ) {}

  /** The encoder itself, for copies and clears. Asking for it ends the open pass. */
  get outsidePass(): GPUCommandEncoder {
    this.#computePass?.end();
    this.#computePass = undefined;
    return this.encoder;
  }

  computePass(section: string, pipeline: GPUComputePipeline): GPUComputePassEncoder {
    if (!this.#computePass || section !== this.#section) {
      const timestampWrites = this.timer.writesFor(section);
      this.#computePass = this.outsidePass.beginComputePass({ label: section, timestampWrites });
      this.#section = section;
      this.#pipeline = undefined;
    }
    if (pipeline !== this.#pipeline) this.#computePass.setPipeline(pipeline);
    this.#pipeline = pipeline;
    return this.#computePass;
  }

  renderPass(section: string, attachments: GPURenderPassDescriptor): GPURenderPassEncoder {
    const timestampWrites = this.timer.writesFor(section);
    return this.outsidePass.beginRenderPass({ label: section, timestampWrites, ...attachments });
  }
}

/** A dispatch, a render pass or a copy. It is encoded once the whole frame is known, and its transients have memory. */
export class GpuCommand {
  readonly reads: Transient[] = [];
  readonly writes: Transient[] = [];
  /** Whether it writes something that outlasts the frame. */
  isLasting = false;
  encode: (encoder: FrameEncoder) => void = () => undefined;

  constructor(private readonly label: string) {}

  read(transient: Transient): void {
    if (!transient.isWritten)
      throw new RepriseError(`${this.label} reads "${transient.label}", which nothing has written in this frame`);
    this.reads.push(transient);
  }

  write(transient: Transient): void {
    transient.isWritten = true;
    this.writes.push(transient);
  }
}

/**
 * Leaves out each command whose results nothing uses. Returns the rest, and their transients in order of first use,
 * with the span of each one's uses set.
 */
export function scheduleCommands(recorded: readonly GpuCommand[]): { commands: GpuCommand[]; transients: Transient[] } {
  const commands: GpuCommand[] = [];
  const transients: Transient[] = [];
  for (let index = recorded.length - 1; index >= 0; index--) {
    const command = recorded[index];
    if (!command.isLasting && !command.writes.some(({ lastUse }) => lastUse >= 0)) continue;
    commands.push(command);
    for (const used of [command.reads, command.writes]) {
      for (const transient of used) {
        if (transient.lastUse < 0) {
          transient.lastUse = index;
          transients.push(transient);
        }
        transient.firstUse = index;
      }
    }
  }
  return { commands: commands.reverse(), transients: transients.sort((a, b) => a.firstUse - b.firstUse) };
}
