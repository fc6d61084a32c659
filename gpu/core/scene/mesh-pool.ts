import type { Geometry } from '../../../components/shape/model.ts';
import { RepriseError } from '../../../engine/error.ts';
import { clamp, vec3 } from '../../../engine/math/index.ts';
import { scalarViews, wordOf } from '../device/structs.ts';
import type { Frame } from '../graph/frame.ts';
import meshModule, { Vertex } from './meshes.wesl';
import type { MeshSource } from './shapes.ts';

export interface Mesh {
  readonly key: string;
  readonly center: vec3.Vec3;
  readonly halfExtents: vec3.Vec3;
  readonly hasNormals: boolean;
  readonly hasTangents: boolean;
  /** The segments round a level of detail of a curved shape, or else 0. */
  readonly segments: number;
  readonly vertices: ArrayBuffer;
  readonly indices: Uint32Array;
  readonly moreUvs: readonly Float32Array[];
  /** Where it is in the pool's buffers, once `upload` has run. */
  baseVertex: number;
  firstIndex: number;
}

const vertexMembers = ['position', 'normal', 'uv', 'color', 'tangent'] as const;

/** The inverse of `unpackDirection` in maths.wesl. */
function packDirection(values: Float32Array | undefined, at: number): number {
  if (!values) return 0;
  const total = Math.abs(values[at]) + Math.abs(values[at + 1]) + Math.abs(values[at + 2]) || 1;
  let [x, y] = [values[at] / total, values[at + 1] / total];
  if (values[at + 2] < 0) [x, y] = [(1 - Math.abs(y)) * (x < 0 ? -1 : 1), (1 - Math.abs(x)) * (y < 0 ? -1 : 1)];
  return (Math.round(x * 32767) & 0xffff) | (Math.round(y * 32767) << 16);
}

/** Packs a colour as `colorOf` in meshes.wesl reads it. */
function packColor(colors: Float32Array | undefined, at: number): number {
  if (!colors) return 0xffffffff;
  let bits = 0;
  for (let channel = 0; channel < 4; channel++)
    bits |= Math.round(Math.sqrt(clamp(colors[at + channel], 0, 1)) * 255) << (channel * 8);
  return bits;
}

/** Writes vertices in the layout of meshes.wesl. */
export function packVertices({ positions, normals, tangents, uvs, colors }: Omit<Geometry, 'indices'>): ArrayBuffer {
  const count = positions.length / 3;
  const { f32, u32 } = scalarViews(new ArrayBuffer(count * Vertex.size));
  const [position, normal, uv, color, tangent] = vertexMembers.map((name) => wordOf(Vertex, name));
  for (let vertex = 0, at = 0; vertex < count; vertex++, at += Vertex.size / 4) {
    for (let axis = 0; axis < 3; axis++) f32[at + position + axis] = positions[vertex * 3 + axis];
    for (let axis = 0; uvs && axis < 2; axis++) f32[at + uv + axis] = uvs[vertex * 2 + axis];
    u32[at + normal] = packDirection(normals, vertex * 3);
    u32[at + color] = packColor(colors, vertex * 4);
    u32[at + tangent] = (packDirection(tangents, vertex * 4) & ~1) | Number((tangents?.[vertex * 4 + 3] ?? 1) < 0);
  }
  return u32.buffer as ArrayBuffer;
}

function makeMesh({ key, segments = 0, build }: MeshSource): Mesh {
  const geometry = build();
  const { positions, indices, normals, tangents, moreUvs = [] } = geometry;
  const [low, high]: vec3.Vec3[] = [
    [Infinity, Infinity, Infinity],
    [-Infinity, -Infinity, -Infinity],
  ];
  for (let at = 0; at < positions.length; at++) {
    low[at % 3] = Math.min(low[at % 3], positions[at]);
    high[at % 3] = Math.max(high[at % 3], positions[at]);
  }
  const center = vec3.lerp(low, high, 0.5);
  return {
    key,
    center,
    halfExtents: vec3.subtract(high, center),
    hasNormals: !!normals,
    hasTangents: !!(normals && tangents),
    segments,
    vertices: packVertices(geometry),
    indices,
    moreUvs,
    baseVertex: -1,
    firstIndex: -1,
  };
}

