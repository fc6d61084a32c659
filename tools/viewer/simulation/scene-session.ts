import { describeEffect, type Entity, loadAsset, type Model, type Vec3, type World } from 'reprise';
import type { Draft, DraftFiles, EffectReport, Progress, Requests } from '../protocol.ts';
import { baseOf } from './actions.ts';
import { compileEffect } from './effect-swap.ts';
import type { SceneDocument } from './scene-document.ts';
import { urlOf } from './scene-files.ts';
import { SceneSaver } from './scene-saving.ts';
import { type KeepGoing, Session } from './session.ts';

/**
 * Milliseconds that the page waits for another edit before the world catches up, whose first tick cannot be cut short
 * and would hold that edit up. Swapped effects are all but exact, and a preview stays until its drag ends.
 */
const catchUpDelays = { swap: 2000, edit: 150, preview: Infinity };

/** An open scene, of which the page sends drafts. */
export class SceneSession extends Session<SceneDocument> {
  readonly saver = new SceneSaver(this.document);
  #hasPreview = false;

  override async simulate(...parameters: Parameters<Session['simulate']>): Promise<string | undefined> {
    try {
      if (await this.document.prepare()) await this.followDocument();
    } catch (error) {
      return (error as Error).message;
    }
    return super.simulate(...parameters);
  }

  override async reach(goal: number, shown: number, keepGoing: KeepGoing): Promise<Progress> {
    const progress = await super.reach(goal, shown, keepGoing);
    if (progress.snapshot) this.document.dropStandIn();
    return progress;
  }

  override prepare(): boolean {
    return this.document.standIn !== undefined || super.prepare();
  }

  async revise(tick: number, draft: Draft, timeSlice: () => KeepGoing): Promise<Progress> {
    const { from, keepsPicture, swapped } = await this.document.revise(draft, tick);
    const delay = swapped?.isComplete ? catchUpDelays.swap : this.#hasPreview ? catchUpDelays.edit : 0;
    this.#hasPreview = false;
    await this.followDocument();
    const progress = keepsPicture
      ? { ...this.progress([], swapped?.world), catchUpDelay: delay }
      : await this.reach(Math.min(tick, this.document.end), -Infinity, timeSlice());
    return this.withBranch(from, progress);
  }

  preview(...[tick, sets]: Parameters<Requests['preview']>): Progress {
    const world = this.document.previewAt(tick);
    for (const [id, changes] of sets) if (world.has(id)) world.set(id, changes as Entity);
    this.#hasPreview = true;
    return { ...this.progress([], world), catchUpDelay: catchUpDelays.preview };
  }

  /** The world as the page shows it at a tick. */
  async shownAt(tick: number): Promise<World> {
    if (this.document.standIn) return this.document.previewAt(tick);
    await this.simulate(tick);
    return this.document.world;
  }

  async measureBase(src: string, files: DraftFiles): Promise<Vec3> {
    const { file, loader } = this.document;
    return baseOf((await loadAsset(src, { base: file.files.base, read: loader.reader(files) })) as Model);
  }

  /** A file as the scene was opened with it; empty if it has been added since. */
  readText(src: string): string {
    const { files } = this.document.file;
    return new TextDecoder('utf-8', { ignoreBOM: true }).decode(files.kept(urlOf(src, files.base).href));
  }

  async describeEffect(src: string): Promise<EffectReport> {
    const { document } = this;
    const effect = document.effect(src) ?? (await compileEffect(src, document.file.files.base, document.read));
    const { lifespan, layers } = describeEffect(effect);
    const summaryOf = (path: readonly unknown[]) => layers.find((one) => `${one.path}` === `${path}`);
    return {
      lifespan,
      layers: effect.layers.map(({ fixed, path }) => {
        const { particles = 0, cost = 0 } = summaryOf(path) ?? {};
        return { layer: fixed, particles, cost };
      }),
    };
  }
}
