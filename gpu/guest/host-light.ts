import type { SkyMap } from '../../components/images/sky-map.ts';
import { sky } from '../../components/sky.ts';
import { sun } from '../../components/sun.ts';
import { buildSnapshot } from '../../engine/create.ts';
import { refuseValue } from '../../engine/error.ts';
import { field } from '../../engine/fields/field.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { readSnapshot } from '../../engine/snapshot-reader.ts';
import type { Shot } from '../common/shot.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Pipelines } from '../device/pipelines.ts';
import { Cache, type Target } from '../device/scratch.ts';
import { type Daylight, SkyLight } from '../sky/sky.ts';
import { uploadSkyMap } from '../sky/sky-map.ts';
import type { HostLight, Panorama, Surroundings } from './types.ts';

const radiance = field.color({ default: [0, 0, 0], max: 10000 });
const colorFields = { color: radiance, below: field.optional({ ...radiance, default: undefined }) };
const lightFields = {
  sun: field.optional(field.object(sun.fields)),
  fog: field.optional(field.object({ color: radiance, density: field.number({ min: 0, max: 10, unit: '1/m' }) })),
};

/** Enough rows that the horizon between two colours is sharp. */
const blank: Panorama = { width: 1, height: 64, data: new Float32Array(4 * 64) };

/** Checked surroundings. Those with the same `key` give the same map. */
interface Surround {
  readonly key: string;
  readonly color: vec3.Vec3;
  readonly below: vec3.Vec3;
  readonly panorama: Panorama;
}

function mapOf({ key, color, below, panorama: { width, height, data } }: Surround): SkyMap {
  const summed = data.map((value, at) => value + ((2 * at < data.length ? color : below)[at % 4] ?? 0));
  return { type: 'sky map', hash: key, width, height, data: summed };
}

/** Daylight as a host describes it, turned into the maps that effects are lit by. */
export class HostDaylight {
  readonly #sky: SkyLight;
  readonly #readers = new Cache<Shot['reader']>(() => undefined);
  readonly #maps = new Cache<Target>(({ texture }) => texture.destroy());
  /** A number for each panorama, so that its pixels need not be compared. */
  readonly #serials = new WeakMap<Panorama, number>();
  #panoramaCount = 0;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#sky = new SkyLight(pipelines);
  }

  /** Checks `light`, and gives the call that records its passes; `mirrored` adds the sky that water shows. */
  read(shot: Shot, light: HostLight | undefined): (noise: Bindings, mirrored: boolean) => Daylight {
    if (light === undefined) return (noise, mirrored) => this.#prepare(shot, noise, mirrored);
    const { ambient: givenAmbient, sky: givenSky = givenAmbient, ...rest } = light ?? {};
    const { sun: sunFields, fog } = parseFields(lightFields, rest, ['light']);
    const ambient = this.#surround('ambient', givenAmbient);
    const backdrop = this.#surround('sky', givenSky);
    return (noise, mirrored) => {
      // The mirrored sky is kept for as long as this hash stays the same.
      const hash = `${ambient.key} ${backdrop.key}`;
      const reader = this.#readers.get(JSON.stringify([hash, sunFields, fog]), () => {
        const entities = [
          { sky: { kind: 'map', src: 'ambient.hdr', fogDensity: fog?.density ?? 0 } },
          ...(sunFields ? [{ sun: sunFields }] : []),
        ];
        const assets = { 'ambient.hdr': { ...mapOf(ambient), hash } };
        return readSnapshot(buildSnapshot([{ components: [sun, sky] }], { time: 0, entities, assets }));
      });
      const own = {
        ...(mirrored && { skyMap: this.#upload(backdrop) }),
        ...(fog && { hazePanorama: this.#upload(this.#surround('fog', { color: fog.color })) }),
      };
      for (const cache of [this.#readers, this.#maps]) cache.age(2);
      return this.#prepare({ ...shot, reader }, noise, mirrored, own);
    };
  }

  dispose(): void {
    this.#sky.dispose();
    this.#maps.clear();
  }

  #prepare(shot: Shot, noise: Bindings, mirrored: boolean, own: Bindings = {}): Daylight {
    const { sunDirection, bindings: made } = this.#sky.prepare(this.frame, shot, noise, 'hazePanorama' in own);
    const bindings = { ...made, ...own };
    const side = shot.settings.waterSkyCaptureResolution;
    const mirror = mirrored ? this.#sky.mirror(this.frame, side, { ...noise, ...bindings }) : {};
    return { sunDirection, bindings: { ...bindings, ...mirror } };
  }

  #upload(surround: Surround): GPUTextureView {
    return this.#maps.get(surround.key, () => uploadSkyMap(this.frame.device, mapOf(surround))).view;
  }

  #surround(name: string, given: Surroundings | undefined): Surround {
    if (Array.isArray(given) || typeof (given ?? {}) !== 'object')
      throw refuseValue(['light', name], given, 'an object, such as { color: [0.3, 0.4, 0.5] }');
    const { panorama = blank, ...colors } = given ?? {};
    const { color, below = color } = parseFields(colorFields, colors, ['light', name]);
    const { width, height, data } = panorama ?? blank;
    const longest = this.frame.device.limits.maxTextureDimension2D;
    const fits = [width, height].every((side) => Number.isInteger(side) && side > 0 && side <= longest);
    if (!fits || !(data instanceof Float32Array) || data.length !== 4 * width * height)
      throw refuseValue(
        ['light', name, 'panorama'],
        { width, height, length: data?.length },
        `{ width, height, data }, at most ${longest} pixels a side, with a Float32Array of four numbers a pixel`,
      );
    if (!this.#serials.has(panorama)) this.#serials.set(panorama, this.#panoramaCount++);
    return { key: `${this.#serials.get(panorama)} ${color} ${below}`, color, below, panorama };
  }
}
