import { sky } from '../../components/sky.ts';
import { sun } from '../../components/sun.ts';
import { buildSnapshot } from '../../engine/create.ts';
import { field } from '../../engine/fields/field.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import { readSnapshot } from '../../engine/snapshot-reader.ts';
import type { Shot } from '../common/shot.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Pipelines } from '../device/pipelines.ts';
import { Cache, type Target } from '../device/scratch.ts';
import { type Daylight, SkyLight } from '../sky/sky.ts';
import { uploadSkyMap } from '../sky/sky-map.ts';
import { mapOf, radianceField, type Surround, Surrounds } from './surrounds.ts';
import type { HostLight } from './types.ts';

const lightFields = {
  sun: field.optional(field.object(sun.fields)),
  fog: field.optional(field.object({ color: radianceField, density: field.number({ min: 0, max: 10, unit: '1/m' }) })),
};

/** Daylight as a host describes it, turned into the maps that effects are lit by. */
export class HostDaylight {
  readonly #sky: SkyLight;
  readonly #readers = new Cache<Shot['reader']>(() => undefined);
  readonly #maps = new Cache<Target>(({ texture }) => texture.destroy());
  readonly #surrounds: Surrounds;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#sky = new SkyLight(pipelines);
    this.#surrounds = new Surrounds(frame.device.limits.maxTextureDimension2D);
  }

  /** Checks `light`, and gives the call that records its passes; `mirrored` adds the sky that water shows. */
  read(shot: Shot, light: HostLight | undefined): (noise: Bindings, mirrored: boolean) => Daylight {
    if (light === undefined) return (noise, mirrored) => this.#prepare(shot, noise, mirrored);
    const { ambient: givenAmbient, sky: givenSky = givenAmbient, ...rest } = light ?? {};
    const { sun: sunFields, fog } = parseFields(lightFields, rest, ['light']);
    const ambient = this.#surrounds.read('ambient', givenAmbient);
    const backdrop = this.#surrounds.read('sky', givenSky);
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
        ...(fog && { hazePanorama: this.#upload(this.#surrounds.read('fog', { color: fog.color })) }),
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
}
