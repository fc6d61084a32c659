import { type Accessor, Primitive, type TextureInfo } from '@gltf-transform/core';
import type { Transform } from '@gltf-transform/extensions';
import type { Geometry } from '../../components/shape/model.ts';
import { cos, sin } from '../../engine/math/scalar.ts';

/** `size` floats an element, decoded if stored as normalised integers, and padded with 1. */
function floats(accessor: Accessor | null, size: number, count: number): Float32Array | undefined {
  if (!accessor) return undefined;
  if (accessor.getCount() !== count)
    throw new Error(`a mesh has ${count} positions but ${accessor.getCount()} of another attribute`);
  const values = new Float32Array(count * size).fill(1);
  const element: number[] = [];
  for (let index = 0; index < count; index++)
    values.set(accessor.getElement(index, element).slice(0, size), index * size);
  if (!values.every(Number.isFinite)) throw new Error('a mesh has a vertex that is not finite');
  return values;
}

function triangleList(primitive: Primitive, vertices: number): Uint32Array {
  const given = primitive.getIndices()?.getArray();
  const order = given ? Uint32Array.from(given) : Uint32Array.from({ length: vertices }, (_, index) => index);
  const stray = order.find((index) => index >= vertices);
  if (stray !== undefined) throw new Error(`a mesh has ${vertices} vertices but uses number ${stray}`);
  if (primitive.getMode() === Primitive.Mode.TRIANGLES) return order.subarray(0, order.length - (order.length % 3));
  const isFan = primitive.getMode() === Primitive.Mode.TRIANGLE_FAN;
  const list = new Uint32Array(Math.max(order.length - 2, 0) * 3);
  for (let first = 0; first + 2 < order.length; first++) {
    const flip = first % 2;
    const corners = isFan ? [first + 1, first + 2, 0] : [first, first + 1 + flip, first + 2 - flip];
    list.set(
      corners.map((corner) => order[corner]),
      first * 3,
    );
  }
  return list;
}

/** The coordinates that `info` asks for, with its KHR_texture_transform applied. */
function textureCoordinates(
  primitive: Primitive,
  info: TextureInfo | undefined,
  count: number,
): Float32Array | undefined {
  const transform = info?.getExtension<Transform>('KHR_texture_transform');
  const uvs = floats(
    primitive.getAttribute(`TEXCOORD_${transform?.getTexCoord() ?? info?.getTexCoord() ?? 0}`),
    2,
    count,
  );
  if (!uvs || !transform) return uvs;
  const [offset, scale, cosine, sine] = [
    transform.getOffset(),
    transform.getScale(),
    cos(transform.getRotation()),
    sin(transform.getRotation()),
  ];
  for (let at = 0; at < uvs.length; at += 2) {
    const [u, v] = [uvs[at] * scale[0], uvs[at + 1] * scale[1]];
    uvs.set([offset[0] + cosine * u + sine * v, offset[1] - sine * u + cosine * v], at);
  }
  return uvs;
}

/** `undefined` for points and lines. Every texture of the material is laid out as `mainTexture` is. */
export function readGeometry(primitive: Primitive, mainTexture: TextureInfo | undefined): Geometry | undefined {
  const count = primitive.getAttribute('POSITION')?.getCount() ?? 0;
  if (primitive.getMode() < Primitive.Mode.TRIANGLES || count === 0) return undefined;
  const indices = triangleList(primitive, count);
  if (indices.length === 0) return undefined;
  return {
    indices,
    positions: floats(primitive.getAttribute('POSITION'), 3, count) as Float32Array,
    normals: floats(primitive.getAttribute('NORMAL'), 3, count),
    tangents: floats(primitive.getAttribute('TANGENT'), 4, count),
    colors: floats(primitive.getAttribute('COLOR_0'), 4, count),
    uvs: textureCoordinates(primitive, mainTexture, count),
  };
}
