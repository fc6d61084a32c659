import type { Model } from '../../components/shape/model.ts';
import { bakeModelFields } from '../../components/shape/model-fields.ts';
import type { Asset, AssetType } from '../../engine/assets/asset.ts';
import { type AssetOptions, readAsset, reportWarnings } from '../../engine/assets/read.ts';
import { parseField } from '../../engine/fields/parse.ts';
import { resolutionField } from '../../engine/geometry/distance-field/bake.ts';
import { type DistanceField, resolutionRange } from '../../engine/geometry/distance-field/field.ts';
import { modelType } from './model-type.ts';

export interface BakedModel {
  /** A .glb file that needs no other. */
  readonly bytes: Uint8Array;
  readonly fields: readonly DistanceField[];
}

/** Reads a glTF file, and gives it back with the distance fields that the renderer would otherwise stop to bake. */
export async function bakeModel(
  src: string,
  { resolution = resolutionRange.default, ...options }: AssetOptions & { readonly resolution?: number } = {},
): Promise<BakedModel> {
  parseField(resolutionField, resolution, ['resolution']);
  const baking: AssetType<Asset & BakedModel> = {
    ...modelType,
    async decode(source, readBeside, reading) {
      const [{ openGltf }, { writeStoredFields }] = await Promise.all([import('./read.ts'), import('./stored.ts')]);
      const { file, model } = await openGltf(source, readBeside, reading);
      const fields = bakeModelFields(model as Model, resolution);
      return { bytes: writeStoredFields(file, model.geometries, fields), fields, warnings: model.warnings };
    },
  };
  const file = await readAsset([baking], src, options);
  reportWarnings(file, options);
  const { bytes, fields } = file.asset as Asset & BakedModel;
  return { bytes, fields };
}
