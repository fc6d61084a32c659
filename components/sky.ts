import type { Asset } from '../engine/assets/asset.ts';
import { defineComponent } from '../engine/component.ts';
import { refuseValue } from '../engine/error.ts';
import { field } from '../engine/fields/field.ts';
import type { vec3 } from '../engine/math/index.ts';
import type { ImageAsset } from './image.ts';

/** Equirectangular RGBA radiance, rows from the zenith down. */
export interface Panorama {
  readonly width: number;
  readonly height: number;
  readonly data: Float32Array;
}

/** The light of a panorama that is over `ceiling`, within `radius` radians of `center`. */
export interface PanoramaSun {
  /** The mean of that light's directions. */
  readonly direction: vec3.Vec3;
  readonly irradiance: vec3.Vec3;
  readonly center: vec3.Vec3;
  readonly radius: number;
  readonly ceiling: vec3.Vec3;
}

export interface SkyMap extends Asset, Panorama {
  readonly type: 'sky map';
  /** Its light is in `data` too. */
  readonly sun: PanoramaSun | undefined;
}

export const sky = defineComponent({
  name: 'sky',
  description: 'The background, which also lights the scene. With no entity it is an atmosphere',
  unique: true,
  fields: {
    kind: field.choice(['atmosphere', 'uniform', 'map'], { default: 'atmosphere' }),
    color: field.color({
      default: [1, 1, 1],
      max: 10000,
      description: "A uniform sky's radiance; it multiplies the other kinds",
    }),
    src: field.optional(
      field.asset<SkyMap | ImageAsset>(['sky map', 'image'], {
        description:
          'An equirectangular `.hdr`, `.exr` or image, with +X at its centre. With no `sun` entity, the sun in it casts the shadows',
      }),
    ),
    angleRadians: field.number({
      default: 0,
      min: -1e6,
      max: 1e6,
      description: 'Turns a map, or the clouds, about +Y',
    }),
    clouds: field.number({ default: 0.4, min: 0, max: 1, description: "How much of an atmosphere's sky has cloud" }),
    fogDensity: field.optional(
      field.number({
        min: 0,
        max: 10,
        unit: '1/m',
        description: 'By default 0.00025 in an atmosphere, and otherwise 0',
      }),
    ),
  },
  check({ kind, src }) {
    if (kind === 'map' && !src)
      throw refuseValue(['sky', 'src'], undefined, 'the path of an .hdr, .exr or image file when kind is "map"');
  },
});
