import { type DistanceFieldAsset, distanceFieldEnding } from '../../components/distance-field.ts';
import type { AssetType } from '../../engine/assets/asset.ts';

export const distanceFieldType: AssetType<DistanceFieldAsset> = {
  type: 'distance field',
  extensions: [distanceFieldEnding],
  decode: async (bytes) => (await import('./file.ts')).readDistanceField(bytes),
};
