import { choiceIndex } from '../../components/choice.ts';
import type { SkyMap } from '../../components/sky.ts';
import { sky } from '../../components/sky.ts';
import { sun } from '../../components/sun.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import { depthFormat, type Kernel, type Pipelines, type Raster } from '../device/pipelines.ts';
import { createTarget, type Target } from '../device/scratch.ts';
import atmosphereShader from './atmosphere.wesl';
import environmentShader from './environment.wesl';
import seamsShader from './seams.wesl';
import { uploadSkyMap } from './sky-map.ts';

const cubeSide = 128;
/** Level n of the glossy cube is for roughness n / (levels − 1). */
const cubeLevels = 6;
const ambientSide = 16;
const hazeSize = [128, 64];
/** Per metre: a clear day, on which a hill three kilometres off has lost half its contrast. */
const atmosphereFog = 0.00025;

/** The views of a cube map that are needed to fill it level by level. */
class Cube {
  readonly texture: GPUTexture;
  readonly whole: GPUTextureView;

  constructor(device: GPUDevice, label: string, side: number, mipLevelCount: number) {
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.STORAGE_BINDING;
    this.texture = device.createTexture({ label, size: [side, side, 6], format: 'rgba16float', mipLevelCount, usage });
    this.whole = this.texture.createView({ label, dimension: 'cube' });
  }

  fill(frame: Frame, kernel: Kernel, level: number, bindings: Bindings): void {
    const side = this.texture.width >> level;
    frame.dispatch('sky', kernel, [side, side, 6], bindings, { facesOut: this.level(level, '2d-array') });
  }

  level(baseMipLevel: number, dimension: 'cube' | '2d-array'): GPUTextureView {
    return this.texture.createView({
      label: `${this.texture.label} ${baseMipLevel}`,
      dimension,
      baseMipLevel,
      mipLevelCount: 1,
    });
  }
}

export interface Daylight {
  /** Towards the sun; `undefined` if none shines. */
  readonly sunDirection: vec3.Vec3 | undefined;
  readonly bindings: Bindings;
}

/** The sun and sky of a snapshot, and the maps made from them, which are kept until either changes. */
export class SkyLight {
  readonly #kernels: Record<'atmosphere' | 'gather' | 'halve' | 'glossy' | 'matt', Kernel>;
  readonly #seams: Raster;
  readonly #source: Cube;
  readonly #glossy: Cube;
  readonly #ambient: Cube;
  readonly #haze: Target;
  #map: { hash: string | undefined; target: Target };
  #madeFor = '';
  #mirror: { cube: Cube; madeFor: string } | undefined;

