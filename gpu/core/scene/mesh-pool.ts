import { RepriseError } from '../../../engine/error.ts';
import { vec3 } from '../../../engine/math/index.ts';
import { packStructs } from '../device/structs.ts';
import { Vertex } from './meshes.wesl';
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
  /** Where it is in the pool's buffers, once `upload` has run. */
  baseVertex: number;
  firstIndex: number;
}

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
  return colors
    .subarray(at, at + 4)
    .reduce(
      (bits, value, channel) => bits | (Math.round(Math.sqrt(Math.min(Math.max(value, 0), 1)) * 255) << (channel * 8)),
      0,
    );
}

function makeMesh({ key, segments = 0, build }: MeshSource): Mesh {
  const { positions, indices, normals, tangents, uvs, colors } = build();
  const count = positions.length / 3;
  let [low, high]: vec3.Vec3[] = [
    [Infinity, Infinity, Infinity],
    [-Infinity, -Infinity, -Infinity],
  ];
  const records = Array.from({ length: count }, (_, vertex): Vertex => {
    const position: vec3.Vec3 = [positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2]];
    [low, high] = [vec3.min(low, position), vec3.max(high, position)];
    return {
      position,
      normal: packDirection(normals, vertex * 3),
      uv: uvs ? [uvs[vertex * 2], uvs[vertex * 2 + 1]] : [],
      color: packColor(colors, vertex * 4),
      tangent: (packDirection(tangents, vertex * 4) & ~1) | Number((tangents?.[vertex * 4 + 3] ?? 1) < 0),
    };
  });
  const center = vec3.lerp(low, high, 0.5);
  return {
    key,
    center,
    halfExtents: vec3.subtract(high, center),
    hasNormals: !!normals,
    hasTangents: !!(normals && tangents),
    segments,
    vertices: packStructs(Vertex, records),
    indices,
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

  append(data: ArrayBuffer | Uint32Array): number {
    this.device.queue.writeBuffer(this.buffer, this.used, data);
    this.used += data.byteLength;
    return this.used - data.byteLength;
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
  upload(wanted: readonly Mesh[]): void {
    const { vertices, indices } = this;
    const missing = (): Mesh[] => wanted.filter((mesh) => !this.#placed.has(mesh));
    const bytes = (part: 'vertices' | 'indices'): number =>
      missing().reduce((sum, mesh) => sum + mesh[part].byteLength, 0);
    if (missing().length === 0) return;
    if (
      vertices.used + bytes('vertices') > vertices.buffer.size ||
      indices.used + bytes('indices') > indices.buffer.size
    ) {
      this.#placed = new Set();
      this.#known = new Map(wanted.map((mesh) => [mesh.key, mesh]));
      vertices.restart(bytes('vertices'));
      indices.restart(bytes('indices'));
    }
    for (const mesh of missing()) {
      mesh.baseVertex = vertices.append(mesh.vertices) / Vertex.size;
      mesh.firstIndex = indices.append(mesh.indices) / Uint32Array.BYTES_PER_ELEMENT;
      this.#placed.add(mesh);
    }
  }

  dispose(): void {
    this.vertices.buffer.destroy();
    this.indices.buffer.destroy();
  }
}
