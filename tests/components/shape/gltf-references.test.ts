import { loadAsset } from 'reprise';
import { expect, test } from 'vitest';
import { folder, gltf } from '../files.ts';

const sparse = { count: 1, indices: { bufferView: 4, componentType: 5125 }, values: { bufferView: 0 } };

test.each([
  ['texture 3', { materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 3 } } }] }],
  ['texture 0', { materials: [{ normalTexture: { index: 0 } }] }],
  ['sampler 1', { materials: [{ emissiveTexture: { index: 0 } }], textures: [{ sampler: 1 }] }],
  ['buffer view 5', { images: [{ bufferView: 5 }] }],
  ['buffer view 4', { accessors: [{ bufferView: 0, componentType: 5126, type: 'VEC3', count: 3, sparse }] }],
  ['node 7', { nodes: [{ mesh: 0 }, { children: [7] }] }],
])('a file that lacks its %s is refused by that name', (missing, json) =>
  expect(loadAsset('a.gltf', folder({ 'a.gltf': gltf(json) }))).rejects.toThrow(
    `it uses ${missing}, which it does not have`,
  ),
);
