import { type Image, rgbaOf } from '../../components/image.ts';
import { type Panorama, type PanoramaSun, sky } from '../../components/sky.ts';
import { sun } from '../../components/sun.ts';
import type { ViewOf } from '../../engine/component.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { defineChannel } from '../core/graph/channel.ts';

/** A panorama that is built only if no map with its key is on the GPU already. */
export interface SkyMapSource {
  readonly key: string;
  build(): Panorama | Image;
}

/** The light from outside the scene. */
export interface SkyDescription extends Pick<ViewOf<typeof sky>, 'kind' | 'color' | 'clouds' | 'fogDensity'> {
  readonly sun: ViewOf<typeof sun> | undefined;
  /** The panorama of a sky of the kind `map`. */
  readonly map?: SkyMapSource;
  /** How far the map and the clouds are turned about +Y. */
  readonly angleRadians?: number;
  /** The sun in `map`. Where `sun` is another, this one casts no shadow. */
  readonly mapSun?: PanoramaSun & { readonly castsShadow: boolean };
  /** A host may give another sky for water to mirror, and the colour of its fog. */
  readonly mirroredMap?: SkyMapSource;
  readonly fogMap?: SkyMapSource;
}

export const defaultSky = parseFields(sky.fields, {}, []);
/** The air of a scene with no sun is still lit, as if by this one. */
export const defaultSun = parseFields(sun.fields, {}, []);

/** By default the snapshot's own `sun` and `sky`. A host may set its own. */
export const skyDescription = defineChannel('sky', ({ reader }): SkyDescription => {
  const given = reader.view(reader.query(sky)[0], sky);
  const { kind, color, clouds, fogDensity, angleRadians } = given ?? defaultSky;
  const src = kind === 'map' ? given?.src : undefined;
  const map = src && { key: src.hash, build: () => (src.type === 'image' ? rgbaOf(src) : src) };
  const described = { kind, color, clouds, fogDensity, angleRadians, map, sun: reader.view(reader.query(sun)[0], sun) };
  const found = src?.type === 'sky map' ? src.sun : undefined;
  if (!found) return described;
  if (sunDirectionOf(described)) return { ...described, mapSun: { ...found, castsShadow: false } };
  const direction = quat.rotate(quat.fromAxisAngle([0, 1, 0], angleRadians), found.direction);
  const light = { direction, color: vec3.multiply(found.irradiance, color), intensity: 1 };
  return { ...described, sun: light, mapSun: { ...found, castsShadow: true } };
});

/** The unit vector towards the sun, or `undefined` if none shines. */
export function sunDirectionOf({ sun: light }: SkyDescription): vec3.Vec3 | undefined {
  return light && light.intensity * Math.max(...light.color) > 0 ? vec3.normalize(light.direction) : undefined;
}