/** A buffer that is filled from its start, and replaced when it is full. */
class MeshBuffer {
  buffer: GPUBuffer;
  used = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly label: string,
  ) {
    this.buffer = this.#create(1 << 20);
  }

  /** Empties it, with room for `bytes` and some more. */
  restart(bytes: number): void {
    const limit = this.device.limits.maxStorageBufferBindingSize;
    if (bytes > limit)
      throw new RepriseError(`the scene's ${this.label} take ${bytes} bytes, and this device binds at most ${limit}`);
    this.buffer.destroy();
    this.buffer = this.#create(Math.min(Math.max(bytes * 2, 1 << 20), limit));
    this.used = 0;
  }

  /** Gives where the next `bytes` start, and counts them as used. */
  take(bytes: number): number {
    this.used += bytes;
    return this.used - bytes;
  }

  append(data: ArrayBuffer | Uint32Array | Float32Array): number {
    this.device.queue.writeBuffer(this.buffer, this.used, data);
    return this.take(data.byteLength);
  }

  #create(size: number): GPUBuffer {
    return this.device.createBuffer({
      label: this.label,
      size,
      usage: GPUBufferUsage.STORAGE | GPUBufferUsage.INDEX | GPUBufferUsage.COPY_DST,
    });
  }
}

/** Every mesh in two buffers, so that a compute pass can find any triangle. Keys name content. */
export class MeshPool {
  readonly vertices: MeshBuffer;
  readonly indices: MeshBuffer;
  /** Rises when meshes have been moved within the buffers. */
  layout = 0;
  /** Vertices that a pass fills for itself. It is a new object whenever what it held has been lost. */
  scratch = { baseVertex: 0, count: 0 };
  #wanted: readonly Mesh[] = [];
  /** The meshes that are in the buffers. */
  #placed = new Set<Mesh>();
  #known = new Map<string, Mesh>();

  constructor(device: GPUDevice) {
    this.vertices = new MeshBuffer(device, 'vertices');
    this.indices = new MeshBuffer(device, 'indices');
  }

  get(source: MeshSource): Mesh {
    const mesh = this.#known.get(source.key) ?? makeMesh(source);
    this.#known.set(source.key, mesh);
    return mesh;
  }

  /** Puts the scene's meshes in the buffers. When they do not fit, all others are dropped. */
  upload(wanted: readonly Mesh[], scratchCount = 0): void {
    const { vertices, indices } = this;
    this.#wanted = wanted;
    const missing = (): Mesh[] => wanted.filter((mesh) => !this.#placed.has(mesh));
    const vertexBytes = (): number =>
      missing().reduce((sum, mesh) => sum + mesh.vertices.byteLength, scratchCount * Vertex.size);
    const indexBytes = (): number =>
      missing()
        .flatMap((mesh) => [mesh.indices, ...mesh.moreUvs])
        .reduce((sum, { byteLength }) => sum + byteLength, 0);
    if (vertices.used + vertexBytes() > vertices.buffer.size || indices.used + indexBytes() > indices.buffer.size) {
      this.#placed = new Set();
      this.#known = new Map(wanted.map((mesh) => [mesh.key, mesh]));
      vertices.restart(vertexBytes());
      indices.restart(indexBytes());
      this.scratch = { baseVertex: 0, count: 0 };
      this.layout++;
    }
    if (scratchCount > 0)
      this.scratch = { baseVertex: vertices.take(scratchCount * Vertex.size) / Vertex.size, count: scratchCount };
    for (const mesh of missing()) {
      mesh.baseVertex = vertices.append(mesh.vertices) / Vertex.size;
      mesh.firstIndex = indices.append(mesh.indices) / Uint32Array.BYTES_PER_ELEMENT;
      for (const uvs of mesh.moreUvs) indices.append(uvs);
      this.#placed.add(mesh);
    }
  }

  /** Replaces `scratch` with one of this many vertices. Call it before any pass has read the buffers in this frame. */
  growScratch(frame: Frame, count: number): void {
    this.upload(this.#wanted, count);
    this.provide(frame);
  }

  provide(frame: Frame): void {
    frame.provide(meshModule, { vertices: this.vertices.buffer, indices: this.indices.buffer });
  }

  dispose(): void {
    this.vertices.buffer.destroy();
    this.indices.buffer.destroy();
  }
}
