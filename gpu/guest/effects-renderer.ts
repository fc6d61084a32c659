import { RepriseError, refuseValue } from '../../engine/error.ts';
import { field } from '../../engine/fields/field.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Snapshot } from '../../engine/snapshot.ts';
import { readSnapshot } from '../../engine/snapshot-reader.ts';
import type { Shot } from '../common/shot.ts';
import { makeView, type View } from '../common/view.ts';
import { Frame } from '../device/frame.ts';
import { Pipelines } from '../device/pipelines.ts';
import { describeAdapter } from '../device/request.ts';
import { listEffects } from '../effects/effects.ts';
import type { Settings } from '../settings.ts';
import type { Diagnostics } from '../types.ts';
import { checkTextures } from './host-textures.ts';
import { hostView, poseOf } from './host-view.ts';
import { GuestPasses, strongestFirst } from './passes.ts';
import { type EffectSettingsInput, resolveEffectSettings } from './settings.ts';
import type { EffectLight, EffectsRenderer, EffectsRendererOptions, HostFrame } from './types.ts';

const choiceFields = {
  appliedLights: field.integer({ default: 0, min: 0 }),
  writeDepth: field.boolean({ default: false }),
};

class Guest implements EffectsRenderer {
  readonly #pipelines: Pipelines;
  readonly #frame: Frame;
  readonly #passes: GuestPasses;
  #disposed = false;

  constructor(
    private readonly device: GPUDevice,
    public settings: Settings,
  ) {
    this.#pipelines = new Pipelines(device);
    this.#frame = new Frame(device);
    this.#passes = new GuestPasses(this.#pipelines, this.#frame);
  }

  get diagnostics(): Diagnostics {
    const { counts, timer } = this.#frame;
    const { exchange, effects } = this.#passes;
    // A frame with nothing to draw has no pass, and leaves the times of an earlier one.
    const passes = Object.keys(counts).length > 0 ? timer.times : {};
    return {
      ...describeAdapter(this.device),
      water: effects.water.diagnostics,
      pipelines: this.#pipelines.count + exchange.rasterCount,
      gpuTime: Object.values(passes).reduce((sum, time) => sum + time, 0),
      passes,
      counts,
    };
  }

  async start(): Promise<void> {
    await this.#pipelines.ready();
    this.#passes.start();
  }

  lights(snapshot: Snapshot, viewMatrix: ArrayLike<number>): EffectLight[] {
    const { position } = poseOf(viewMatrix);
    const { lights } = listEffects(this.#shot(snapshot, makeView({ position }, 1, 1)));
    return strongestFirst(lights, [0, 0, 0]).map((light) => ({
      ...light,
      position: vec3.add(light.position, position),
    }));
  }

  render(snapshot: Snapshot, host: HostFrame): void {
    const viewport = checkTextures(host);
    parseFields(choiceFields, { appliedLights: host.appliedLights, writeDepth: host.writeDepth }, []);
    if (viewport.width === 0 || viewport.height === 0) return;
    const { view, placement } = hostView(host, viewport, this.device.limits.maxTextureDimension2D);
    const shot = this.#shot(snapshot, view);
    this.#frame.counts = {};
    try {
      this.#passes.draw(shot, host, placement);
    } finally {
      // Caches count on what was recorded having run.
      this.#frame.submit();
    }
  }

  async finish(): Promise<void> {
    await Promise.all([this.device.queue.onSubmittedWorkDone(), this.#frame.timer.reading]);
  }

  configure(settings: EffectSettingsInput): void {
    this.settings = resolveEffectSettings(settings, this.settings);
  }

  dispose(): void {
    this.#disposed = true;
    this.#passes.dispose();
    this.#frame.dispose();
  }

  #shot(snapshot: Snapshot, view: View): Shot {
    if (this.#disposed) throw new RepriseError('the effects renderer has been disposed');
    return { snapshot, reader: readSnapshot(snapshot), view, settings: this.settings };
  }
}

/** Draws explosions, fire, gunfire and water into another renderer's frames. Resolves with their pipelines built. */
export async function createEffectsRenderer(options: EffectsRendererOptions): Promise<EffectsRenderer> {
  const { device, ...settings } = options ?? {};
  if (typeof device?.createTexture !== 'function') throw refuseValue(['device'], device, "the host's GPUDevice");
  const guest = new Guest(device, resolveEffectSettings(settings));
  try {
    await guest.start();
  } catch (error) {
    guest.dispose();
    throw error;
  }
  return guest;
}
