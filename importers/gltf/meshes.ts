import type { GLTF } from '@gltf-transform/core';
import { identityMatrix, type Matrix, matrixOfPose, multiplyMatrices } from '../../components/rig/matrix.ts';
import type { Skin } from '../../components/rig/rig.ts';
import type { Geometry, ModelMaterial, ModelPart, ModelStroke } from '../../components/shape/model.ts';
import { quat, type vec3 } from '../../engine/math/index.ts';
import type { Accessors } from './accessors.ts';
import { inDefaultPose } from './default-pose.ts';
import type { DracoMesh } from './draco.ts';
import { extensionOf } from './extensions.ts';
import { isStroke, PrimitiveReader } from './geometry.ts';
import { type Inspector, pick } from './inspector.ts';
import { readMaterial } from './materials.ts';
import type { NodeTree } from './nodes.ts';
import type { Layout, Textures } from './textures.ts';

/** What one instance costs, and each of its triangles once something collides with it. */
const [bytesPerInstance, bytesPerTriangle] = [1024, 72];

export interface MeshSources {
  readonly json: GLTF.IGLTF;
  readonly tree: NodeTree;
  readonly accessors: Accessors;
  readonly textures: Textures;
  readonly inspector: Inspector;
  readonly unpacked: ReadonlyMap<GLTF.IMeshPrimitive, DracoMesh>;
  /** False leaves out skins, morph targets and instances, as the first edition did. */
  readonly isPosed: boolean;
}

/** A primitive under one skin and one set of morph weights. */
interface Variant {
  readonly geometry: Geometry;
  /** Its place among the model's geometries, unless it is a stroke. */
  readonly index: number;
  readonly material: number;
  /** That of its skin, which stands in for its node's. */
  readonly matrix?: Matrix;
}

/** The meshes of a file's default scene, placed in their default pose. */
export class Meshes {
  readonly geometries: Geometry[] = [];
  readonly materials: ModelMaterial[] = [];
  readonly parts: ModelPart[] = [];
  readonly strokes: ModelStroke[] = [];
  readonly skins: Skin[] = [];
  readonly #variants = new Map<string, Variant | undefined>();
  readonly #materials = new Map<number | undefined, { index: number; layouts: readonly Layout[] }>();
  readonly #skins = new Map<number, number>();

  constructor(private readonly sources: MeshSources) {
    const { json, tree, inspector } = sources;
    for (const [node, index] of tree.inScene.entries()) {
      const given = pick(json.nodes, index, 'node');
      if (given.mesh === undefined) continue;
      const instances = inspector.attempt('it is drawn once', () => this.#instancesOf(given));
      for (const [number, primitive] of (pick(json.meshes, given.mesh, 'mesh').primitives ?? []).entries()) {
        const place = `meshes[${given.mesh}].primitives[${number}]`;
        const add = (): void => this.#place(this.#variantOf(primitive, place, given, node), node, instances);
        if (isStroke(primitive)) inspector.attempt('it is left out', add);
        else add();
      }
    }
  }

  #place(variant: Variant | undefined, node: number, instances: readonly Matrix[] | undefined): void {
    if (!variant) return;
    const { tree, inspector } = this.sources;
    const { geometry, index, material } = variant;
    if (instances && variant.matrix)
      inspector.warnings.add('instances of a skinned mesh are not read; it is drawn once');
    else if (instances) inspector.unpack((instances.length * geometry.indices.length * bytesPerTriangle) / 3);
    for (const instance of (!variant.matrix && instances) || [undefined]) {
      const own = variant.matrix ?? tree.matrices[node];
      // Single precision is all that the file has.
      const matrix = (instance ? multiplyMatrices(own, instance) : own).map(Math.fround);
      if (!matrix.every(Number.isFinite)) continue;
      const placed = { material, matrix, node, ...(instance && { instance }) };
      if (index < 0) this.strokes.push({ lines: geometry, ...placed });
      else this.parts.push({ geometry: index, ...placed });
    }
  }

