import { refuseValue } from '../../../engine/error.ts';
import { field } from '../../../engine/fields/field.ts';
import { parseFields } from '../../../engine/fields/parse.ts';
import { vec3 } from '../../../engine/math/index.ts';
import type { Snapshot } from '../../../engine/snapshot.ts';
import { everythingShown, type FrameInput } from '../../core/graph/input.ts';
import { makeView, relative, type View } from '../../core/view.ts';
import { heldDepth, hostPicture } from '../../exchange/feature.ts';
import { effectLights, strongestFirst } from '../../lights/lists.ts';
import type { Settings } from '../../settings.ts';
import { skyDescription } from '../../sky/description.ts';
import { RenderSession } from '../session.ts';
import type { Diagnostics, Preparation } from '../types.ts';
import { describeHostLight } from './host-light.ts';
import { readHostShadow } from './host-shadow.ts';
import { checkTextures } from './host-textures.ts';
import { hostView, poseOf } from './host-view.ts';
import { type EffectSettingsInput, resolveEffectSettings } from './settings.ts';
import { SurroundingsReader } from './surroundings.ts';
import type { EffectLight, EffectsRenderer, EffectsRendererOptions, HostFrame } from './types.ts';

const choiceFields = {
  appliedLights: field.integer({ default: 0, min: 0 }),
  writeDepth: field.boolean({ default: false }),
};

/** Draws effects and water into the frames of any renderer that uses WebGPU. */
class NeutralRenderer implements EffectsRenderer {
  readonly #longestSide: number;
  readonly #surroundings: SurroundingsReader;
  #writeHeldDepth: (() => void) | undefined;

  constructor(
    device: GPUDevice,
    private readonly session: RenderSession,
    public settings: Settings,
  ) {
    this.#longestSide = device.limits.maxTextureDimension2D;
    this.#surroundings = new SurroundingsReader(this.#longestSide);
  }

  get diagnostics(): Diagnostics {
    return this.session.diagnostics;
  }

  prepare(...items: Preparation[]): Promise<void> {
    return this.session.prepare(items.length > 0 ? items : undefined, this.settings);
  }

  lights(snapshot: Snapshot, viewMatrix: ArrayLike<number>): EffectLight[] {
    const { position } = poseOf(viewMatrix);
    const input = this.#input(snapshot, makeView({ position }, 1, 1));
    const lights = this.session.graph.run(input, { onlyLists: true, after: (frame) => frame.get(effectLights) });
    return strongestFirst(lights, [0, 0, 0]).map((light) => ({
      ...light,
      position: vec3.add(light.position, position),
    }));
  }

  render(snapshot: Snapshot, host: HostFrame): void {
    this.session.reportFailure();
    this.#writeHeldDepth = undefined;
    const viewport = checkTextures(host);
    const choices = parseFields(choiceFields, { appliedLights: host.appliedLights, writeDepth: host.writeDepth }, []);
    if (viewport.width === 0 || viewport.height === 0) return;
    const { view, placement } = hostView(host, viewport, this.#longestSide);
    const { color, depth, resolveTarget, light, veil } = host;
    const sunShadow = readHostShadow(host, view.position);
    const sky = light === undefined ? undefined : describeHostLight(light, this.#surroundings);
    const eye = relative(view, poseOf(host.viewMatrix).position);
    const input = this.#input(snapshot, view);
    // The host's frame cannot be held, so it goes without a feature until that has loaded.
    this.session.isPreparedFor(input);
    this.#writeHeldDepth = this.session.graph.run(input, {
      before(frame) {
        frame.set(hostPicture, { color, depth, resolveTarget, placement, eye, veil, sunShadow, ...choices });
        if (sky) frame.set(skyDescription, sky);
      },
      after: (frame) => frame.get(heldDepth),
    });
  }

  finishDepth(): void {
    this.session.requireLive();
    this.#writeHeldDepth?.();
    this.#writeHeldDepth = undefined;
  }

  finish(): Promise<void> {
    return this.session.finish();
  }

  configure(settings: EffectSettingsInput): void {
    this.settings = resolveEffectSettings(settings, this.settings);
  }

  dispose(): void {
    this.session.dispose('the effects renderer has been disposed');
  }

  #input(snapshot: Snapshot, view: View): FrameInput {
    return { ...this.session.read(snapshot, this.settings), view, shown: everythingShown };
  }
}

/**
 * Draws explosions, fire, gunfire and water into another renderer's frames. Unless `prepare` is given, it resolves
 * with all their pipelines built.
 */
export async function createEffectsRenderer(options: EffectsRendererOptions): Promise<EffectsRenderer> {
  const { device, prepare, passes, ...given } = options ?? {};
  if (typeof device?.createTexture !== 'function') throw refuseValue(['device'], device, "the host's GPUDevice");
  const settings = resolveEffectSettings(given);
  const session = new RenderSession({ kind: 'external', device }, passes);
  const renderer = new NeutralRenderer(device, session, settings);
  try {
    await session.prepare(prepare, settings);
  } catch (error) {
    renderer.dispose();
    throw error;
  }
  return renderer;
}
