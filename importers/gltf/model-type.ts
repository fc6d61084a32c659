import type { Model } from '../../components/shape/model.ts';
import type { AssetType } from '../../engine/assets/asset.ts';

export const modelType: AssetType<Model> = {
  type: 'model',
  extensions: ['.glb', '.gltf'],
  decode: async (bytes, readBeside) => (await import('./read.ts')).readGltf(bytes, readBeside),
};
