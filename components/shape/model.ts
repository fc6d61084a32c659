import type { Asset } from '../../engine/assets/asset.ts';
import type { DistanceField } from '../../engine/geometry/distance-field/field.ts';
import { vec3 } from '../../engine/math/index.ts';

/** RGBA bytes, rows top first. */
export interface Image {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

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
  readonly uvs?: Float32Array;
  /** Linear RGBA. */
  readonly colors?: Float32Array;
}

export type Wrap = 'repeat' | 'mirror-repeat' | 'clamp-to-edge';

export interface ModelTexture {
  /** An index into the model's images. */
  readonly image: number;
  readonly wrap: readonly [Wrap, Wrap];
  readonly nearest: boolean;
}

export const textureSlots = ['baseColor', 'normal', 'roughnessMetal', 'emissive', 'occlusion'] as const;
export type TextureSlot = (typeof textureSlots)[number];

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
  readonly textures: Readonly<Partial<Record<TextureSlot, ModelTexture>>>;
}

/** One geometry at one place in a model. */
export interface ModelPart {
  readonly geometry: number;
  readonly material: number;
  /** Column-major, into the model's frame. A negative determinant turns the triangles over. */
  readonly matrix: readonly number[];
}

export interface Model extends Asset {
  readonly type: 'model';
  readonly geometries: readonly Geometry[];
  readonly materials: readonly ModelMaterial[];
  readonly images: readonly Image[];
  readonly parts: readonly ModelPart[];
  /** One for each geometry, if `reprise bake` stored them. */
  readonly fields?: readonly DistanceField[];
}

/** A vertex of a part, in the model's frame. */
export function partVertex({ matrix: m }: ModelPart, { positions }: Geometry, vertex: number): vec3.Vec3 {
  const [x, y, z] = [positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2]];
  return [
    m[0] * x + m[4] * y + m[8] * z + m[12],
    m[1] * x + m[5] * y + m[9] * z + m[13],
    m[2] * x + m[6] * y + m[10] * z + m[14],
  ];
}

/** A model's triangle count, and the bounds of its triangles after `place`. */
export function measureModel(
  model: Model,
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
