import type { GLTF } from '@gltf-transform/core';
import type { Plain } from '../../engine/fields/parse.ts';

export const dracoExtension = 'KHR_draco_mesh_compression';
export const meshoptExtensions = ['EXT_meshopt_compression', 'KHR_meshopt_compression'];
export const imageExtensions = ['EXT_texture_webp', 'KHR_texture_basisu'];
export const fieldsExtension = 'REPRISE_distance_fields';

/** No release has opened a file that requires any other. */
export const firstExtensions = ['KHR_materials_emissive_strength', 'KHR_mesh_quantization', 'KHR_texture_transform'];

const readExtensions = [
  ...firstExtensions,
  ...meshoptExtensions,
  ...imageExtensions,
  dracoExtension,
  fieldsExtension,
  'EXT_mesh_gpu_instancing',
  'KHR_lights_punctual',
  'KHR_materials_clearcoat',
  'KHR_materials_ior',
  'KHR_materials_specular',
  'KHR_materials_transmission',
  'KHR_materials_unlit',
];

/** These leave the picture of the default scene as it is. */
const harmlessExtensions = ['KHR_materials_variants', 'KHR_xmp', 'KHR_xmp_json_ld'];

const isUnread = (name: string): boolean => !readExtensions.includes(name) && !harmlessExtensions.includes(name);

export function checkRequiredExtensions({ extensionsRequired }: GLTF.IGLTF): void {
  const unread = extensionsRequired?.find(isUnread);
  if (unread) throw new Error(`it requires ${unread}, which is not read; export it without that extension`);
}

/** The extensions that a file lists, or has on its main objects without listing them, and that are not read. */
export function unreadExtensions(json: GLTF.IGLTF): string[] {
  const primitives = json.meshes?.flatMap((mesh) => mesh.primitives ?? []);
  const holders = [[json], json.nodes, json.materials, json.textures, primitives].flatMap<GLTF.IProperty>(
    (list) => list ?? [],
  );
  const listed = Array.isArray(json.extensionsUsed) ? json.extensionsUsed : [];
  return [...new Set([...listed, ...holders.flatMap((holder) => Object.keys(holder.extensions ?? {}))])].filter(
    isUnread,
  );
}

/** The first of some extensions that an object has. */
export function extensionOf<Extension = Plain>(
  holder: GLTF.IProperty | undefined,
  ...names: string[]
): Extension | undefined {
  return names.map((name) => holder?.extensions?.[name]).find(Boolean) as Extension | undefined;
}
