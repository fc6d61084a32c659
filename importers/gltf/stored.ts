import { FileUtils, type GLTF, ImageUtils, type JSONDocument } from '@gltf-transform/core';
import type { Geometry } from '../../components/shape/model.ts';
import { field } from '../../engine/fields/field.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import { type DistanceField, resolutionRange } from '../../engine/geometry/distance-field/field.ts';
import { hashOf } from '../../engine/hash.ts';
import { bytesInBuffer, type PackedView } from './accessors.ts';
import { fieldsExtension as extensionName, extensionOf, meshoptExtensions } from './extensions.ts';

// The fields are kept in a glTF extension of the file's root, which docs/bounced-light.md describes.

/** Every later release must read every earlier version. */
const version = 1;

const storedFields = {
  geometry: field.string(),
  origin: field.vec3(),
  voxelSize: field.number({ min: Number.MIN_VALUE }),
  counts: field.list(field.integer({ min: 2, max: resolutionRange.max + 8 }), { minLength: 3, maxLength: 3 }),
  distances: field.integer({ min: 0 }),
  colors: field.optional(field.integer({ min: 0 })),
};

interface Extension {
  readonly version: number;
  readonly fields: readonly { readonly distances: number; readonly colors?: number }[];
}

/** Ties a field to the triangles that it was baked from, so that one which outlives an edit is not used. */
function fingerprint({ positions, indices }: Pick<Geometry, 'positions' | 'indices'>): string {
  return hashOf(positions, indices);
}

function viewBytes(file: JSONDocument, index: number, length: number): Uint8Array<ArrayBuffer> {
  const view = file.json.bufferViews?.[index];
  if (view?.byteLength !== length) throw new Error(`${extensionName} needs ${length} bytes in buffer view ${index}`);
  return new Uint8Array(bytesInBuffer(file, view, `buffer view ${index}`));
}

/** The field of each geometry; `undefined` if the file has none, or they are of other triangles or a later release. */
export function readStoredFields(file: JSONDocument, geometries: readonly Geometry[]): DistanceField[] | undefined {
  const extension = file.json.extensions?.[extensionName] as Extension | undefined;
  if (!extension || extension.version > version) return undefined;
  if (extension.version !== version || !Array.isArray(extension.fields))
    throw new Error(`${extensionName} needs a version and a list of fields`);
  const stored = new Map<string, DistanceField[]>();
  for (const [index, entry] of extension.fields.entries()) {
    const { geometry, distances, colors, ...lattice } = parseFields(storedFields, entry, [extensionName, index]);
    const [x, y, z] = lattice.counts;
    const values = new Float32Array(viewBytes(file, distances, x * y * z * 4).buffer);
    if (!values.every(Number.isFinite)) throw new Error(`${extensionName}[${index}] has a distance that is not finite`);
    const painted = colors === undefined ? {} : { colors: viewBytes(file, colors, x * y * z * 3) };
    // Equal triangles may differ in colour, and then their fields are taken in order.
    stored.set(geometry, [
      ...(stored.get(geometry) ?? []),
      { ...lattice, counts: [x, y, z], distances: values, ...painted },
    ]);
  }
  // A field may have been baked from a mesh as it is stored, before its skin and its morph targets were read.
  const fields = geometries.map(({ positions, indices, deformation }) => {
    const take = (vertices: Float32Array): DistanceField | undefined => {
      const found = stored.get(fingerprint({ positions: vertices, indices })) ?? [];
      return found.length > 1 ? found.shift() : found[0];
    };
    return take(positions) ?? (deformation && take(deformation.positions));
  });
  return fields.every((found) => found !== undefined) ? fields : undefined;
}

/** The buffer views of the fields that a file already has. Damaged fields name none, since they may name the model's own. */
function earlierViews(file: JSONDocument): Set<number | undefined> {
  const extension = file.json.extensions?.[extensionName] as Extension | undefined;
  if (extension?.version !== version) return new Set();
  try {
    readStoredFields(file, []);
  } catch {
    return new Set();
  }
  return new Set(extension.fields.flatMap(({ distances, colors }) => [distances, colors]));
}

