import { fragment } from '../../../components/breakable.ts';
import type { Geometry } from '../../../components/shape/model.ts';
import { shape } from '../../../components/shape/shape.ts';
import type { Component } from '../../../engine/component.ts';
import type { Reader } from '../../../engine/context.ts';
import { vec3 } from '../../../engine/math/index.ts';
import { pieceMesh } from '../../../queries/solids/piece-mesh.ts';
import type { MeshData, Part, ScaledMesh } from './types.ts';

/** The loose pieces of a snapshot, by the solid that they broke off. */
export function fragmentsBySource(reader: Reader<Component>): ReadonlyMap<number, readonly number[]> {
  const found = new Map<number, number[]>();
  for (const id of reader.query(fragment).flatMap((body) => [body, ...reader.childrenOf(body)])) {
    const source = reader.view(id, shape)?.pieces?.source;
    if (source === undefined) continue;
    if (!found.get(source)?.push(id)) found.set(source, [id]);
  }
  return found;
}

const vectorAt = (values: ArrayLike<number>, vertex: number): vec3.Vec3 => [
  values[3 * vertex],
  values[3 * vertex + 1],
  values[3 * vertex + 2],
];

/** A host's mesh in the frame of a solid that has this scale. Engines wind triangles either way, and normals tell which. */
function inSolidFrame(mesh: ScaledMesh, solidScale: vec3.ReadonlyVec3): Geometry {
  const scale = vec3.divide(mesh.scale, solidScale);
  const positions = Float32Array.from(mesh.positions, (value, at) => value * scale[at % 3]);
  const normals = new Float32Array(positions.length);
  for (let vertex = 0; vertex < positions.length / 3; vertex++)
    normals.set(vec3.normalize(vec3.divide(vectorAt(mesh.normals, vertex), scale)), 3 * vertex);
  const indices = Uint32Array.from(mesh.indices ?? Array.from({ length: positions.length / 3 }, (_, vertex) => vertex));
  let agreement = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => vectorAt(positions, indices[at + corner]));
    agreement += vec3.dot(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)), vectorAt(normals, indices[at]));
  }
  const uvs = mesh.uvs && Float32Array.from(mesh.uvs);
  return { positions, normals, uvs, indices: agreement < 0 ? indices.reverse() : indices };
}

const completed = ({ positions, normals, uvs, indices }: Geometry): MeshData => ({
  positions,
  normals: normals as Float32Array,
  uvs: uvs ?? new Float32Array((2 * positions.length) / 3),
  indices,
});

/** The outsides and insides of one solid's pieces. The outsides are cut from the host's own mesh, so they keep its look. */
export class PieceParts {
  #whole: { readonly geometry: Geometry | undefined } | undefined;

  /** A mesh that `readWhole` cannot give is replaced by the solid's own shape. */
  constructor(private readonly readWhole: () => ScaledMesh | undefined) {}

  /** None for an entity that has not broken. */
  of(reader: Reader<Component>, entity: number): Part[] {
    const piece = pieceMesh(reader, entity);
    if (!piece) return [];
    const key = `${entity} ${piece.key}`;
    const outer = (): MeshData => completed(piece.outer(this.#wholeFor(reader, entity)));
    return [
      { key: `outer ${key}`, entity, build: outer },
      { key: `inner ${key}`, entity, build: () => completed(piece.inner()), color: piece.innerColor },
    ];
  }

  /** Has the host's mesh read again at the next break. */
  forget(): void {
    this.#whole = undefined;
  }

  #wholeFor(reader: Reader<Component>, entity: number): Geometry | undefined {
    if (!this.#whole) {
      const [mesh, pieces] = [this.readWhole(), reader.view(entity, shape)?.pieces];
      this.#whole = { geometry: mesh && pieces && inSolidFrame(mesh, pieces.scale) };
    }
    return this.#whole.geometry;
  }
}
