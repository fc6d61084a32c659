import { type Model, modelKey } from '../../components/shape/model.ts';
import { bakeModelFields } from '../../components/shape/model-fields.ts';
import { paintOf } from '../../components/shape/paint.ts';
import type { DistanceField } from '../../engine/geometry/distance-field/field.ts';
import { vec3 } from '../../engine/math/index.ts';
import { FrameCache } from '../core/device/cache.ts';
import { createTexture, type ViewedTexture } from '../core/device/resources.ts';

/** For each geometry of a model: its field, and the mean of its emissive texture. */
interface ModelFields {
  readonly fields: readonly DistanceField[];
  readonly glows: readonly vec3.ReadonlyVec3[];
}

/** Frames that a model's fields outlast its last use, since they are slow to bake. */
const mostIdleFrames = 600;
/** The longest side of a 3D texture that every device has, in texels. */
const longestSide = 2048;
/** As many texels as fill 256 MB. */
const mostTexels = 1 << 25;
const glowSamples = 1024;

/** The bits of the nearest half float, for a value in its range. */
function halfBits(value: number): number {
  const size = Math.abs(value);
  const exponent = Math.max(Math.floor(Math.log2(size)), -14);
  return (value < 0 ? 0x8000 : 0) + ((exponent + 14) << 10) + Math.round(size * 2 ** (10 - exponent));
}

function texelsOf({ distances, colors, voxelSize }: DistanceField): Uint16Array {
  const shades = Uint16Array.from({ length: 256 }, (_, byte) => halfBits(byte / 255));
  const texels = new Uint16Array(distances.length * 4);
  for (let sample = 0; sample < distances.length; sample++) {
    for (let part = 0; part < 3; part++) texels[sample * 4 + part] = shades[colors?.[sample * 3 + part] ?? 255];
    texels[sample * 4 + 3] = halfBits(distances[sample] / voxelSize);
  }
  return texels;
}

function meanGlow(model: Model, geometry: number): vec3.Vec3 {
  const part = model.parts.find((candidate) => candidate.geometry === geometry);
  const paint = part && paintOf(model, part, 'emissive');
  if (!paint) return [1, 1, 1];
  const triangles = model.geometries[geometry].indices.length / 3;
  let sum: vec3.Vec3 = [0, 0, 0];
  for (let sample = 0; sample < glowSamples; sample++) {
    const triangle = Math.floor(((sample + 0.5) / glowSamples) * triangles);
    sum = vec3.add(sum, paint(triangle, ...spreadOverTriangle(sample)));
  }
  return vec3.scale(sum, 1 / glowSamples);
}

/** Weights of the second and third corner that cover a triangle evenly, from the R2 sequence (Roberts 2018). */
export function spreadOverTriangle(index: number): vec3.Vec2 {
  const [u, v] = [(0.5 + index * 0.7548776662) % 1, (0.5 + index * 0.569840291) % 1];
  return u + v > 1 ? [1 - u, 1 - v] : [u, v];
}

/** The fields of models, baked here unless they came with them, and the atlas that holds those in use. */
export class MeshFields {
  readonly #models = new FrameCache<ModelFields>(undefined, mostIdleFrames);
  #packed = new Map<DistanceField, vec3.Vec3 | undefined>();
  #atlas: ViewedTexture;

  constructor(private readonly device: GPUDevice) {
    this.#atlas = this.#create([1, 1, 1]);
  }

  get view(): GPUTextureView {
    return this.#atlas.view;
  }

  of(model: Model): ModelFields {
    return this.#models.get(modelKey(model), () => ({
      fields: model.fields ?? bakeModelFields(model),
      glows: model.geometries.map((_, geometry) => meanGlow(model, geometry)),
    }));
  }

  /** Where each field is in the atlas; `undefined` for one that there is no room for. */
  pack(fields: ReadonlySet<DistanceField>): ReadonlyMap<DistanceField, vec3.Vec3 | undefined> {
    // Filtering rounds differently elsewhere in a texture, so the layout must follow from the snapshot alone.
    const before = [...this.#packed.keys()];
    if (fields.size === before.length && [...fields].every((field, index) => field === before[index]))
      return this.#packed;
    this.#packed = new Map();
    let size: vec3.Vec3 = [1, 1, 1];
    let next: vec3.Vec3 = [0, 0, 0];
    for (const field of fields) {
      const corner: vec3.Vec3 = next[2] + field.counts[2] > longestSide ? [size[0], 0, 0] : next;
      const grown = vec3.max(size, vec3.add(corner, field.counts));
      const fits = grown[0] <= longestSide && grown[0] * grown[1] * grown[2] <= mostTexels;
      this.#packed.set(field, fits ? corner : undefined);
      if (fits) [size, next] = [grown, [corner[0], 0, corner[2] + field.counts[2]]];
    }
    this.#atlas.texture.destroy();
    this.#atlas = this.#create(size);
    for (const [field, origin] of this.#packed) {
      const layout = { bytesPerRow: field.counts[0] * 8, rowsPerImage: field.counts[1] };
      if (origin)
        this.device.queue.writeTexture({ texture: this.#atlas.texture, origin }, texelsOf(field), layout, field.counts);
    }
    return this.#packed;
  }

  endFrame(): void {
    this.#models.endFrame();
  }

  dispose(): void {
    this.#atlas.texture.destroy();
  }

  #create(size: vec3.Vec3): ViewedTexture {
    return createTexture(this.device, 'mesh fields', { format: 'rgba16float', size, dimension: '3d' });
  }
}
