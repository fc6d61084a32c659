import { effectType } from './effects/effect-type.ts';
import { distanceFieldType } from './fields/field-type.ts';
import { modelType } from './gltf/model-type.ts';
import { imageType, rawHeightTypes, skyMapType } from './images/types.ts';

/** Each loads its decoder with the first file that needs it. */
export const builtInAssetTypes = [modelType, imageType, ...rawHeightTypes, skyMapType, effectType, distanceFieldType];
