import { linearFromSrgb } from '../../engine/fields/parse.ts';
import type { Paint } from '../../engine/geometry/distance-field/bake.ts';
import { clamp, vec3 } from '../../engine/math/index.ts';
import type { Geometry, Model, ModelPart, Wrap } from './model.ts';

function texelAlong(coordinate: number, wrap: Wrap, size: number): number {
  const turns = Math.floor(coordinate);
  const repeated = wrap === 'mirror-repeat' && turns % 2 !== 0 ? 1 + turns - coordinate : coordinate - turns;
  return clamp(Math.floor((wrap === 'clamp-to-edge' ? coordinate : repeated) * size), 0, size - 1);
}

/** What multiplies one colour of a part's material: its texture and, for the base colour, the vertices' own. */
export function paintOf(model: Model, part: ModelPart, slot: 'baseColor' | 'emissive'): Paint | undefined {
  const geometry: Geometry = model.geometries[part.geometry];
  const { indices } = geometry;
  const colors = slot === 'baseColor' ? geometry.colors : undefined;
  const texture = model.materials[part.material].textures[slot];
  if (!colors && !texture) return undefined;
  const uvs = texture?.layout ? geometry.moreUvs?.[texture.layout - 1] : geometry.uvs;
  const linear = Array.from({ length: 256 }, (_, byte) => linearFromSrgb(byte / 255));
  return (triangle, u, v) => {
    const blend = (values: Float32Array, size: number, element: number): number => {
      const corner = (index: number): number => values[indices[triangle * 3 + index] * size + element];
      return (1 - u - v) * corner(0) + u * corner(1) + v * corner(2);
    };
    const own: vec3.Vec3 = colors ? [blend(colors, 4, 0), blend(colors, 4, 1), blend(colors, 4, 2)] : [1, 1, 1];
    if (!texture) return own;
    const { width, height, data } = model.images[texture.image];
    const [column, row] = [width, height].map((size, axis) =>
      texelAlong(uvs ? blend(uvs, 2, axis) : 0, texture.wrap[axis], size),
    );
    const at = (row * width + column) * 4;
    return vec3.multiply(own, [linear[data[at]], linear[data[at + 1]], linear[data[at + 2]]]);
  };
}
