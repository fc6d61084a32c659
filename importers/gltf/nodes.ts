import { type GLTF, MathUtils, type mat4 } from '@gltf-transform/core';
import { identityMatrix, type Matrix, matrixOfPose, multiplyMatrices } from '../../components/rig/matrix.ts';
import type { ModelNode } from '../../components/rig/rig.ts';
import type { Pose } from '../../components/transform.ts';
import { showValue } from '../../engine/error.ts';
import { quat, type vec3 } from '../../engine/math/index.ts';
import { type Inspector, pick } from './inspector.ts';

/** How far the square of a rotation's length may be from 1. Some exporters write three digits. */
const unitTolerance = 0.01;

const restingPose = (): Pose => ({ position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] });

export const nameOf = ({ name }: { name?: unknown }): string | undefined =>
  typeof name === 'string' && name ? name.normalize() : undefined;

/** The pose may hold NaN: a matrix that scales to nothing, which is a way to hide a node, decomposes to that. */
function readPose(node: GLTF.INode, index: number, inspector: Inspector): Pose {
  const pose = restingPose();
  // A stored file keeps the triangles that it has always had, so what is malformed is taken as far as it goes.
  const numbers = <List extends number[]>(
    key: 'translation' | 'rotation' | 'scale' | 'matrix',
    otherwise: List,
  ): List => {
    const given = node[key];
    if (given === undefined) return otherwise;
    const isList = Array.isArray(given) && given.length === otherwise.length && given.every(Number.isFinite);
    const fault = `nodes[${index}].${key} is ${showValue(given)}, and must be`;
    if (!isList)
      inspector.refuse(`${fault} ${otherwise.length} numbers`, 'the node is left out unless it can be placed');
    else if (key === 'rotation' && Math.abs(quat.dot(given as quat.Quat, given as quat.Quat) - 1) > unitTolerance)
      inspector.refuse(`${fault} a unit quaternion`, 'it is used as it is');
    return otherwise.map((_, at) => Number(given?.[at])) as List;
  };
  if (node.matrix === undefined)
    return {
      position: numbers('translation', pose.position),
      rotation: numbers('rotation', pose.rotation),
      scale: numbers('scale', pose.scale),
    };
  const matrix = numbers('matrix', [...identityMatrix]);
  MathUtils.decompose(matrix as mat4, pose.position, pose.rotation, pose.scale);
  const size = Math.max(...pose.scale.map(Math.abs));
  if (matrixOfPose(pose).some((value, at) => Math.abs(value - matrix[at]) > 1e-3 * (at % 4 < 3 ? size : 1)))
    inspector.warnings.add(`nodes[${index}].matrix shears or projects, which glTF does not allow; that is left out`);
  return pose;
}

/** The nodes of a file's default scene, each after its parent. */
export class NodeTree {
  readonly nodes: ModelNode[] = [];
  /** Into the model's frame, in the default pose. That of a node which cannot be placed has NaN. */
  readonly matrices: Matrix[] = [];
  /** For each node of the scene, its number in the file. */
  readonly inScene: number[] = [];
  readonly #places = new Map<number, number>();

  constructor(
    private readonly json: GLTF.IGLTF,
    private readonly inspector: Inspector,
  ) {
    for (const child of (json.nodes ?? []).flatMap((node) => node.children ?? [])) pick(json.nodes, child, 'node');
    // A file with no scene is a library of parts. Its roots are what anyone who opens it wants to see.
    const roots = json.scenes?.length ? (pick(json.scenes, json.scene ?? 0, 'scene').nodes ?? []) : this.#roots();
    const waiting = roots.map((root): vec3.Vec2 => [root, -1]).reverse();
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const place = this.#add(...next);
      this.inScene.push(next[0]);
      for (const child of pick(json.nodes, next[0], 'node').children?.toReversed() ?? []) waiting.push([child, place]);
    }
  }

  /** Where a node of the file is in `nodes`; `undefined` if it is not there. */
  find(index: number): number | undefined {
    return this.#places.get(index);
  }

  /** The same for a joint, which some exporters leave out of the scene. It is taken in, with its ancestors. */
  require(index: number): number {
    const missing: number[] = [];
    let next = index;
    for (; !this.#places.has(next) && (next >= 0 || missing.length === 0); next = this.#parentOf(next)) {
      if (missing.includes(next)) throw new Error(`node ${next} has two parents, or is its own ancestor`);
      missing.push(next);
    }
    return missing.reduceRight((parent, node) => this.#add(node, parent), this.#places.get(next) ?? -1);
  }

  #parentOf(index: number): number {
    return this.json.nodes?.findIndex(({ children }) => children?.includes(index)) ?? -1;
  }

  #roots(): number[] {
    const children = new Set(this.json.nodes?.flatMap((node) => node.children ?? []));
    return [...(this.json.nodes ?? []).keys()].filter((index) => !children.has(index));
  }

  #add(index: number, parent: number): number {
    if (this.#places.has(index)) throw new Error(`node ${index} has two parents, or is its own ancestor`);
    const node = pick(this.json.nodes, index, 'node');
    const pose = readPose(node, index, this.inspector);
    const own = matrixOfPose(pose);
    const placed: Pose = own.every(Number.isFinite) ? pose : { ...restingPose(), scale: [0, 0, 0] };
    this.matrices.push(parent < 0 ? own : multiplyMatrices(this.matrices[parent], own));
    this.nodes.push({ name: nameOf(node), parent, ...placed, weights: this.#weightsOf(node, index) });
    this.#places.set(index, this.nodes.length - 1);
    return this.nodes.length - 1;
  }

  #weightsOf(node: GLTF.INode, index: number): number[] {
    if (node.mesh === undefined) return [];
    const mesh = pick(this.json.meshes, node.mesh, 'mesh');
    const count = (mesh.primitives ?? []).reduce((most, { targets }) => Math.max(most, targets?.length ?? 0), 0);
    const place = node.weights ? `nodes[${index}]` : `meshes[${node.mesh}]`;
    const zeros = new Array<number>(count).fill(0);
    return count ? this.inspector.numbers(`${place}.weights`, node.weights ?? mesh.weights, zeros) : zeros;
  }
}
