import { BindGroups } from '../device/bind-groups.ts';
import { type BuiltPipeline, defaultVariant, PipelineCache } from '../device/pipeline-cache.ts';
import type { Pipeline, RenderPipeline } from '../device/pipelines.ts';
import { PassTimer } from '../device/timer.ts';
import { Uploads } from '../device/uploads.ts';
import { FrameEncoder, type GpuCommand, scheduleCommands } from './commands.ts';
import { StandingResources } from './standing.ts';
import { TransientPool } from './transient.ts';

/** What a feature keeps from frame to frame. */
export interface FeatureState {
  /** This is called after each frame has been submitted. */
  endFrame?(): void;
  dispose?(): void;
}

export type StateClass<State extends object> = new (device: GPUDevice) => State;

/** All that a frame graph keeps on its device from frame to frame. */
export class GraphResources {
  readonly uploads: Uploads;
  readonly pool: TransientPool;
  readonly groups: BindGroups;
  readonly timer: PassTimer;
  readonly standing: StandingResources;
  readonly pipelineCache: PipelineCache;
  /** The pipelines that passes may use. */
  readonly pipelines = new Map<Pipeline, BuiltPipeline>();
  readonly #states = new Map<StateClass<object>, FeatureState>();

  constructor(readonly device: GPUDevice) {
    this.uploads = new Uploads(device);
    this.pool = new TransientPool(device);
    this.groups = new BindGroups(device);
    this.timer = new PassTimer(device);
    this.standing = new StandingResources(device);
    this.pipelineCache = new PipelineCache(device);
  }

  stateOf<State extends object>(type: StateClass<State>): State {
    if (!this.#states.has(type)) this.#states.set(type, new type(this.device));
    return this.#states.get(type) as State;
  }

  buildNow(pipeline: RenderPipeline): void {
    if (!this.pipelines.has(pipeline))
      this.pipelines.set(pipeline, this.pipelineCache.buildNow(pipeline, defaultVariant));
  }

  /** Gives memory to the commands whose results are used, and submits them. Returns false if there were none. */
  submit(recorded: readonly GpuCommand[]): boolean {
    const { commands, transients } = scheduleCommands(recorded);
    if (commands.length === 0) {
      this.uploads.discard();
      return false;
    }
    this.pool.allocate(transients);
    this.uploads.flush();
    this.timer.begin();
    const encoder = new FrameEncoder(this.device.createCommandEncoder({ label: 'frame' }), this.timer);
    for (const command of commands) command.encode(encoder);
    const readTimes = this.timer.resolve(encoder.outsidePass);
    this.device.queue.submit([encoder.outsidePass.finish()]);
    readTimes();
    this.pool.endFrame();
    this.groups.endFrame();
    for (const state of this.#states.values()) state.endFrame?.();
    return true;
  }

  dispose(): void {
    for (const part of [this.uploads, this.timer, this.standing, ...this.#states.values()]) part.dispose?.();
    this.pool.clear();
  }
}