  #instancesOf(node: GLTF.INode): Matrix[] | undefined {
    const { accessors, inspector, isPosed } = this.sources;
    const attributes = extensionOf<{ attributes?: Record<string, number> }>(
      node,
      'EXT_mesh_gpu_instancing',
    )?.attributes;
    if (!isPosed || !attributes) return undefined;
    const counts = new Set(Object.values(attributes).map((index) => accessors.elements(index).accessor.count));
    const [count] = counts;
    if (counts.size !== 1) throw new Error("the attributes of a node's instances must have one length");
    if ('_COLOR_0' in attributes) inspector.warnings.add('the colours of instances are not read');
    inspector.unpack(count * bytesPerInstance);
    const column = <List extends number[]>(name: string, otherwise: List): ((at: number) => List) => {
      const { length } = otherwise;
      const values =
        name in attributes &&
        accessors.floats(attributes[name], length === 3 ? 'VEC3' : 'VEC4', `the ${name} of instances`);
      return (at) => (values ? ([...values.subarray(at * length, (at + 1) * length)] as List) : otherwise);
    };
    const position = column<vec3.Vec3>('TRANSLATION', [0, 0, 0]);
    const rotation = column<quat.Quat>('ROTATION', [0, 0, 0, 1]);
    const scale = column<vec3.Vec3>('SCALE', [1, 1, 1]);
    return Array.from({ length: count }, (_, at) => {
      if (!rotation(at).some(Boolean)) throw new Error('an instance has a rotation of all zeros');
      return matrixOfPose({ position: position(at), rotation: quat.normalize(rotation(at)), scale: scale(at) });
    });
  }

  #variantOf(primitive: GLTF.IMeshPrimitive, place: string, given: GLTF.INode, node: number): Variant | undefined {
    const { tree, accessors, inspector, unpacked, isPosed } = this.sources;
    const { weights } = tree.nodes[node];
    const key = isPosed ? `${place} ${given.skin} ${weights}` : place;
    if (this.#variants.has(key)) return this.#variants.get(key);
    const reader = new PrimitiveReader(primitive, place, accessors, inspector, unpacked.get(primitive));
    const laidOut = reader.count > 0 ? this.#materialOf(primitive.material) : undefined;
    const stored = laidOut && reader.geometry(laidOut.layouts);
    let variant: Variant | undefined;
    if (stored) {
      const pose = () => this.#pose(reader, stored, given.skin, weights);
      const posed = (isPosed && inspector.attempt('it is placed as it is stored', pose)) || { geometry: stored };
      const index = isStroke(primitive) ? -1 : this.geometries.push(posed.geometry) - 1;
      variant = { ...posed, index, material: laidOut.index };
    }
    this.#variants.set(key, variant);
    return variant;
  }

  #pose(reader: PrimitiveReader, stored: Geometry, skinIndex: number | undefined, weights: readonly number[]) {
    const skin = skinIndex === undefined ? undefined : this.#skinOf(skinIndex);
    const skinning = skin === undefined ? undefined : reader.skinning(skin, this.skins[skin].joints.length);
    const targets = reader.targets();
    if (!skinning && targets.length === 0) return undefined;
    const { positions, normals, tangents } = stored;
    this.sources.inspector.unpack(4 * positions.byteLength);
    const deformation = { positions, normals, tangents, targets, skinning };
    return inDefaultPose(stored, deformation, weights, this.skins, (joint) => this.sources.tree.matrices[joint]);
  }

  #skinOf(index: number): number {
    const known = this.#skins.get(index);
    if (known !== undefined) return known;
    const { json, tree, accessors } = this.sources;
    const { joints, inverseBindMatrices } = pick(json.skins, index, 'skin');
    if (!Array.isArray(joints) || joints.length === 0) throw new Error(`skins[${index}] has no joints`);
    const inverseBinds =
      inverseBindMatrices === undefined
        ? Float32Array.from(joints.flatMap(() => identityMatrix))
        : accessors.floats(inverseBindMatrices, 'MAT4', `skins[${index}].inverseBindMatrices`);
    if (inverseBinds.length < 16 * joints.length)
      throw new Error(`skins[${index}] has ${joints.length} joints, and ${inverseBinds.length / 16} matrices`);
    this.#skins.set(index, this.skins.push({ joints: joints.map((joint) => tree.require(joint)), inverseBinds }) - 1);
    return this.skins.length - 1;
  }

  #materialOf(index: number | undefined): { index: number; layouts: readonly Layout[] } {
    let known = this.#materials.get(index);
    if (!known) {
      const { json, textures, inspector } = this.sources;
      const given = index === undefined ? {} : pick(json.materials, index, 'material');
      const { material, layouts } = readMaterial(given, `materials[${index}]`, textures, inspector);
      known = { index: this.materials.push(material) - 1, layouts };
      this.#materials.set(index, known);
    }
    return known;
  }
}
