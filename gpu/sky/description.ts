import { type Image, rgbaOf } from '../../components/image.ts';
import { type Panorama, type PanoramaSun, sky } from '../../components/sky.ts';
import { sun } from '../../components/sun.ts';
import type { ViewOf } from '../../engine/component.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import { quat, smoothstep, vec3 } from '../../engine/math/index.ts';
import { waterEntities } from '../../queries/water/bodies.ts';
import { defineChannel } from '../core/graph/channel.ts';

/** A panorama that is built only if no map with its key is on the GPU already. */
export interface SkyMapSource {
  readonly key: string;
  build(): Panorama | Image;
}

/** The light from outside the scene. */
export interface SkyDescription extends Pick<ViewOf<typeof sky>, 'kind' | 'color' | 'clouds' | 'fogDensity'> {
  readonly sun: ViewOf<typeof sun> | undefined;
  /** The share of that sun's direct light that comes over the horizon; by default all. The air is lit by the whole. */
  readonly risen?: number;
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

/** The sine of how far under the horizon the sun's last light goes: about 2°. */
const sunset = 0.035;

/** The share of a sun that is left over the horizon. */
const shareRisen = ({ direction }: ViewOf<typeof sun>): number => smoothstep(-sunset, 0, vec3.normalize(direction)[1]);

/** By default the snapshot's own `sun` and `sky`. A host may set its own. */
export const skyDescription = defineChannel('sky', ({ reader }): SkyDescription => {
  const given = reader.view(reader.query(sky)[0], sky);
  const { kind, color, clouds, fogDensity, angleRadians } = given ?? defaultSky;
  const src = kind === 'map' ? given?.src : undefined;
  const map = src && { key: src.hash, build: () => (src.type === 'image' ? rgbaOf(src) : src) };
  const own = reader.view(reader.query(sun)[0], sun);
  // With neither an atmosphere nor a sea there is no horizon, and light may come from below, as it does in space.
  const hasHorizon = kind === 'atmosphere' || waterEntities(reader).some(({ settings }) => settings.shape === 'ocean');
  const risen = own && hasHorizon ? shareRisen(own) : 1;
  const described = { kind, color, clouds, fogDensity, angleRadians, map, sun: own, risen };
  const found = src?.type === 'sky map' ? src.sun : undefined;
  if (!found) return described;
  if (sunDirectionOf(described)) return { ...described, mapSun: { ...found, castsShadow: false } };
  const direction = quat.rotate(quat.fromAxisAngle([0, 1, 0], angleRadians), found.direction);
  const light = { direction, color: vec3.multiply(found.irradiance, color), intensity: 1 };
  return { ...described, sun: light, risen: 1, mapSun: { ...found, castsShadow: true } };
});

/** The unit vector towards the sun, or `undefined` if none shines. */
export function sunDirectionOf({ sun: light, risen = 1 }: SkyDescription): vec3.Vec3 | undefined {
  return light && risen * light.intensity * Math.max(...light.color) > 0 ? vec3.normalize(light.direction) : undefined;
}
