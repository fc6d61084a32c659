import { bakeObjectSdf } from '../../engine/geometry/distance-field/bake.ts';
import { type DistanceField, resolutionRange } from '../../engine/geometry/distance-field/field.ts';
import { clamp, vec3 } from '../../engine/math/index.ts';
import { type Model, type ModelPart, measureModel } from './model.ts';
import { paintOf } from './paint.ts';

/** However small a part is, it keeps this many voxels, and so its shape. */
const leastResolution = 12;

function longestSide(model: Model, parts: readonly ModelPart[]): number {
  const { min, max } = measureModel({ ...model, parts }).bounds;
  return Math.max(...vec3.subtract(max, min));
}

/** A field for each geometry of a model. `resolution` is of the whole, and parts have voxels of about that size. */
export function bakeModelFields(model: Model, resolution: number = resolutionRange.default): DistanceField[] {
  const whole = longestSide(model, model.parts) || 1;
  return model.geometries.map((geometry, index) => {
    const parts = model.parts.filter((part) => part.geometry === index);
    const largest = parts.reduce((most, part) => Math.max(most, longestSide(model, [part])), 0);
    const own = clamp(Math.ceil((resolution * largest) / whole), Math.min(leastResolution, resolution), resolution);
    return bakeObjectSdf(geometry, own, parts[0] && paintOf(model, parts[0], 'baseColor'));
  });
}
