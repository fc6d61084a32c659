import { modelType } from './gltf/model-type.ts';
import { heightMapType } from './images/height-map.ts';
import { skyMapType } from './images/sky-map.ts';

/** Each loads its decoder with the first file that needs it. */
export const builtInAssetTypes = [modelType, heightMapType, skyMapType];
