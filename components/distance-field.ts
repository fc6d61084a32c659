import type { Asset } from '../engine/assets/asset.ts';
import { defineComponent } from '../engine/component.ts';
import { field } from '../engine/fields/field.ts';
import type { DistanceField } from '../engine/geometry/distance-field/field.ts';

export interface DistanceFieldAsset extends Asset, DistanceField {
  readonly type: 'distance field';
}

export const distanceFieldEnding = '.rsdf';

export const distanceField = defineComponent({
  name: 'distanceField',
  description: "Geometry that is not drawn, but that blocks and bounces a `probeGrid`'s light",
  fields: {
    src: field.asset<DistanceFieldAsset>(['distance field'], {
      description: 'What `defineDistanceField` gave, or its file',
    }),
    albedo: field.color({ default: [0.8, 0.8, 0.8], max: 1 }),
  },
});
