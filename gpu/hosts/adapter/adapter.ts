import { RepriseError } from '../../../engine/error.ts';
import type { Snapshot } from '../../../engine/snapshot.ts';
import { SnapshotFollower } from '../../../engine/snapshot-reader.ts';
import type { EffectSettings, EffectSettingsInput } from '../neutral/settings.ts';
import type { EffectsRenderer } from '../neutral/types.ts';
import type { Diagnostics, Preparation } from '../types.ts';
import { Attachments } from './attachments.ts';
import type { HostEffects, SceneGraph } from './types.ts';

/** What every engine's adapter does alike. Each adds the drawing, at the right point of its engine's frame. */
export abstract class HostAdapter<Node, Mesh extends Node> implements HostEffects<Node, Mesh> {
  /** What to draw. There is nothing before the first `update`, or after `dispose`. */
  protected snapshot: Snapshot | undefined;
  readonly #attachments: Attachments<Node, Mesh>;
  readonly #follower = new SnapshotFollower();
  #isDisposed = false;

  constructor(
    protected readonly effects: EffectsRenderer,
    graph: SceneGraph<Node, Mesh>,
  ) {
    this.#attachments = new Attachments(graph);
  }

  get settings(): EffectSettings {
    return this.effects.settings;
  }

  get diagnostics(): Diagnostics {
    return this.effects.diagnostics;
  }

  prepare(...items: Preparation[]): Promise<void> {
    return this.effects.prepare(...items);
  }

  update(snapshot: Snapshot): void {
    if (this.#isDisposed) throw new RepriseError('the effects renderer has been disposed');
    this.#attachments.follow(this.#follower.follow(snapshot));
    this.snapshot = snapshot;
  }

  attach(object: Node, entity: number | string): void {
    this.#attachments.attach(object, entity);
  }

  attachShape(mesh: Mesh, entity: number | string): void {
    this.#attachments.attachShape(mesh, entity);
  }

  detach(object: Node): void {
    this.#attachments.detach(object);
  }

  configure(settings: EffectSettingsInput): void {
    this.effects.configure(settings);
  }

  finish(): Promise<void> {
    return this.effects.finish();
  }

  dispose(): void {
    this.#isDisposed = true;
    this.snapshot = undefined;
    this.#attachments.dispose();
    this.effects.dispose();
  }
}
