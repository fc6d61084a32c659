import { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { relative } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import type { TargetShape } from '../device/scratch.ts';
import { Effects, listEffects } from '../effects/effects.ts';
import { type PointLight, sceneDecals, sceneLights, uploadLocal } from '../lighting/local.ts';
import shadeShader from '../lighting/shade.wesl';
import { Noise } from '../noise/noise.ts';
import { drawShadowMap } from '../shadows/shadow-map.ts';
import waterShader from '../water/offscreen.wesl';
import { Exchange } from './exchange.ts';
import { HostDaylight } from './host-light.ts';
import { type Placement, poseOf } from './host-view.ts';
import relightShader from './relight.wesl';
import type { HostFrame } from './types.ts';

/** By the light that each would bring to an eye, which is given in the same frame. */
export function strongestFirst(lights: readonly PointLight[], eye: vec3.Vec3): PointLight[] {
  const strength = ({ intensity, position, radius }: PointLight): number =>
    Math.max(...intensity) / (vec3.distance(position, eye) ** 2 + radius * radius);
  return lights.filter((light) => light.range > 0).sort((a, b) => strength(b) - strength(a));
}

/** Every pass from another renderer's picture to the same picture with effects in it, in order. */
export class GuestPasses {
  readonly effects: Effects;
  readonly exchange: Exchange;
  readonly #noise: Noise;
  readonly #daylight: HostDaylight;
  readonly #relight: Kernel;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.effects = new Effects(pipelines, frame);
    this.exchange = new Exchange(pipelines, frame);
    this.#noise = new Noise(pipelines);
    this.#daylight = new HostDaylight(pipelines, frame);
    this.#relight = pipelines.kernel(relightShader);
  }

  /** Once, when the pipelines are built. */
  start(): void {
    this.#noise.fill(this.frame);
    this.frame.submit();
  }

  draw(shot: Shot, host: HostFrame, placement: Placement): void {
    const { frame, effects, exchange } = this;
    const { size } = shot.view;
    const prepareDaylight = this.#daylight.read(shot, host.light);
    exchange.rastersFor(host, placement);
    const list = listEffects(shot);
    const decals = [...sceneDecals(shot), ...list.decals];
    const waterscape = effects.water.prepare(shot, true);
    const isEmpty = [list.clouds, list.balls, list.emitters, list.lights, decals].every(({ length }) => length === 0);
    if (isEmpty && !waterscape.inView) return;

    const noise = this.#noise.bindings;
    const { sunDirection, bindings: daylight } = prepareDaylight(noise, waterscape.inView);
    // An orthographic view has been moved from where the host's camera is.
    const lights = strongestFirst(list.lights, relative(shot.view, poseOf(host.viewMatrix).position));
    const applied = lights.slice(0, host.appliedLights ?? 0);
    const lighting = {
      view: frame.uploads.struct(shadeShader.structs.View, shot.view),
      ...exchange.place(placement),
      ...noise,
      ...daylight,
      ...this.#noProbes(),
      ...drawShadowMap(frame, shot, sunDirection, list.balls, (pass, cascade) =>
        effects.drawCasters(pass, shot, list, cascade, noise),
      ),
    };
    const onSurfaces = uploadLocal(frame, shot, lights.slice(applied.length), decals);
    const onEffects = { ...lighting, ...uploadLocal(frame, shot, [...sceneLights(shot), ...list.lights], decals) };
    const volumes = effects.prepare(shot, list, sunDirection, onEffects);

    const taken = exchange.take(host, size, lighting);
    const surfaces = { ...lighting, ...taken, sceneDepth: taken.hostMetres };
    const soaking = effects.water.soak(shot, waterscape, surfaces);
    const radianceOut = frame.scratch.target('host relit', { format: 'rgba16float', size }).view;
    frame.dispatch('relighting', this.#relight, size, surfaces, onSurfaces, volumes.bindings, soaking, {
      appliedLights: frame.uploads.structs(relightShader.structs.PointLight, applied),
      radianceOut,
    });

    const noLayer = this.#empty('rgba16float', '2d-array');
    const layers = { count: 0, radiance: noLayer, depth: noLayer };
    const picture = { radiance: radianceOut, depth: taken.hostMetres, layers };
    const { radiance, sight } = effects.draw(shot, list, volumes, waterscape, picture, onEffects);
    exchange.give(host, placement, size, { ...lighting, ...sight, ...taken, finished: radiance });
  }

  dispose(): void {
    for (const part of [this.#noise, this.#daylight, this.effects]) part.dispose();
  }

  /** The bindings of lookup.wesl for a scene with no probe grid, where ambient light is the sky's. */
  #noProbes(): Bindings {
    return {
      probeGrid: this.frame.uploads.struct(waterShader.structs.ProbeGrid, {}),
      probeAtlas: this.#empty('rgba16float', '2d'),
      solidTable: this.#empty('rgba16float', '2d'),
      meshAtlas: this.#empty('rgba16float', '3d'),
      worldField: this.#empty('r32uint', '3d'),
    };
  }

  #empty(format: GPUTextureFormat, dimension: TargetShape['dimension']): GPUTextureView {
    return this.frame.scratch.target(`empty ${format} ${dimension}`, { format, dimension, size: [1, 1, 1] }).view;
  }
}
