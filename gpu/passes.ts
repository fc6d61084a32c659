import { vec3 } from '../engine/math/index.ts';
import { Bounce } from './bounce/bounce.ts';
import type { Shot } from './common/shot.ts';
import type { Bindings, Frame } from './device/frame.ts';
import type { Pipelines } from './device/pipelines.ts';
import { type EffectList, Effects, type HostPicture, listEffects } from './effects/effects.ts';
import { sceneDecals, sceneLights, uploadLocal } from './lighting/local.ts';
import { Shading } from './lighting/shade.ts';
import shadeShader from './lighting/shade.wesl';
import { Noise } from './noise/noise.ts';
import { makeShadowMap } from './shadows/shadow-map.ts';
import { SkyLight } from './sky/sky.ts';
import { GeometryPasses } from './stage/geometry.ts';
import { type Scenery, SceneryStore } from './stage/scenery.ts';
import type { Solid } from './stage/solids.ts';

export interface Seeing {
  /** Glass is blended in a picture, stops the ray in a sensor view, or is left out. */
  readonly glass: 'blended' | 'solid' | 'hidden';
  readonly smoke: boolean;
  readonly water: boolean;
}

/** An endless plane can shade only what is on its far side from the sun, and that is seen only from that side. */
function casts({ castsShadow, kind, matrix, center }: Solid, sunDirection: vec3.Vec3): boolean {
  if (kind !== 'plane' || !castsShadow) return castsShadow;
  const normal: vec3.Vec3 = [matrix[4], matrix[5], matrix[6]];
  return vec3.dot(normal, sunDirection) * vec3.dot(normal, center) > 0;
}

/** Every pass from a shot to its radiance, in order. The stage is the host, and the effects are its guest. */
export class Passes {
  readonly #noise: Noise;
  readonly #sky: SkyLight;
  readonly #scenery: SceneryStore;
  readonly #geometry: GeometryPasses;
  readonly bounce: Bounce;
  readonly #shading: Shading;
  readonly effects: Effects;

  constructor(
    private readonly pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#noise = new Noise(pipelines);
    this.#sky = new SkyLight(pipelines);
    this.#scenery = new SceneryStore(pipelines, frame);
    this.#geometry = new GeometryPasses(pipelines, frame);
    this.bounce = new Bounce(pipelines, frame);
    this.#shading = new Shading(pipelines, frame);
    this.effects = new Effects(pipelines, frame);
  }

  /** Once, when the pipelines are built. */
  start(): void {
    this.#noise.fill(this.frame);
    this.frame.submit();
  }

  /** Gives `radiance`, and what sensors read. */
  draw(shot: Shot, seeing: Seeing): Bindings & { radiance: GPUTextureView } {
    const { frame } = this;
    const noise = this.#noise.bindings;
    const scenery = this.#scenery.prepare(shot);
    const listed = listEffects(shot);
    const effects = seeing.smoke ? listed : { ...listed, clouds: [], balls: [], emitters: [] };

    const { sunDirection, bindings: daylight } = this.#sky.prepare(frame, shot, noise);
    const lights = [...sceneLights(shot), ...effects.lights];
    const direct = {
      view: frame.uploads.struct(shadeShader.structs.View, shot.view),
      ...noise,
      ...daylight,
      ...this.#shadows(shot, scenery, effects, sunDirection),
      ...uploadLocal(frame, shot, lights, [...sceneDecals(shot), ...effects.decals]),
    };
    const lighting = { ...direct, ...this.bounce.solve(shot, lights, direct) };
    const volumes = this.effects.prepare(shot, effects, sunDirection, lighting);
    const allLight = { ...lighting, ...volumes.bindings };

    const solid = seeing.glass === 'solid' ? [...scenery.opaque, ...scenery.transparent] : scenery.opaque;
    const surfaces = this.#geometry.findSurfaces(shot, scenery, solid, lighting);
    const waterscape = this.effects.water.prepare(shot, seeing.water);
    const withLight = (found: Bindings): Bindings => ({
      ...allLight,
      ...found,
      ...this.effects.water.soak(shot, waterscape, { ...lighting, ...found }),
    });
    const lit = withLight(surfaces);
    const opaque = this.bounce.finish(shot, this.#shading.opaque(shot, lit), lit);
    const layers = this.#layers(
      shot,
      scenery,
      seeing.glass === 'blended' ? scenery.transparent : [],
      { ...lighting, opaqueDepth: surfaces.opaqueDepth },
      withLight,
    );

    const mirror = waterscape.inView ? this.#sky.mirror(frame, shot.settings.waterSkyCaptureResolution, lighting) : {};
    const host = { radiance: opaque, depth: surfaces.sceneDepth as GPUTextureView, layers };
    const { radiance, sight } = this.effects.draw(shot, effects, volumes, waterscape, host, { ...lighting, ...mirror });
    return { ...lighting, ...surfaces, ...sight, radiance };
  }

  dispose(): void {
    for (const part of [this.#noise, this.#sky, this.#scenery, this.bounce, this.effects]) part.dispose();
  }

  #shadows(shot: Shot, scenery: Scenery, effects: EffectList, sunDirection: vec3.Vec3 | undefined): Bindings {
    const { solids } = scenery;
    const { balls } = effects;
    const casters: number[] = [];
    for (let index = 0; sunDirection && index < solids.length; index++)
      if (casts(solids[index], sunDirection)) casters.push(index);
    const spheres = [...casters.map((index) => solids[index]), ...balls];
    return makeShadowMap(this.frame, shot, sunDirection, spheres, this.pipelines.shadowFormat, (map, cascades) =>
      this.#geometry.castShadows(map, cascades, scenery, casters, (cascade) =>
        balls.some(cascade.reaches)
          ? (pass) => this.effects.drawCasters(pass, shot, effects, cascade, this.#noise.bindings)
          : undefined,
      ),
    );
  }

  #layers(
    shot: Shot,
    scenery: Scenery,
    transparent: readonly number[],
    lighting: Bindings,
    withLight: (surfaces: Bindings) => Bindings,
  ): HostPicture['layers'] {
    // A ray meets the front of a convex shape at most once.
    const possible = transparent.reduce(
      (sum, index) => sum + (['mesh', 'terrain'].includes(scenery.solids[index].kind) ? Infinity : 1),
      0,
    );
    const count = Math.min(possible, shot.settings.transparentLayers);
    const size = count ? [...shot.view.size, count] : [1, 1, 1];
    const radiance = this.frame.scratch.target('layer radiance', {
      format: 'rgba16float',
      size,
      dimension: '2d-array',
    });
    const depth = this.frame.scratch.target('layer depth', { format: 'r32float', size, dimension: '2d-array' });
    for (let layer = 0; layer < count; layer++) {
      const surfaces = this.#geometry.peelSurfaces(shot, scenery, transparent, lighting, layer);
      this.#shading.layer(shot, withLight(surfaces), radiance.layers[layer], depth.layers[layer]);
    }
    return { count, radiance: radiance.view, depth: depth.view };
  }
}
