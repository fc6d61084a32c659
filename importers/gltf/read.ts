import {
  type JSONDocument,
  Logger,
  type Material,
  PlatformIO,
  type Primitive,
  type Texture,
  TextureInfo,
} from '@gltf-transform/core';
import {
  type EmissiveStrength,
  KHRMaterialsEmissiveStrength,
  KHRMeshQuantization,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
import type {
  Geometry,
  Model,
  ModelMaterial,
  ModelPart,
  ModelTexture,
  TextureSlot,
  Wrap,
} from '../../components/shape/model.ts';
import { scale } from '../../engine/math/vec3.ts';
import { readImage } from '../images/decode.ts';
import { checkGlbLength, checkGltf } from './check.ts';
import { readGeometry } from './geometry.ts';
import { readStoredFields } from './stored.ts';

type ReadBeside = (uri: string) => Promise<Uint8Array>;
type Contents = Omit<Model, 'type' | 'hash'>;
type Bytes = Uint8Array<ArrayBuffer>;

/** Gives the library the model's bytes under the empty name, and its other files through the world's reader. */
class ModelReader extends PlatformIO {
  constructor(
    private readonly bytes: Uint8Array,
    private readonly readBeside: ReadBeside,
  ) {
    super();
  }

  protected readURI(uri: string, type: 'view'): Promise<Bytes>;
  protected readURI(uri: string, type: 'text'): Promise<string>;
  protected async readURI(uri: string, type: 'view' | 'text'): Promise<Bytes | string> {
    const bytes = Uint8Array.from(uri ? await this.readBeside(uri) : this.bytes);
    return type === 'text' ? new TextDecoder().decode(bytes) : bytes;
  }

  protected resolve(_folder: string, uri: string): string {
    return uri;
  }

  protected dirname(): string {
    return '';
  }
}

function texturesOf(material: Material): [TextureSlot, Texture, TextureInfo][] {
  const slots: [TextureSlot, Texture | null, TextureInfo | null][] = [
    ['baseColor', material.getBaseColorTexture(), material.getBaseColorTextureInfo()],
    ['normal', material.getNormalTexture(), material.getNormalTextureInfo()],
    ['roughnessMetal', material.getMetallicRoughnessTexture(), material.getMetallicRoughnessTextureInfo()],
    ['emissive', material.getEmissiveTexture(), material.getEmissiveTextureInfo()],
    ['occlusion', material.getOcclusionTexture(), material.getOcclusionTextureInfo()],
  ];
  const present = slots.filter((slot): slot is [TextureSlot, Texture, TextureInfo] => slot[1] !== null);
  // A vertex has one pair of coordinates, so a texture laid out by another pair would land in the wrong place.
  return present.filter(([, , info]) => info.getTexCoord() === present[0][2].getTexCoord());
}

function wrapOf(mode: number): Wrap {
  if (mode === TextureInfo.WrapMode.CLAMP_TO_EDGE) return 'clamp-to-edge';
  return mode === TextureInfo.WrapMode.MIRRORED_REPEAT ? 'mirror-repeat' : 'repeat';
}

function readMaterial(material: Material, imageOf: (texture: Texture) => number): ModelMaterial {
  const [red, green, blue, opacity] = material.getBaseColorFactor();
  const strength =
    material.getExtension<EmissiveStrength>('KHR_materials_emissive_strength')?.getEmissiveStrength() ?? 1;
  const textures = texturesOf(material).map(([slot, texture, info]): [TextureSlot, ModelTexture] => [
    slot,
    {
      image: imageOf(texture),
      wrap: [wrapOf(info.getWrapS()), wrapOf(info.getWrapT())],
      nearest: info.getMagFilter() === TextureInfo.MagFilter.NEAREST,
    },
  ]);
  return {
    color: [red, green, blue],
    opacity,
    alphaMode: material.getAlphaMode(),
    alphaCutoff: material.getAlphaCutoff(),
    roughness: material.getRoughnessFactor(),
    metallic: material.getMetallicFactor(),
    emissive: scale(material.getEmissiveFactor(), strength),
    normalScale: material.getNormalScale(),
    occlusionStrength: material.getOcclusionStrength(),
    doubleSided: material.getDoubleSided(),
    textures: Object.fromEntries(textures),
  };
}

/** The position of `item` in `list`, which it joins if it is new. */
function indexIn<Item>(list: Item[], item: Item): number {
  return list.includes(item) ? list.indexOf(item) : list.push(item) - 1;
}

/** A glTF file, and its default scene at rest: animations, skins and morph targets are not applied. */
export async function openGltf(
  bytes: Uint8Array,
  readBeside: ReadBeside,
): Promise<{ file: JSONDocument; model: Contents }> {
  const extensions = [KHRMaterialsEmissiveStrength, KHRMeshQuantization, KHRTextureTransform];
  const reader = new ModelReader(bytes, readBeside)
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions(extensions);
  checkGlbLength(bytes);
  const file = await reader.readAsJSON('').catch((error: Error) => {
    const isUnreadable = error instanceof SyntaxError || error instanceof RangeError;
    throw isUnreadable ? new Error(`it is not a glTF file (${error.message})`) : error;
  });
  checkGltf(
    file,
    extensions.map(({ EXTENSION_NAME }) => EXTENSION_NAME),
  );
  const document = await reader.readJSON(file);
  const root = document.getRoot();
  const defaultMaterial = document.createMaterial();
  const geometries: Geometry[] = [];
  const geometryOf = new Map<Primitive, number>();
  const used: Material[] = [];
  const parts: ModelPart[] = [];
  (root.getDefaultScene() ?? root.listScenes()[0])?.traverse((node) => {
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      const material = primitive.getMaterial() ?? defaultMaterial;
      if (!geometryOf.has(primitive)) {
        const geometry = readGeometry(primitive, texturesOf(material)[0]?.[2]);
        if (!geometry) continue;
        geometryOf.set(primitive, geometries.push(geometry) - 1);
      }
      // The library's last bits may differ between engines; single precision is also all that the file has.
      const matrix = node.getWorldMatrix().map(Math.fround);
      // A matrix that scales to nothing, which is a way to hide a node, decomposes to NaN.
      if (!matrix.every(Number.isFinite)) continue;
      parts.push({ geometry: geometryOf.get(primitive) as number, material: indexIn(used, material), matrix });
    }
  });
  if (parts.length === 0) throw new Error('its scene has no triangles');
  const textures: Texture[] = [];
  const materials = used.map((material) => readMaterial(material, (texture) => indexIn(textures, texture)));
  const images = textures.map((texture) => {
    try {
      return readImage(texture.getImage() as Uint8Array);
    } catch (cause) {
      throw new Error(
        `its image "${texture.getURI() || texture.getName()}" is not a usable PNG or JPEG: ${(cause as Error).message}`,
      );
    }
  });
  return { file, model: { geometries, materials, images, parts } };
}

export async function readGltf(bytes: Uint8Array, readBeside: ReadBeside): Promise<Contents> {
  const { file, model } = await openGltf(bytes, readBeside);
  const fields = readStoredFields(file, model.geometries);
  return fields ? { ...model, fields } : model;
}
