import type { Model } from '../../components/shape/model.ts';
import type { AssetType } from '../../engine/assets/asset.ts';

export const modelType: AssetType<Model> = {
  type: 'model',
  edition: 2,
  extensions: ['.glb', '.gltf'],
  decode: async (bytes, readBeside, reading) => (await import('./read.ts')).readGltf(bytes, readBeside, reading),
};
