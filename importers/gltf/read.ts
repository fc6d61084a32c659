import type { JSONDocument } from '@gltf-transform/core';
import type { Model } from '../../components/shape/model.ts';
import type { Reading } from '../../engine/assets/asset.ts';
import { Accessors } from './accessors.ts';
import { readClips } from './clips.ts';
import { openContainer, type ReadBeside } from './container.ts';
import {
  checkRequiredExtensions,
  dracoExtension,
  extensionOf,
  fieldsExtension,
  firstExtensions,
  meshoptExtensions,
  unreadExtensions,
} from './extensions.ts';
import { Inspector, pick } from './inspector.ts';
import { readLights } from './lights.ts';
import { Meshes } from './meshes.ts';
import { NodeTree } from './nodes.ts';
import { readStoredFields } from './stored.ts';
import { Textures } from './textures.ts';

type Contents = Omit<Model, 'type' | 'hash'>;

/** A file that `reprise bake` wrote is stored input, and one that requires what no earlier release read never is. */
function inspectorFor({ json }: JSONDocument, { isStored, noteAdjustment }: Reading): Inspector {
  const mayBeOld = (json.extensionsRequired ?? []).every((name) => firstExtensions.includes(name));
  return new Inspector({ isStored: mayBeOld && (isStored || !!extensionOf(json, fieldsExtension)), noteAdjustment });
}

/** Starts the decoders that the file needs. Where it holds plain data too, that is read and no decoder is loaded. */
async function openData(file: JSONDocument, tree: NodeTree, inspector: Inspector) {
  const { json } = file;
  const needsMeshopt = json.bufferViews?.some((view) => {
    const buffer = pick(json.buffers, view.buffer, 'buffer');
    return (
      extensionOf(view, ...meshoptExtensions) &&
      !buffer.uri &&
      (view.buffer > 0 || extensionOf(buffer, ...meshoptExtensions))
    );
  });
  const accessors = new Accessors(
    file,
    inspector,
    needsMeshopt ? await (await import('./meshopt.ts')).startMeshopt() : undefined,
  );
  const meshes = new Set(tree.inScene.flatMap((index) => json.nodes?.[index].mesh ?? []));
  const compressed = [...meshes]
    .flatMap((mesh) => pick(json.meshes, mesh, 'mesh').primitives ?? [])
    .filter(
      (primitive) =>
        extensionOf(primitive, dracoExtension) &&
        json.accessors?.[primitive.attributes?.POSITION]?.bufferView === undefined,
    );
  const unpacked = compressed.length
    ? await (await import('./draco.ts')).decodeDraco(json, compressed, accessors, inspector)
    : new Map();
  return { accessors, unpacked };
}

/** A glTF file, and the model of its default scene. */
export async function openGltf(
  bytes: Uint8Array,
  readBeside: ReadBeside,
  reading: Reading,
): Promise<{ file: JSONDocument; model: Contents }> {
  const file = await openContainer(bytes, readBeside);
  const { json } = file;
  const { edition } = reading;
  checkRequiredExtensions(json);
  const inspector = inspectorFor(file, reading);
  for (const name of unreadExtensions(json)) inspector.warnings.add(`${name} is not read`);
  const tree = new NodeTree(json, inspector);
  const { accessors, unpacked } = await openData(file, tree, inspector);
  const textures = new Textures(file, accessors, inspector);
  const isPosed = edition > 1;
  const { geometries, materials, parts, strokes, skins } = new Meshes({
    json,
    tree,
    accessors,
    textures,
    inspector,
    unpacked,
    isPosed,
  });
  const lights = readLights(json, tree, inspector);
  if (parts.length + strokes.length + lights.length === 0)
    throw new Error('its scene has no triangles, lines, points or lights');
  if (
    !isPosed &&
    (json.skins?.length ||
      tree.nodes.some(({ weights }) => weights.some(Boolean)) ||
      json.extensionsUsed?.includes('EXT_mesh_gpu_instancing'))
  )
    reading.noteAdjustment(
      'it stands as it did when this was recorded, without its skins, morph targets and instances',
    );
  const clips = readClips(json, tree, accessors, inspector);
  const images = await textures.decodeImages();
  const [{ nodes }, warnings] = [tree, [...inspector.warnings]];
  return {
    file,
    model: { edition, geometries, materials, images, parts, strokes, lights, nodes, skins, clips, warnings },
  };
}

export async function readGltf(bytes: Uint8Array, readBeside: ReadBeside, reading: Reading): Promise<Contents> {
  const { file, model } = await openGltf(bytes, readBeside, reading);
  const fields = readStoredFields(file, model.geometries);
  return fields ? { ...model, fields } : model;
}
