// What moves in a model, as glTF has it.
import type { Pose } from '../transform.ts';

/** Its pose is its default one, in its parent's frame. */
export interface ModelNode extends Readonly<Pose> {
  readonly name: string | undefined;
  /** −1 for a root. */
  readonly parent: number;
  /** The default weight of each morph target of its mesh. */
  readonly weights: readonly number[];
}

export interface Skin {
  /** Nodes. */
  readonly joints: readonly number[];
  /** For each joint, sixteen numbers: the matrix from the mesh as it is stored into that joint's frame. */
  readonly inverseBinds: Float32Array;
}

/** Three numbers to a vertex in each. */
export interface MorphTarget {
  readonly positions?: Float32Array;
  readonly normals?: Float32Array;
  readonly tangents?: Float32Array;
}

export interface Skinning {
  /** An index into the model's skins. */
  readonly skin: number;
  /** How many joints each vertex has. */
  readonly influences: number;
  /** Indices into the skin's joints, and weights that add up to 1 for each vertex. */
  readonly joints: Uint16Array;
  readonly weights: Float32Array;
}

/** The vertices of a geometry as its file stores them, and what moves them. */
export interface Deformation {
  readonly positions: Float32Array;
  readonly normals?: Float32Array;
  readonly tangents?: Float32Array;
  readonly targets: readonly MorphTarget[];
  readonly skinning?: Skinning;
}

/** One property of one node over time. */
export interface Track {
  readonly interpolation: 'STEP' | 'LINEAR' | 'CUBICSPLINE';
  /** Seconds, never falling. */
  readonly times: Float32Array;
  /** The value at each time. A spline has the tangent before it, the value, and the tangent after it. */
  readonly values: Float32Array;
}

export const trackedProperties = ['position', 'rotation', 'scale', 'weights'] as const;
export type NodeTracks = Readonly<Partial<Record<(typeof trackedProperties)[number], Track>>>;

export interface Clip {
  readonly name: string | undefined;
  /** Seconds. */
  readonly duration: number;
  /** By node; `undefined` for one that it leaves alone. */
  readonly tracks: readonly (NodeTracks | undefined)[];
}
