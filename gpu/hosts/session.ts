import { RepriseError, refuseValue } from '../../engine/error.ts';
import type { Snapshot } from '../../engine/snapshot.ts';
import { SnapshotFollower } from '../../engine/snapshot-reader.ts';
import { describeAdapter } from '../core/device/request.ts';
import type { Feature, Host } from '../core/graph/feature.ts';
import { FrameGraph } from '../core/graph/graph.ts';
import type { SceneInput } from '../core/graph/input.ts';
import { definePass } from '../core/graph/pass.ts';
import { passList } from '../passes.ts';
import type { Settings } from '../settings.ts';
import { noWater, waterDiagnostics } from '../water/diagnostics.ts';
import type { CommonOptions, Diagnostics, Preparation } from './types.ts';

/** What every kind of renderer has: a frame graph on a device, the loading of its features, and its failures. */
export class RenderSession {
  readonly graph: FrameGraph;
  readonly #follower = new SnapshotFollower();
  /** Why nothing more can be drawn. */
  #ending: string | undefined;
  /** The first failure that has happened with no caller to throw to. */
  #failure: unknown;
  #pending: Promise<unknown> = Promise.resolve();
  readonly #requested = new Set<Feature>();

  constructor(
    private readonly host: Host,
    passes: CommonOptions['passes'] = [],
  ) {
    if (!Array.isArray(passes)) throw refuseValue(['passes'], passes, 'a list of what definePass() returned');
    this.graph = new FrameGraph(host, passList, passes.map(definePass));
    // A device outlasts its renderers, so its promise must not keep this one alive.
    watchForLoss(host.device, new WeakRef(this));
  }

  get diagnostics(): Diagnostics {
    const { last, resources } = this.graph;
    // A frame with nothing to draw has no pass, and the timer still has the times of an earlier one.
    const passes = last?.wasSubmitted ? resources.timer.times : {};
    return {
      ...describeAdapter(this.host.device),
      passes,
      gpuTime: Object.values(passes).reduce((sum, time) => sum + time, 0),
      pipelines: resources.pipelineCache.count,
      counts: last?.frame.counts ?? {},
      water: last?.frame.get(waterDiagnostics) ?? noWater,
    };
  }

  /** From now on every call is refused, with this message. */
  end(message: string): void {
    this.#ending ??= message;
  }

  requireLive(): void {
    if (this.#ending) throw new RepriseError(this.#ending);
  }

  /** Throws a failure that has happened since this was last called. */
  reportFailure(): void {
    this.requireLive();
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
  }

  /** Keeps track of work that no caller awaits. `finish` waits for it, and a later call throws its failure. */
  track(work: Promise<unknown>): void {
    const settled = work.catch((error) => {
      this.#failure ??= error;
    });
    this.#pending = this.#pending.then(() => settled);
  }

  /** Resolves when the GPU has done all that it was given, and its times have been read. */
  async finish(): Promise<void> {
    this.requireLive();
    // A lost device may reject this, and the message about the loss is the clearer one.
    const done = this.host.device.queue.onSubmittedWorkDone().catch(() => this.host.device.lost);
    await Promise.all([done, this.graph.resources.timer.reading, this.#pending]);
    this.reportFailure();
  }

  /** The reader stands at this snapshot only until the next call. */
  read(snapshot: Snapshot, settings: Settings): SceneInput & { readonly snapshot: Snapshot } {
    this.requireLive();
    return { snapshot, reader: this.#follower.follow(snapshot), settings: () => settings as never };
  }

  /** Loads what is listed, and all that is always needed. With no list, it loads everything. */
  async prepare(items: readonly Preparation[] | undefined, settings: Settings): Promise<void> {
    const { graph } = this;
    this.requireLive();
    if (items !== undefined && !Array.isArray(items))
      throw refuseValue(['prepare'], items, 'a list of snapshots and names of features');
    const wanted = items?.flatMap((item: Preparation) =>
      typeof item === 'string' ? graph.featureNamed(item) : graph.missing(this.read(item, settings)),
    );
    await graph.load(graph.missing(undefined, wanted ?? graph.features));
  }

  /** Starts to load whatever a scene needs and the renderer lacks. Returns false if there is any such thing. */
  isPreparedFor(input: SceneInput, onLoaded?: () => void): boolean {
    const missing = this.graph.missing(input);
    if (missing.some((feature) => !this.#requested.has(feature))) {
      for (const feature of missing) this.#requested.add(feature);
      // If loading fails, as it can on a bad network, a later frame asks again.
      const loading = this.graph.load(missing).finally(() => this.#requested.clear());
      this.track(loading.then(onLoaded));
    }
    return missing.length === 0;
  }

  dispose(message: string): void {
    this.#ending = message;
    this.graph.resources.dispose();
  }
}

function watchForLoss(device: GPUDevice, session: WeakRef<RenderSession>): void {
  device.lost.then(({ reason, message }) => {
    const cause = reason === 'destroyed' ? 'it was destroyed' : message;
    session
      .deref()
      ?.end(`the GPU device has been lost (${cause}). Dispose of this renderer, and create another on a new device`);
  });
}
