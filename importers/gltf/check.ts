import { Accessor, GLB_BUFFER, type GLTF, type JSONDocument } from '@gltf-transform/core';

/** An accessor with no buffer costs memory that the file's size does not bound. */
const mostElements = 1 << 26;

function pick<Item>(list: readonly Item[] | undefined, index: number, what: string): Item {
  const item = list?.[index];
  if (item === undefined) throw new Error(`it uses ${what} ${index}, which it does not have`);
  return item;
}

function checkData({ json, resources }: JSONDocument): void {
  for (const [index, { buffer, byteOffset = 0, byteLength }] of (json.bufferViews ?? []).entries()) {
    const held = resources[pick(json.buffers, buffer, 'buffer').uri ?? GLB_BUFFER]?.byteLength ?? 0;
    if (byteOffset + byteLength > held)
      throw new Error(`buffer view ${index} needs ${byteOffset + byteLength} bytes, and its buffer has ${held}`);
  }
  for (const [index, accessor] of (json.accessors ?? []).entries()) {
    const { bufferView, byteOffset = 0, count, type, componentType, sparse } = accessor;
    if (!(count <= mostElements))
      throw new Error(`accessor ${index} has ${count} elements; at most ${mostElements} are allowed`);
    for (const part of sparse ? [sparse.indices, sparse.values] : []) {
      pick(json.bufferViews, part.bufferView, 'buffer view');
      // Where this is left out, the library would take the accessor's own offset in place of 0.
      part.byteOffset ??= 0;
    }
    if (bufferView === undefined) continue;
    const size = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
    const { byteStride = size, byteLength } = pick(json.bufferViews, bufferView, 'buffer view');
    if (byteOffset + (count - 1) * byteStride + size > byteLength)
      throw new Error(`accessor ${index} runs past the end of buffer view ${bufferView}`);
  }
}

function checkTextures(json: GLTF.IGLTF): void {
  for (const { bufferView } of json.images ?? [])
    if (bufferView !== undefined) pick(json.bufferViews, bufferView, 'buffer view');
  const uses = (json.materials ?? []).flatMap((material) => [
    material.pbrMetallicRoughness?.baseColorTexture,
    material.pbrMetallicRoughness?.metallicRoughnessTexture,
    material.normalTexture,
    material.emissiveTexture,
    material.occlusionTexture,
  ]);
  for (const use of uses) {
    const sampler = use && pick(json.textures, use.index, 'texture').sampler;
    if (sampler !== undefined) pick(json.samplers, sampler, 'sampler');
  }
}

function checkScene(json: GLTF.IGLTF): void {
  for (const child of (json.nodes ?? []).flatMap((node) => node.children ?? [])) pick(json.nodes, child, 'node');
  const reached = new Set<number>();
  const waiting = [...(json.scenes?.length ? (pick(json.scenes, json.scene ?? 0, 'scene').nodes ?? []) : [])];
  for (const index of waiting) {
    if (reached.has(index)) throw new Error(`node ${index} has two parents, or is its own ancestor`);
    reached.add(index);
    const { mesh, children = [] } = pick(json.nodes, index, 'node');
    for (const child of children) waiting.push(child);
    if (mesh !== undefined) pick(json.meshes, mesh, 'mesh');
  }
  for (const { attributes, indices, material } of (json.meshes ?? []).flatMap((mesh) => mesh.primitives ?? [])) {
    for (const accessor of [...Object.values(attributes ?? {}), indices])
      if (accessor !== undefined) pick(json.accessors, accessor, 'accessor');
    if (material !== undefined) pick(json.materials, material, 'material');
  }
}

/** Refuses what the library would read wrongly in silence, or fail on without naming the cause. */
export function checkGltf(file: JSONDocument, extensions: readonly string[]): void {
  if (!file.json.asset) throw new Error('it is not a glTF file');
  const unread = file.json.extensionsRequired?.find((name) => !extensions.includes(name));
  if (unread) throw new Error(`it requires ${unread}, which is not read; export it without that extension`);
  checkData(file);
  checkTextures(file.json);
  checkScene(file.json);
}

/** A binary glTF file states its length after its magic word and version. */
export function checkGlbLength(bytes: Uint8Array): void {
  if (bytes.length < 12 || new TextDecoder().decode(bytes.subarray(0, 4)) !== 'glTF') return;
  const stated = new DataView(bytes.buffer, bytes.byteOffset).getUint32(8, true);
  if (stated > bytes.length) throw new Error(`it is cut short: ${bytes.length} of its ${stated} bytes are there`);
}
