import type { GLTF } from '@gltf-transform/core';
import {
  type Finish,
  type ModelMaterial,
  type ModelTexture,
  type TextureSlot,
  textureSlots,
} from '../../components/shape/model.ts';
import type { Plain } from '../../engine/fields/parse.ts';
import { vec3 } from '../../engine/math/index.ts';
import { extensionOf } from './extensions.ts';
import type { Inspector } from './inspector.ts';
import { type Layout, readLayout, type Textures } from './textures.ts';

const share = [0, 1] as const;
const positive = [0, Infinity] as const;

/** A material, and the layouts that a geometry needs for its textures. */
export interface LaidOutMaterial {
  readonly material: ModelMaterial;
  readonly layouts: readonly Layout[];
}

/** The objects of a material that hold its values, with their places for messages. */
function sectionsOf(material: GLTF.IMaterial, place: string, inspector: Inspector) {
  const section = (name: string, values: object | undefined) => {
    const given = (values ?? {}) as Plain;
    const placeOf = (key: string): string => `${place}${name}.${key}`;
    return {
      isPresent: values !== undefined,
      given,
      placeOf,
      number: (key: string, otherwise: number, range: readonly [number, number] = share): number =>
        inspector.number(placeOf(key), given[key], otherwise, range),
      color: <List extends number[]>(key: string, otherwise: List): List =>
        inspector.numbers(placeOf(key), given[key], otherwise, positive),
      /** A number that belongs to one use of a texture. */
      ofTexture: (texture: string, key: string, range?: readonly [number, number]): number =>
        inspector.number(placeOf(`${texture}.${key}`), (given[texture] as Plain | undefined)?.[key], 1, range),
    };
  };
  const extension = (name: string) => section(`.KHR_materials_${name}`, extensionOf(material, `KHR_materials_${name}`));
  return {
    core: section('', material),
    metal: section('.pbrMetallicRoughness', material.pbrMetallicRoughness),
    glow: extension('emissive_strength'),
    unlit: extension('unlit'),
    transmission: extension('transmission'),
    specular: extension('specular'),
    ior: extension('ior'),
    coat: extension('clearcoat'),
  };
}

type Sections = ReturnType<typeof sectionsOf>;

/** The base colour's comes first, so that it has layout 0, by which holes are cut. */
const textureKeys: readonly (readonly [TextureSlot, keyof Sections, string])[] = [
  ['baseColor', 'metal', 'baseColorTexture'],
  ['normal', 'core', 'normalTexture'],
  ['roughnessMetal', 'metal', 'metallicRoughnessTexture'],
  ['emissive', 'core', 'emissiveTexture'],
  ['occlusion', 'core', 'occlusionTexture'],
  ['transmission', 'transmission', 'transmissionTexture'],
  ['specular', 'specular', 'specularTexture'],
  ['specularColor', 'specular', 'specularColorTexture'],
  ['clearCoat', 'coat', 'clearcoatTexture'],
  ['clearCoatRoughness', 'coat', 'clearcoatRoughnessTexture'],
  ['clearCoatNormal', 'coat', 'clearcoatNormalTexture'],
];

function readFinish({ transmission, specular, ior, coat }: Sections): Finish | undefined {
  if (![transmission, specular, ior, coat].some(({ isPresent }) => isPresent)) return undefined;
  return {
    transmission: transmission.number('transmissionFactor', 0),
    specular: specular.number('specularFactor', 1),
    specularColor: specular.color('specularColorFactor', [1, 1, 1]),
    ior: ior.number('ior', 1.5, positive),
    clearCoat: coat.number('clearcoatFactor', 0),
    clearCoatRoughness: coat.number('clearcoatRoughnessFactor', 0),
    clearCoatNormalScale: coat.ofTexture('clearcoatNormalTexture', 'scale'),
  };
}

export function readMaterial(
  given: GLTF.IMaterial,
  place: string,
  images: Textures,
  inspector: Inspector,
): LaidOutMaterial {
  const sections = sectionsOf(given, place, inspector);
  const { core, metal, glow } = sections;
  const unlit = sections.unlit.isPresent;
  const layouts: Layout[] = [];
  const textures: Partial<Record<TextureSlot, ModelTexture>> = {};
  for (const [slot, section, key] of unlit ? textureKeys.slice(0, 1) : textureKeys) {
    const use = sections[section].given[key] as GLTF.ITextureInfo | undefined;
    if (use === undefined) continue;
    const layout = readLayout(sections[section].placeOf(key), use ?? {}, inspector);
    // Every release has read the core's textures that share the first one's coordinates.
    const isNeeded = textureSlots.some((other) => other === slot) && layout.set === (layouts[0] ?? layout).set;
    const read = (): ReturnType<Textures['read']> => images.read(use?.index, isNeeded);
    const texture = isNeeded ? read() : inspector.attempt('that is left out', read);
    if (!texture) continue;
    const known = layouts.findIndex((other) => JSON.stringify(other) === JSON.stringify(layout));
    textures[slot] = { ...texture, layout: known < 0 ? layouts.push(layout) - 1 : known };
  }
  const [red, green, blue, opacity] = metal.color('baseColorFactor', [1, 1, 1, 1]);
  const emissive = vec3.scale(
    core.color<vec3.Vec3>('emissiveFactor', [0, 0, 0]),
    glow.number('emissiveStrength', 1, positive),
  );
  const material: ModelMaterial = {
    color: [red, green, blue],
    opacity: Math.min(opacity, 1),
    alphaMode: inspector.choice(core.placeOf('alphaMode'), given.alphaMode, ['OPAQUE', 'MASK', 'BLEND']),
    alphaCutoff: core.number('alphaCutoff', 0.5, positive),
    roughness: metal.number('roughnessFactor', 1),
    metallic: metal.number('metallicFactor', 1),
    emissive: unlit ? [0, 0, 0] : emissive,
    normalScale: core.ofTexture('normalTexture', 'scale'),
    occlusionStrength: core.ofTexture('occlusionTexture', 'strength', share),
    doubleSided: inspector.choice(core.placeOf('doubleSided'), given.doubleSided, [false, true]),
    unlit,
    finish: unlit ? undefined : readFinish(sections),
    textures,
  };
  return { material, layouts };
}
