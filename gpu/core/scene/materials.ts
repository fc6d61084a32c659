import { meanColorOf } from '../../../components/image.ts';
import type { material, Surface } from '../../../components/material.ts';
import type { ModelMaterial } from '../../../components/shape/model.ts';
import type { Substance } from '../../../components/shape/substances.ts';
import type { ViewOf } from '../../../engine/component.ts';
import { vec3 } from '../../../engine/math/index.ts';
import { constants as materialConstants } from './material.wesl';

/** The material of one drawn thing, with every default worked out. */
export interface ResolvedMaterial {
  readonly color: vec3.ReadonlyVec3;
  readonly opacity: number;
  readonly emissive: vec3.ReadonlyVec3;
  readonly roughness: number;
  readonly metallic: number;
  readonly specular: number;
  readonly surface: number;
  readonly normalScale: number;
  readonly occlusionStrength: number;
  /** Texels with less alpha than this are holes. It is 0 for a material with none. */
  readonly cutoff: number;
  /** Whether textures and vertex colours give it alpha. */
  readonly blends: boolean;
  readonly isUnlit: boolean;
  /** The share of light that its transmission lets through. */
  readonly clearness: number;
}

const surfaceDefaults: Record<Surface, Pick<ResolvedMaterial, 'color' | 'roughness'>> = {
  plain: { color: [0.6, 0.6, 0.6], roughness: 0.7 },
  grassland: { color: [0.1, 0.145, 0.035], roughness: 0.95 },
  soil: { color: [0.26, 0.2, 0.135], roughness: 0.95 },
  rock: { color: [0.24, 0.225, 0.2], roughness: 0.85 },
  concrete: { color: [0.4, 0.39, 0.36], roughness: 0.9 },
  planks: { color: [0.36, 0.22, 0.11], roughness: 0.75 },
  wornPaint: { color: [0.11, 0.135, 0.07], roughness: 0.5 },
  tiles: { color: [0.3, 0.46, 0.52], roughness: 0.25 },
  masonry: { color: [0.3, 0.27, 0.22], roughness: 0.9 },
  foliage: { color: [0.06, 0.11, 0.03], roughness: 0.8 },
  sand: { color: [0.42, 0.32, 0.19], roughness: 0.9 },
  fracture: { color: [0.42, 0.41, 0.38], roughness: 0.95 },
  highland: { color: [0.1, 0.145, 0.035], roughness: 0.95 },
};

const white: vec3.Vec3 = [1, 1, 1];
/** Of an entity's own texture. */
const holeCutoff = 0.5;

export function surfaceOf(own: ViewOf<typeof material> | undefined, isGround: boolean): Surface {
  return own?.surface ?? (isGround ? 'grassland' : 'plain');
}

/** An entity's own material wins over its model's, which wins over the defaults of its surface. */
export function resolveMaterial(
  own: ViewOf<typeof material> | undefined,
  isGround: boolean,
  model?: ModelMaterial,
): ResolvedMaterial {
  const surface = surfaceOf(own, isGround);
  const blends = model?.alphaMode === 'BLEND';
  const color = own?.color ?? model?.color ?? (own?.texture ? white : surfaceDefaults[surface].color);
  const metallic = own?.metallic ?? model?.metallic ?? (own?.roughnessMetalTexture ? 1 : 0);
  const ownCutoff = own?.texture?.hasHoles && !blends ? holeCutoff : 0;
  return {
    color,
    opacity: (own?.opacity ?? 1) * (blends ? model.opacity : 1),
    emissive: own?.emissive ?? (own?.emissiveTexture ? white : (model?.emissive ?? [0, 0, 0])),
    roughness:
      own?.roughness ?? model?.roughness ?? (own?.roughnessMetalTexture ? 1 : surfaceDefaults[surface].roughness),
    metallic,
    specular: own?.specular ?? 1,
    surface: materialConstants[`${surface}Surface`],
    normalScale: own?.normalTexture ? 1 : model?.textures.normal ? model.normalScale : 0,
    occlusionStrength: model?.occlusionStrength ?? 0,
    cutoff: model?.alphaMode === 'MASK' ? model.alphaCutoff / Math.max(model.opacity, 1e-6) : ownCutoff,
    blends,
    isUnlit: model?.unlit ?? false,
    clearness: (model?.finish?.transmission ?? 0) * (1 - metallic) * Math.min((color[0] + color[1] + color[2]) / 3, 1),
  };
}

/** The same for what cannot sample an entity's own textures, such as a ray of bounced light: with their means. */
export function meanMaterial(
  own: ViewOf<typeof material> | undefined,
  isGround: boolean,
  model?: ModelMaterial,
): ResolvedMaterial {
  const resolved = resolveMaterial(own, isGround, model);
  const { texture, emissiveTexture } = own ?? {};
  if (!texture && !emissiveTexture) return resolved;
  const color = vec3.multiply(resolved.color, texture ? meanColorOf(texture) : white);
  return {
    ...resolved,
    color,
    emissive: vec3.multiply(resolved.emissive, emissiveTexture ? meanColorOf(emissiveTexture) : white),
  };
}

/** The material of the faces that a break has opened. Those of a clear solid are as clear as its outside. */
export function insideLook(
  own: ViewOf<typeof material> | undefined,
  { color, surface }: Pick<Substance, 'color' | 'surface'>,
): ViewOf<typeof material> {
  const opacity = own?.opacity ?? 1;
  // Stone is much the same all through.
  const isStone = own?.surface === 'masonry' || own?.surface === 'rock' || own?.surface === 'concrete';
  return {
    color: isStone ? vec3.lerp(resolveMaterial(own, false).color, color, 0.25) : color,
    surface,
    opacity,
    specular: 1,
    roughness: opacity < 1 ? own?.roughness : 0.9,
  } as ViewOf<typeof material>;
}
