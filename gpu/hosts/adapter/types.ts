import type { Pose } from '../../../components/transform.ts';
import type { vec3 } from '../../../engine/math/index.ts';
import type { Snapshot } from '../../../engine/snapshot.ts';
import type { EffectSettings, EffectSettingsInput } from '../neutral/settings.ts';
import type { CommonOptions, Diagnostics, Preparation } from '../types.ts';

export interface HostEffectsOptions extends EffectSettingsInput, CommonOptions {}

/** What the effects of every engine have. `Node` is an object of its scene graph, and `Mesh` one that it draws. */
export interface HostEffects<Node, Mesh extends Node> {
  readonly settings: EffectSettings;
  readonly diagnostics: Diagnostics;
  /** Loads what these need, or with no argument everything. Only effects that were given `prepare` lack anything. */
  prepare(...items: Preparation[]): Promise<void>;
  /** Moves what is attached, and has the engine's next frames show this snapshot's effects and water. */
  update(snapshot: Snapshot): void;
  /** Keeps an object on an entity, given by id or name, and hides it in snapshots that lack the entity. */
  attach(object: Node, entity: number | string): void;
  /** As `attach`. Meshes with this one's material also stand in for the entity's terrain, or for its broken pieces. */
  attachShape(mesh: Mesh, entity: number | string): void;
  detach(object: Node): void;
  configure(settings: EffectSettingsInput): void;
  /** Resolves when the GPU has drawn all that it was given, and a changed sky texture has been read. */
  finish(): Promise<void>;
  /** Takes out of the scene all that it has added, and leaves the engine running. */
  dispose(): void;
}

/** Triangles whose corners run anticlockwise, seen from outside in right-handed axes. */
export interface MeshData {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  readonly uvs: Float32Array;
  readonly indices: Uint32Array;
}

/** One of an engine's own meshes, in its own frame, with the scale that it has in the world. */
export interface ScaledMesh {
  readonly positions: ArrayLike<number>;
  readonly normals: ArrayLike<number>;
  readonly uvs: ArrayLike<number> | undefined;
  readonly indices: ArrayLike<number> | undefined;
  readonly scale: vec3.ReadonlyVec3;
}

/** One mesh to show, in the frame of an entity. It is built only if no mesh with its key is in the scene already. */
export interface Part {
  readonly key: string;
  readonly entity: number;
  /** The albedo of a part that does not take the host's material. */
  readonly color?: vec3.ReadonlyVec3;
  build(): MeshData;
}

/** The few things that are done to an engine's scene graph. */
export interface SceneGraph<Node, Mesh extends Node> {
  /** These two refuse what is not one of the engine's. */
  checkNode(node: Node): void;
  checkMesh(mesh: Mesh): void;
  parentOf(node: Node): Node | null;
  /** Sets its position and rotation in the world, whatever its parent. Its scale stays its own. */
  place(node: Node, pose: Pose): void;
  setScale(mesh: Mesh, scale: Pose['scale']): void;
  isShown(node: Node): boolean;
  show(node: Node, isShown: boolean): void;
  /** `undefined` for a mesh that has no normals. */
  readMesh(mesh: Mesh): ScaledMesh | undefined;
  /** Adds a mesh at the root of the scene, with the shadows of `model`, and with its material unless there is a `color`. */
  addMesh(model: Mesh, data: MeshData, color?: vec3.ReadonlyVec3): Mesh;
  /** Removes a mesh that `addMesh` made, and frees its geometry. */
  removeMesh(mesh: Mesh): void;
  /** Frees the materials that `addMesh` made. */
  dispose(): void;
}