  constructor(pipelines: Pipelines) {
    const { device } = pipelines;
    const kernel = (entry: string): Kernel => pipelines.kernel(environmentShader, entry);
    this.#kernels = {
      atmosphere: pipelines.kernel(atmosphereShader),
      gather: kernel('gather'),
      halve: kernel('halve'),
      glossy: kernel('glossy'),
      matt: kernel('matt'),
    };
    this.#seams = pipelines.raster(seamsShader, { vertex: 'main', cullMode: 'none' });
    this.#source = new Cube(device, 'sky', cubeSide, cubeLevels);
    this.#glossy = new Cube(device, 'glossy sky', cubeSide, cubeLevels);
    this.#ambient = new Cube(device, 'ambient sky', ambientSide, 1);
    this.#haze = createTarget(device, 'haze', { format: 'rgba16float', size: hazeSize });
    this.#map = { hash: undefined, target: uploadSkyMap(device, undefined) };
  }

  prepare(frame: Frame, { reader }: Shot, noise: Bindings, hasFogColor = false): Daylight {
    const given = reader.view(reader.query(sun)[0], sun);
    const light = given ?? parseFields(sun.fields, {}, []);
    const { kind, color, clouds, src, fogDensity } = reader.view(reader.query(sky)[0], sky) ?? {
      ...parseFields(sky.fields, {}, []),
      src: undefined,
    };
    const sunDirection = vec3.normalize(light.direction);
    const sunIrradiance = vec3.scale(light.color, given ? light.intensity : 0);
    // The sun's colour is how it arrives. Most of its tint is the air's doing, and above the air it is nearly white.
    const brightest = Math.max(...light.color);
    const lightIrradiance = vec3.scale(vec3.lerp(light.color, [brightest, brightest, brightest], 0.6), light.intensity);
    const map = kind === 'map' ? src : undefined;
    this.#useMap(frame.device, map);
    const skyValues = {
      kind: choiceIndex(sky.fields.kind, kind),
      color,
      clouds,
      lightDirection: sunDirection,
      lightIrradiance,
    };
    const { structs } = environmentShader;
    const bindings = {
      sky: frame.uploads.struct(structs.Sky, skyValues),
      daylight: frame.uploads.struct(structs.Daylight, {
        sunDirection,
        sunIrradiance,
        hasFogColor,
        fogDensity: fogDensity ?? (kind === 'atmosphere' ? atmosphereFog : 0),
      }),
      skyMap: this.#map.target.view,
      hazePanorama: this.#haze.view,
      ambientCube: this.#ambient.whole,
      glossyCube: this.#glossy.whole,
    };
    const key = JSON.stringify(kind === 'atmosphere' ? [skyValues, sunIrradiance] : [kind, color, map?.hash]);
    if (key !== this.#madeFor) this.#make(frame, kind === 'atmosphere', { ...noise, ...bindings });
    this.#madeFor = key;
    return { sunDirection: vec3.length(sunIrradiance) > 0 ? sunDirection : undefined, bindings };
  }

  /** The sky that `prepare` was last given, sharp, for water to mirror. `bindings` are what that gave, and the noise. */
  mirror(frame: Frame, side: number, bindings: Bindings): Bindings {
    const madeFor = `${side} ${this.#madeFor}`;
    if (this.#mirror?.madeFor === madeFor) return { mirrorCube: this.#mirror.cube.whole };
    let cube = this.#mirror?.cube;
    if (cube?.texture.width !== side) {
      cube?.texture.destroy();
      cube = new Cube(frame.device, 'mirrored sky', side, Math.floor(Math.log2(side)) - 1);
    }
    this.#mirror = { cube, madeFor };
    this.#gather(frame, cube, bindings);
    return { mirrorCube: cube.whole };
  }

  dispose(): void {
    this.#mirror?.cube.texture.destroy();
    for (const { texture } of [this.#source, this.#glossy, this.#ambient, this.#haze, this.#map.target])
      texture.destroy();
  }

  #useMap(device: GPUDevice, map: SkyMap | undefined): void {
    if (map?.hash === this.#map.hash) return;
    this.#map.target.texture.destroy();
    this.#map = { hash: map?.hash, target: uploadSkyMap(device, map) };
  }

  #gather(frame: Frame, cube: Cube, bindings: Bindings): void {
    cube.fill(frame, this.#kernels.gather, 0, bindings);
    for (let level = 1; level < cube.texture.mipLevelCount; level++)
      cube.fill(frame, this.#kernels.halve, level, { ...bindings, sourceCube: cube.level(level - 1, 'cube') });
    this.#joinFaces(frame, cube);
  }

  #joinFaces(frame: Frame, ...cubes: Cube[]): void {
    const { view } = frame.scratch.target('seams', { format: depthFormat, size: [1, 1], attachment: true });
    frame.rasterise('sky', view, undefined, (pass) => {
      for (const { whole } of cubes) {
        frame.use(pass, this.#seams, { drawnCube: whole });
        pass.draw(3);
      }
    });
  }

  #make(frame: Frame, isAtmosphere: boolean, bindings: Bindings): void {
    const { atmosphere, glossy, matt } = this.#kernels;
    const source = this.#source;
    // An atmosphere's cube is made from its panorama, and any other sky's panorama from its cube.
    const fillHaze = (): void =>
      frame.dispatch('sky', atmosphere, hazeSize, bindings, {
        panoramaOut: this.#haze.view,
        blurredSky: this.#glossy.whole,
      });
    if (isAtmosphere) fillHaze();
    this.#gather(frame, source, bindings);
    for (let level = 0; level < cubeLevels; level++) {
      const blur = frame.uploads.struct(environmentShader.structs.Blur, { roughness: level / (cubeLevels - 1) });
      this.#glossy.fill(frame, glossy, level, { ...bindings, sourceCube: source.whole, blur });
    }
    this.#ambient.fill(frame, matt, 0, {
      ...bindings,
      sourceCube: source.level(Math.log2(cubeSide / ambientSide), 'cube'),
    });
    this.#joinFaces(frame, this.#glossy, this.#ambient);
    if (!isAtmosphere) fillHaze();
  }
}
