import type { Asset } from '../../engine/assets/asset.ts';
import type { DistanceField } from '../../engine/geometry/distance-field/field.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Image } from '../image.ts';
import type { Clip, Deformation, ModelNode, Skin } from '../rig/rig.ts';

export interface Bounds {
  min: vec3.Vec3;
  max: vec3.Vec3;
}

/** Triangles, counter-clockwise seen from the front. With no normals they are shaded flat. */
export interface Geometry {
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
  readonly normals?: Float32Array;
  /** Four to a vertex; the last is the bitangent's sign. */
  readonly tangents?: Float32Array;
  /** The coordinates of its material's first texture, after that texture's transform. This is layout 0. */
  readonly uvs?: Float32Array;
  /** Layouts from 1 up, for textures that have other coordinates or another transform. */
  readonly moreUvs?: readonly Float32Array[];
  /** Linear RGBA. */
  readonly colors?: Float32Array;
  /** For one that has a skin or morph targets. The vertices above are in the model's default pose. */
  readonly deformation?: Deformation;
}

export type Wrap = 'repeat' | 'mirror-repeat' | 'clamp-to-edge';

export interface ModelTexture {
  /** An index into the model's images. */
  readonly image: number;
  /** Which of a geometry's coordinates it is laid out by. */
  readonly layout: number;
  readonly wrap: readonly [Wrap, Wrap];
  /** Its texels show as squares from close by. */
  readonly nearest: boolean;
  /** How it is filtered from afar. */
  readonly minFilter: 'mipmaps' | 'linear' | 'nearest';
}

export const textureSlots = ['baseColor', 'normal', 'roughnessMetal', 'emissive', 'occlusion'] as const;
export const finishSlots = [
  'transmission',
  'specular',
  'specularColor',
  'clearCoat',
  'clearCoatRoughness',
  'clearCoatNormal',
] as const;
export type TextureSlot = (typeof textureSlots)[number] | (typeof finishSlots)[number];

/** What glTF's extensions add to a material: transmission, specular, index of refraction and clear coat. */
export interface Finish {
  readonly transmission: number;
  readonly specular: number;
  readonly specularColor: vec3.Vec3;
  readonly ior: number;
  readonly clearCoat: number;
  readonly clearCoatRoughness: number;
  readonly clearCoatNormalScale: number;
}

export interface ModelMaterial {
  readonly color: vec3.Vec3;
  readonly opacity: number;
  readonly alphaMode: 'OPAQUE' | 'MASK' | 'BLEND';
  readonly alphaCutoff: number;
  readonly roughness: number;
  readonly metallic: number;
  readonly emissive: vec3.Vec3;
  readonly normalScale: number;
  readonly occlusionStrength: number;
  readonly doubleSided: boolean;
  /** It shows its own colour, whatever the light. */
  readonly unlit: boolean;
  readonly finish?: Finish;
  readonly textures: Readonly<Partial<Record<TextureSlot, ModelTexture>>>;
}

/** One geometry at one place in a model. */
export interface ModelPart {
  readonly geometry: number;
  readonly material: number;
  /** Column-major, into the model's frame, in the default pose. A negative determinant turns the triangles over. */
  readonly matrix: readonly number[];
  readonly node: number;
  /** For one of a node's many instances, the matrix into that node's frame. */
  readonly instance?: readonly number[];
}

/** Points or lines. They are drawn one pixel wide, and nothing collides with them. */
export interface ModelStroke extends Omit<ModelPart, 'geometry'> {
  /** Its indices are the two ends of each line. A point is a line of no length. */
  readonly lines: Geometry;
}

export interface ModelLight {
  /** It shines along this node's −Z. */
  readonly node: number;
  readonly kind: 'point' | 'spot' | 'directional';
  /** Irradiance for each channel: at 1 m, unless it is directional. */
  readonly intensity: vec3.Vec3;
  readonly range: number | undefined;
  /** The cosines of the angles at which a spot's light starts to fade, and is gone. */
  readonly cone: vec3.Vec2;
}

export interface Model extends Asset {
  readonly type: 'model';
  /** Which reading of its file it is. The first left out skins, morph targets and instances. */
  readonly edition: number;
  readonly geometries: readonly Geometry[];
  readonly materials: readonly ModelMaterial[];
  readonly images: readonly Image[];
  readonly parts: readonly ModelPart[];
  readonly strokes: readonly ModelStroke[];
  readonly lights: readonly ModelLight[];
  /** Each comes after its parent. */
  readonly nodes: readonly ModelNode[];
  readonly skins: readonly Skin[];
  readonly clips: readonly Clip[];
  /** One for each geometry, if `reprise bake` stored them. */
  readonly fields?: readonly DistanceField[];
}

/** Names a model's content, for caches that outlast a world. */
export const modelKey = ({ hash, edition }: Model): string => `${hash}.${edition}`;

/** A vertex of a part, in the model's frame. */
export function partVertex(
  { matrix: m }: Pick<ModelPart, 'matrix'>,
  { positions }: { readonly positions: ArrayLike<number> },
  vertex: number,
): vec3.Vec3 {
  const [x, y, z] = [positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2]];
  return [
    m[0] * x + m[4] * y + m[8] * z + m[12],
    m[1] * x + m[5] * y + m[9] * z + m[13],
    m[2] * x + m[6] * y + m[10] * z + m[14],
  ];
}

/** A model's triangle count, and the bounds of its triangles after `place`. */
export function measureModel(
  model: Pick<Model, 'parts' | 'geometries'>,
  place = (point: vec3.Vec3): vec3.Vec3 => point,
): { triangles: number; bounds: Bounds } {
  const bounds: Bounds = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  let triangles = 0;
  for (const part of model.parts) {
    const geometry = model.geometries[part.geometry];
    triangles += geometry.indices.length / 3;
    for (const vertex of geometry.indices) {
      const point = place(partVertex(part, geometry, vertex));
      bounds.min = vec3.min(bounds.min, point);
      bounds.max = vec3.max(bounds.max, point);
    }
  }
  return { triangles, bounds };
}
