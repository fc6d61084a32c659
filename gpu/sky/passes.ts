import { vec3 } from '../../engine/math/index.ts';
import { FrameCache } from '../core/device/cache.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import { createTexture, type ViewedTexture } from '../core/device/resources.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import atmosphereShader from './atmosphere.wesl';
import { CubeMap, cubeMapPipelines } from './cube-map.ts';
import daylightModule from './daylight.wesl';
import { defaultSun, type SkyMapSource, skyDescription } from './description.ts';
import environmentShader from './environment.wesl';
import mapLightModule from './map_light.wesl';
import { mapLightOf } from './map-light.ts';
import skyModule, { constants as skyConstants } from './sky.wesl';
import { type SkyTexture, uploadSkyMap } from './sky-map.ts';

const drawHaze = computePipeline(atmosphereShader);
const blurGlossy = computePipeline(environmentShader, 'glossy');
const blurMatt = computePipeline(environmentShader, 'matt');

const cubeSide = 128;
/** Level n of the glossy cube is for roughness n / (levels − 1). */
const cubeLevels = 6;
const ambientSide = 16;
const hazeSize = [128, 64];
/** Per metre: a clear day, on which a hill three kilometres off has lost half its contrast. */
const atmosphereFog = 0.00025;
/** The sun's colour is how it arrives at the ground. This share of its tint is the air's doing, and is not above it. */
const tintFromAir = 0.6;
/** A panorama is large, so it is freed soon after its last use. */
const panoramaIdleFrames = 2;

/** The maps that are made from the sun and the sky. They are kept until either changes. */
class SkyMaps {
  readonly glossy: CubeMap;
  readonly ambient: CubeMap;
  readonly haze: ViewedTexture;
  readonly #source: CubeMap;
  readonly #panoramas = new FrameCache<SkyTexture>(({ texture }) => texture.destroy(), panoramaIdleFrames);
  /** Names the sky that the maps hold. */
  #key = '';
  #mirror: { cube: CubeMap; key: string } | undefined;

  constructor(private readonly device: GPUDevice) {
    this.#source = new CubeMap(device, 'sky', cubeSide, cubeLevels);
    this.glossy = new CubeMap(device, 'glossy sky', cubeSide, cubeLevels);
    this.ambient = new CubeMap(device, 'ambient sky', ambientSide, 1);
    this.haze = createTexture(device, 'haze', { format: 'rgba16float', size: hazeSize });
  }

  panorama(source: SkyMapSource | undefined): SkyTexture | undefined {
    return source && this.#panoramas.get(source.key, () => uploadSkyMap(this.device, source.build()));
  }

  update(frame: Frame, key: string, isAtmosphere: boolean): void {
    if (key === this.#key) return;
    const { glossy, ambient, haze } = this;
    const source = this.#source;
    const fillHaze = (): void =>
      frame.dispatch(drawHaze, hazeSize, { panoramaOut: haze.view, blurredSky: glossy.view });
    // An atmosphere's cube is made from its haze, and any other sky's haze from its cube.
    if (isAtmosphere) fillHaze();
    source.capture(frame);
    for (let level = 0; level < cubeLevels; level++) {
      frame.dispatch(blurGlossy, glossy.sizeOf(level), {
        blur: { roughness: level / (cubeLevels - 1) },
        sourceCube: source.view,
        facesOut: glossy.level(level, '2d-array'),
      });
    }
    frame.dispatch(blurMatt, ambient.sizeOf(0), {
      sourceCube: source.level(Math.log2(cubeSide / ambientSide), 'cube'),
      facesOut: ambient.level(0, '2d-array'),
    });
    for (const cube of [glossy, ambient]) cube.finish(frame);
    if (!isAtmosphere) fillHaze();
    this.#key = key;
  }

  mirror(frame: Frame, side: number): GPUTextureView {
    const { mirroredMap } = frame.get(skyDescription);
    const key = `${side} ${this.#key} ${mirroredMap?.key}`;
    if (this.#mirror?.key === key) return this.#mirror.cube.view;
    let cube = this.#mirror?.cube;
    if (cube?.texture.width !== side) {
      cube?.texture.destroy();
      cube = new CubeMap(this.device, 'mirrored sky', side, Math.floor(Math.log2(side)) - 1);
    }
    cube.capture(frame, this.panorama(mirroredMap));
    this.#mirror = { cube, key };
    return cube.view;
  }

  endFrame(): void {
    this.#panoramas.endFrame();
  }

  dispose(): void {
    this.#panoramas.clear();
    for (const map of [this.#source, this.glossy, this.ambient, this.haze, this.#mirror?.cube]) map?.texture.destroy();
  }
}

/** A sharp cube map of the frame's sky without its sun, `side` texels along each edge, for water to mirror. */
export function mirroredSky(frame: Frame, side: number): GPUTextureView {
  return frame.state(SkyMaps).mirror(frame, side);
}

/** Provides the sky, and the light that it and the sun give. */
export const provideDaylight = definePass({
  name: 'sky',
  pipelines: [drawHaze, blurGlossy, blurMatt, ...cubeMapPipelines],
  run(frame) {
    const maps = frame.state(SkyMaps);
    const description = frame.get(skyDescription);
    const { sun, risen = 1, kind, color, clouds, fogDensity, map, fogMap, mapSun, angleRadians = 0 } = description;
    const panorama = maps.panorama(map);
    const light = sun ?? defaultSun;
    const isAtmosphere = kind === 'atmosphere';
    const sunDirection = vec3.normalize(light.direction);
    const sunIrradiance = vec3.scale(light.color, sun ? risen * light.intensity : 0);
    const brightest = Math.max(...light.color);
    const aboveAir = vec3.lerp(light.color, [brightest, brightest, brightest], tintFromAir);
    const sky = {
      kind: skyConstants[`${kind}Sky`],
      color,
      clouds,
      lightDirection: sunDirection,
      lightIrradiance: vec3.scale(aboveAir, light.intensity),
      mapScale: panorama?.scale ?? 1,
      turn: [Math.cos(angleRadians), Math.sin(angleRadians)],
    };
    frame.provide(skyModule, { sky, skyMap: panorama?.view ?? null });
    frame.provide(mapLightModule, { mapLight: mapLightOf(panorama, mapSun, color) });
    frame.provide(daylightModule, {
      daylight: {
        sunDirection,
        sunIrradiance,
        hasFogColor: fogMap !== undefined,
        fogDensity: fogDensity ?? (isAtmosphere ? atmosphereFog : 0),
      },
      hazePanorama: maps.panorama(fogMap)?.view ?? maps.haze.view,
      ambientCube: maps.ambient.view,
      glossyCube: maps.glossy.view,
    });
    maps.update(
      frame,
      JSON.stringify(isAtmosphere ? [sky, sunIrradiance] : [kind, color, map?.key, angleRadians, mapSun]),
      isAtmosphere,
    );
  },
});
