import start, { wasmBase64 } from 'codec:draco';
import { Accessor, type GLTF } from '@gltf-transform/core';
import type { DecoderModule } from 'draco3d';
import { Codec } from '../codecs/codec.ts';
import { type Accessors, arrayTypeOf, type Elements } from './accessors.ts';
import { dracoExtension, extensionOf } from './extensions.ts';
import { type Inspector, pick } from './inspector.ts';

const codec = new Codec(start, wasmBase64);

const dataTypes = {
  5120: 'DT_INT8',
  5121: 'DT_UINT8',
  5122: 'DT_INT16',
  5123: 'DT_UINT16',
  5125: 'DT_UINT32',
  5126: 'DT_FLOAT32',
} as const;

/** What a primitive's compressed data holds: attributes by name, and `indices`. */
export type DracoMesh = ReadonlyMap<string, Elements>;

function copyOut(draco: DecoderModule, bytes: number, fill: (pointer: number) => void): ArrayBuffer {
  const pointer = draco._malloc(bytes);
  fill(pointer);
  const { buffer } = draco.HEAPU8.slice(pointer, pointer + bytes);
  draco._free(pointer);
  return buffer;
}

function decodeMesh(
  draco: DecoderModule,
  json: GLTF.IGLTF,
  primitive: GLTF.IMeshPrimitive,
  accessors: Accessors,
  inspector: Inspector,
): DracoMesh {
  const packed = extensionOf<{ bufferView: number; attributes: Record<string, number> }>(primitive, dracoExtension);
  const bytes = accessors.view(packed?.bufferView ?? -1);
  const [decoder, buffer, mesh] = [new draco.Decoder(), new draco.DecoderBuffer(), new draco.Mesh()];
  buffer.Init(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length), bytes.length);
  const status = decoder.DecodeBufferToMesh(buffer, mesh);
  if (!status.ok()) throw new Error(`a Draco mesh is damaged or cut short (${status.error_msg()})`);
  const found = new Map<string, Elements>();
  const [count, indexBytes] = [mesh.num_points(), mesh.num_faces() * 12];
  inspector.unpack(indexBytes);
  const indices = copyOut(draco, indexBytes, (pointer) => decoder.GetTrianglesUInt32Array(mesh, indexBytes, pointer));
  found.set('indices', {
    array: new Uint32Array(indices),
    accessor: { type: 'SCALAR', componentType: 5125, count: indexBytes / 4 },
  });
  for (const [name, id] of Object.entries(packed?.attributes ?? {})) {
    const accessor = { ...pick(json.accessors, primitive.attributes?.[name], 'accessor'), count };
    const attribute = decoder.GetAttributeByUniqueId(mesh, id);
    const [size, Type] = [Accessor.getElementSize(accessor.type), arrayTypeOf(accessor.componentType)];
    if (!('ptr' in attribute && attribute.ptr) || attribute.num_components() !== size)
      throw new Error(`a Draco mesh lacks the ${name} that its primitive names`);
    inspector.unpack(4 * count * size);
    const [length, type] = [count * size * Type.BYTES_PER_ELEMENT, draco[dataTypes[accessor.componentType as 5126]]];
    const fill = (pointer: number): void =>
      decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, type, length, pointer);
    found.set(name, { array: new Type(copyOut(draco, length, fill)), accessor });
  }
  for (const part of [mesh, buffer, decoder]) draco.destroy(part);
  return found;
}

export function decodeDraco(
  json: GLTF.IGLTF,
  primitives: readonly GLTF.IMeshPrimitive[],
  accessors: Accessors,
  inspector: Inspector,
): Promise<Map<GLTF.IMeshPrimitive, DracoMesh>> {
  // What the file declares is checked first, so that one which is too large is refused before any work.
  const declared = primitives.flatMap(({ attributes, indices }) => [...Object.values(attributes ?? {}), indices ?? -1]);
  const sizes = declared
    .flatMap((index) => json.accessors?.[index] ?? [])
    .map(({ count, type }) => 4 * count * Accessor.getElementSize(type));
  inspector.checkRoomFor(sizes.reduce((sum, size) => sum + size, 0));
  return codec.use(
    (draco) =>
      new Map(primitives.map((primitive) => [primitive, decodeMesh(draco, json, primitive, accessors, inspector)])),
  );
}