/** Blocks of bytes laid end to end, each on a multiple of four. */
class Blocks {
  length = 0;
  readonly #placed: [Uint8Array, number][] = [];

  add({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const start = this.length;
    this.#placed.push([new Uint8Array(buffer, byteOffset, byteLength), start]);
    this.length += Math.ceil(byteLength / 4) * 4;
    return start;
  }

  joined(padding = 0): Uint8Array {
    const bytes = new Uint8Array(this.length).fill(padding);
    for (const [block, start] of this.#placed) bytes.set(block, start);
    return bytes;
  }
}

function glbOf(json: GLTF.IGLTF, binary: Uint8Array): Uint8Array {
  const encoder = new TextEncoder();
  const text = new Blocks();
  text.add(encoder.encode(JSON.stringify(json)));
  const file = new Blocks();
  const length = new Uint32Array(1);
  for (const block of [
    ...[encoder.encode('glTF'), Uint32Array.of(2), length],
    ...[Uint32Array.of(text.length), encoder.encode('JSON'), text.joined(0x20)],
    ...[Uint32Array.of(binary.length), encoder.encode('BIN\0'), binary],
  ])
    file.add(block);
  length[0] = file.length;
  return file.joined();
}

/**
 * One binary glTF file of a model, its other files and its fields. The JSON is edited in place of going through the
 * library's document, which would drop every extension that it does not know.
 */
export function writeStoredFields(
  file: JSONDocument,
  geometries: readonly Geometry[],
  fields: readonly DistanceField[],
): Uint8Array {
  const json = structuredClone(file.json);
  const replaced = earlierViews(file);
  const views = json.bufferViews ?? [];
  while (replaced.has(views.length - 1)) views.pop();

  const binary = new Blocks();
  // A compressed view keeps its packed bytes, and unpacks into a second buffer that the file does not hold.
  let unpackedLength = 0;
  for (const [index, view] of views.entries()) {
    const packed = extensionOf<PackedView>(view, ...meshoptExtensions);
    const held = packed ?? view;
    Object.assign(held, { buffer: 0, byteOffset: binary.add(bytesInBuffer(file, held, `buffer view ${index}`)) });
    if (!packed) continue;
    Object.assign(view, { buffer: 1, byteOffset: unpackedLength });
    unpackedLength += Math.ceil(view.byteLength / 4) * 4;
  }
  const meshopt = meshoptExtensions.filter((name) => views.some((view) => extensionOf(view, name)));
  const unpacked = meshopt
    .slice(0, 1)
    .map((name) => ({ byteLength: unpackedLength, extensions: { [name]: { fallback: true } } }));
  if (meshopt.length) json.extensionsRequired = [...new Set([...(json.extensionsRequired ?? []), ...meshopt])];
  const addView = (data: ArrayBufferView): number =>
    views.push({ buffer: 0, byteOffset: binary.add(data), byteLength: data.byteLength }) - 1;
  for (const image of json.images ?? []) {
    if (image.uri === undefined) continue;
    const bytes = file.resources[image.uri];
    Object.assign(image, {
      uri: undefined,
      bufferView: addView(bytes),
      mimeType:
        image.mimeType ??
        ImageUtils.getMimeType(bytes) ??
        ImageUtils.extensionToMimeType(FileUtils.extension(image.uri)),
    });
  }
  const entries = fields.map(({ distances, colors, ...lattice }, index) => ({
    geometry: fingerprint(geometries[index]),
    ...lattice,
    distances: addView(distances),
    colors: colors && addView(colors),
  }));
  return glbOf(
    {
      ...json,
      bufferViews: views,
      buffers: [{ byteLength: binary.length }, ...unpacked],
      extensionsUsed: [...new Set([...(json.extensionsUsed ?? []), extensionName])],
      extensions: { ...json.extensions, [extensionName]: { version, fields: entries } },
    },
    binary.joined(),
  );
}
