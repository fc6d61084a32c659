import { type SkyMap, sky } from '../../components/sky.ts';
import { sun } from '../../components/sun.ts';
import type { ViewOf } from '../../engine/component.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import { vec3 } from '../../engine/math/index.ts';
import { defineChannel } from '../core/graph/channel.ts';

/** A panorama that is built only if no map with its key is on the GPU already. */
export interface SkyMapSource {
  readonly key: string;
  build(): Omit<SkyMap, 'type' | 'hash'>;
}

/** The light from outside the scene. */
export interface SkyDescription extends Pick<ViewOf<typeof sky>, 'kind' | 'color' | 'clouds' | 'fogDensity'> {
  readonly sun: ViewOf<typeof sun> | undefined;
  /** The panorama of a sky of the kind `map`. */
  readonly map?: SkyMapSource;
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
  const { kind, color, clouds, fogDensity } = given ?? defaultSky;
  const src = kind === 'map' ? given?.src : undefined;
  const map = src && { key: src.hash, build: () => src };
  return { kind, color, clouds, fogDensity, map, sun: reader.view(reader.query(sun)[0], sun) };
});

/** The unit vector towards the sun, or `undefined` if none shines. */
export function sunDirectionOf({ sun: light }: SkyDescription): vec3.Vec3 | undefined {
  return light && light.intensity * Math.max(...light.color) > 0 ? vec3.normalize(light.direction) : undefined;
}
