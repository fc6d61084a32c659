import { unknownName } from '../../../engine/error.ts';
import { defaultVariant } from '../device/pipeline-cache.ts';
import type { PipelineVariant } from '../device/pipelines.ts';
import viewModule from '../view.wesl';
import { FrameBindings } from './bindings.ts';
import type { Extension, Feature, Host, Step } from './feature.ts';
import { Frame } from './frame.ts';
import { GraphResources } from './graph-resources.ts';
import type { FrameInput, SceneInput } from './input.ts';
import type { Pass } from './pass.ts';
import { CommandRecorder } from './recorder.ts';

type LoadedFeatures = ReadonlyMap<Feature, Readonly<Record<string, Pass>>>;

/** What a host does round the passes of a frame. */
export interface FrameHooks<Result> {
  /** Sets the channels that the host fills. */
  before?(frame: Frame): void;
  /** Takes what the host wants of the frame, while more can still be recorded. */
  after?(frame: Frame): Result;
  /** Stops once the effects have been listed, before any work on the GPU. */
  readonly onlyLists?: boolean;
}

const isExtension = (feature: Feature): feature is Extension => 'extends' in feature;

const flatten = (steps: readonly Step[]): Step[] => steps.flatMap((one) => ('steps' in one ? flatten(one.steps) : one));

/** Loads the features in a list of passes, and draws frames by running that list from top to bottom. */
export class FrameGraph {
  /** The features that this host can have. */
  readonly features: readonly Feature[];
  readonly resources: GraphResources;
  /** The last frame that was drawn, and whether it had any work for the GPU. */
  last: { readonly frame: Frame; readonly wasSubmitted: boolean } | undefined;
  #loaded: LoadedFeatures = new Map();
  #variant = defaultVariant;
  #loading: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly host: Host,
    private readonly steps: readonly Step[],
    private readonly ownPasses: readonly Pass[],
  ) {
    const listed = new Set(flatten(steps).flatMap((one) => ('feature' in one ? one.feature : [])));
    this.features = [...listed].filter((feature) => feature.runsOn?.(host) ?? true);
    this.resources = new GraphResources(host.device);
  }

  featureNamed(name: string): Feature {
    const feature = this.features.find((other) => other.name === name);
    const names = this.features.flatMap((other) => (other.isUsed ? other.name : []));
    if (!feature) throw unknownName('feature', name, names, ['prepare']);
    return feature;
  }

  /** The features that are not loaded yet, and that are `wanted`, always needed, or used by `input`. */
  missing(input?: SceneInput, wanted: readonly Feature[] = []): Feature[] {
    const isNeeded = (feature: Feature): boolean =>
      wanted.includes(feature) || !feature.isUsed || (input !== undefined && feature.isUsed(input));
    const extensions = input ? this.features.flatMap((feature) => feature.extensionFor?.(input) ?? []) : [];
    return [
      ...this.features.filter((feature) => !this.#loaded.has(feature) && isNeeded(feature)),
      ...[...wanted.filter(isExtension), ...extensions].filter((extension) => !this.#loaded.has(extension)),
    ];
  }

  /** Loads features with those that they need, and builds their pipelines. Frames meanwhile go on without them. */
  load(features: readonly Feature[]): Promise<void> {
    const loading = this.#loading.then(() => this.#load(features));
    this.#loading = loading.catch(() => undefined);
    return loading;
  }

  /** Records a frame and submits it. */
  run<Result>(input: FrameInput, { before, after, onlyLists }: FrameHooks<Result>): Result {
    const { resources } = this;
    const bindings = new FrameBindings(resources.uploads, resources.standing);
    const recorder = new CommandRecorder(resources.pipelines, bindings, resources.groups);
    const frame = new Frame(input, this.#variant, resources, bindings, recorder);
    try {
      before?.(frame);
      frame.provide(viewModule, { view: input.view });
      const ownPasses = onlyLists ? [] : this.ownPasses.filter((pass) => pass.when?.(frame) ?? true);
      frame.hasContent = ownPasses.length > 0;
      const runPass = (pass: Pass): void => {
        frame.section = pass.name;
        pass.run(frame);
      };
      const runSteps = (steps: readonly Step[]): void => {
        for (const one of steps) {
          if (frame.isComplete) return;
          if ('feature' in one) {
            const pass = this.#loaded.get(one.feature)?.[one.exported];
            if (pass && (pass.when?.(frame) ?? true)) runPass(pass);
          } else if ('steps' in one) {
            for (let turn = frame.get(one.times); turn > 0; turn--) bindings.scoped(() => runSteps(one.steps));
          } else if (onlyLists) frame.isComplete = true;
          else for (const pass of ownPasses) if ((pass.after ?? 'effects') === one.stage) runPass(pass);
        }
      };
      runSteps(this.steps);
      return after?.(frame) as Result;
    } finally {
      // What was recorded is submitted even if a pass has failed, since caches count on their commands having run.
      const wasSubmitted = resources.submit(recorder.commands);
      if (!onlyLists) this.last = { frame, wasSubmitted };
    }
  }

  async #load(features: readonly Feature[]): Promise<void> {
    const wanted = new Set([...this.#loaded.keys(), ...features]);
    for (const { needs = [] } of wanted) for (const needed of needs) wanted.add(needed);
    const extensions = [...new Map([...wanted].filter(isExtension).map((one) => [one.extends, one])).values()];
    const all = [...this.features.filter((feature) => wanted.has(feature)), ...extensions];
    if (all.every((feature) => this.#loaded.has(feature))) return;
    const modules = await Promise.all(all.map((feature) => feature.load(this.host)));
    const loaded: LoadedFeatures = new Map(all.map((feature, at) => [feature, modules[at] as Record<string, Pass>]));
    const changes = all.map((feature) => feature.variant);
    const variant: PipelineVariant = Object.assign({ ...defaultVariant }, ...changes, {
      canvasFormat: this.host.canvasFormat ?? defaultVariant.canvasFormat,
      overrides: Object.assign({}, ...changes.map((change) => change?.overrides)),
    });
    const passes = flatten(this.steps).flatMap(
      (one) => ('feature' in one && loaded.get(one.feature)?.[one.exported]) || [],
    );
    const extended = modules.slice(all.length - extensions.length) as Pick<Pass, 'pipelines'>[];
    const pipelines = [...passes, ...this.ownPasses, ...extended].flatMap((pass) => pass.pipelines ?? []);
    // Nothing changes until every pipeline is built, so no frame sees a feature that is half loaded.
    for (const [pipeline, built] of await this.resources.pipelineCache.build(pipelines, variant))
      this.resources.pipelines.set(pipeline, built);
    this.#loaded = loaded;
    this.#variant = variant;
  }
}
