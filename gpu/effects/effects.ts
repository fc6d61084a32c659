import { type Explosion, explosion } from '../../components/explosion/explosion.ts';
import type { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import { Particles } from '../particles/particles.ts';
import type { Cascade } from '../shadows/cascades.ts';
import { Smoke, type Volumes } from '../smoke/smoke.ts';
import { type Ball, ballsOf } from '../stylized/ball.ts';
import { Stylized } from '../stylized/stylized.ts';
import { Water, type Waterscape } from '../water/water.ts';
import compositeShader from './composite.wesl';
import { addExplosion, addScorch } from './explosions.ts';
import { addFires } from './fires.ts';
import { addGunfire } from './gunfire.ts';
import { type Moment, momentsOf } from './moment.ts';
import { addWaterBurst } from './splashes.ts';
import { glowingBall, type Traces } from './traces.ts';

/** The effects of one picture. A host adds `lights` and `decals` to its own, and lets `balls` cast shadows. */
export interface EffectList extends Traces {
  readonly clouds: readonly Moment<Explosion>[];
  readonly balls: readonly Ball[];
}

/** What a host has drawn, in linear radiance, with depths in metres along the view axis. */
export interface HostPicture {
  readonly radiance: GPUTextureView;
  readonly depth: GPUTextureView;
  /** Transparent surfaces, as two texture arrays: nearest first, and radiance multiplied by opacity. */
  readonly layers: { readonly count: number; readonly radiance: GPUTextureView; readonly depth: GPUTextureView };
}

export function listEffects(shot: Shot): EffectList {
  const traces: Traces = { emitters: [], lights: [], decals: [], plumes: [] };
  const clouds: Moment<Explosion>[] = [];
  const balls: Ball[] = [];
  for (const moment of momentsOf(shot, explosion)) {
    addScorch(shot, moment, traces);
    if (moment.fields.style === 'volumetric') {
      clouds.push(moment);
      (moment.fields.burst === 'water' ? addWaterBurst : addExplosion)(shot, moment, traces);
      continue;
    }
    for (const ball of ballsOf(shot, moment)) {
      balls.push(ball);
      if (ball.burning) traces.lights.push(glowingBall(ball.center, ball.size, ball.glow, 6));
    }
  }
  addGunfire(shot, traces);
  addFires(shot, traces);
  return { ...traces, lights: shot.settings.flashLight ? traces.lights : [], clouds, balls };
}

/**
 * Draws effects into a picture that a host has made. The host's `lighting` is bindings for the view, daylight,
 * the shadow map, point lights and the noise; the guest knows nothing else of it.
 */
export class Effects {
  readonly water: Water;
  readonly #smoke: Smoke;
  readonly #particles: Particles;
  readonly #stylized: Stylized;
  /** Without water, and with it. */
  readonly #composite: Kernel[];

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.water = new Water(pipelines, frame);
    this.#smoke = new Smoke(pipelines, frame);
    this.#particles = new Particles(pipelines, frame);
    this.#stylized = new Stylized(pipelines, frame);
    this.#composite = [0, 1].map((hasWater) => pipelines.kernel(compositeShader, 'main', { hasWater }));
  }

  drawCasters(pass: GPURenderPassEncoder, shot: Shot, { balls }: EffectList, cascade: Cascade, noise: Bindings): void {
    this.#stylized.drawCasters(pass, shot, balls, cascade, noise);
  }

  /** Comes before the host lights its surfaces, which look up the smoke's shadow in the result. */
  prepare(
    shot: Shot,
    { clouds, plumes, emitters }: EffectList,
    sunDirection: vec3.Vec3 | undefined,
    lighting: Bindings,
  ): Volumes {
    // A picture that leaves particles out has none of their shade.
    return this.#smoke.prepare(shot, clouds, emitters.length ? plumes : [], sunDirection, lighting);
  }

  /** The picture with effects in it, and the bindings that say where smoke is seen. */
  draw(
    shot: Shot,
    list: EffectList,
    volumes: Volumes,
    waterscape: Waterscape,
    host: HostPicture,
    hostLighting: Bindings,
  ): { radiance: GPUTextureView; sight: Bindings } {
    const { frame } = this;
    const lighting = { ...hostLighting, ...volumes.bindings };
    const opaque = this.#stylized.draw(
      shot,
      list.balls,
      { sceneRadiance: host.radiance, sceneDepth: host.depth },
      lighting,
    );
    const wet = this.water.draw(shot, waterscape, opaque, lighting);
    const smoke = this.#smoke.march(shot, volumes, { ...lighting, sceneDepth: wet.sightDepth });
    const sprites = this.#particles.lay(shot, list.emitters, waterscape.overhead, lighting);
    const sight = { ...opaque, ...wet, ...smoke };
    if (!volumes.inView && sprites.count === 0 && host.layers.count === 0)
      return { radiance: wet.sceneRadiance, sight };
    const { size } = shot.view;
    const radianceOut = frame.scratch.target('composite', { format: 'rgba16float', size }).view;
    const layers = {
      layers: frame.uploads.struct(compositeShader.structs.Layers, host.layers),
      layerRadiance: host.layers.radiance,
      layerDepth: host.layers.depth,
    };
    frame.dispatch(
      'composite',
      this.#composite[Number(waterscape.inView)],
      size,
      lighting,
      sight,
      sprites.bindings,
      layers,
      { radianceOut },
    );
    return { radiance: radianceOut, sight };
  }

  dispose(): void {
    this.water.dispose();
    this.#stylized.dispose();
  }
}
