import type { Asset } from '../engine/assets/asset.ts';
import { defineComponent } from '../engine/component.ts';
import { refuseValue } from '../engine/error.ts';
import { field } from '../engine/fields/field.ts';

/** Equirectangular RGBA radiance, rows from the zenith down. */
export interface Panorama {
  readonly width: number;
  readonly height: number;
  readonly data: Float32Array;
}

export interface SkyMap extends Asset, Panorama {
  readonly type: 'sky map';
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
      field.asset<SkyMap>(['sky map'], { description: 'An equirectangular `.hdr`, with +X at its centre' }),
    ),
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
      throw refuseValue(['sky', 'src'], undefined, 'the path of an .hdr file when kind is "map"');
  },
});
