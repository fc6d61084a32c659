import { loadScene } from 'reprise';
import { folder, gltf, png } from '../../components/files.ts';

const corners = [0, 2, 3, 0, 3, 1].map((corner) => [corner & 1, corner >> 1]);
const arrays = [
  new Float32Array(corners.flatMap(([u, v]) => [2 * u - 1, 1 - 2 * v, 0])),
  new Float32Array(corners.flat()),
  new Float32Array(corners.flatMap(([u, v]) => [v, u])),
];

/** A square of 2 m that faces +Z. Its second set of coordinates swaps u and v. Each image is rows of RGBA. */
export function squareGltf(material, images = [], more = {}) {
  return gltf(
    {
      accessors: ['VEC3', 'VEC2', 'VEC2'].map((type, bufferView) => ({
        bufferView,
        componentType: 5126,
        type,
        count: 6,
      })),
      meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1, TEXCOORD_1: 2 }, material: 0 }] }],
      materials: [material],
      images: images.map((rows) => ({
        uri: `data:image/png;base64,${png(rows, { type: 'rgba' }).toString('base64')}`,
      })),
      samplers: [{ magFilter: 9728 }],
      textures: images.map((_, source) => ({ source, sampler: 0 })),
      ...more,
    },
    arrays,
  );
}

export function withModel(document, entities, own = {}) {
  const model = { shape: { kind: 'mesh', src: 'model.gltf' }, ...own };
  return loadScene({ entities: [...entities, model] }, { ...folder({ 'model.gltf': document }), physics: false });
}

export const facing = (orthoHeight = 2) => ({ position: [0, 0, 9], target: [0, 0, 0], orthoHeight });
