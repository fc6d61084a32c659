import { activePlaybacks, blendShare, clipIndex, clipTime } from '../../components/animation/animation.ts';
import { deform, jointMatrices } from '../../components/rig/deform.ts';
import { identityMatrix, type Matrix, matrixOfPose, multiplyMatrices } from '../../components/rig/matrix.ts';
import type { NodeTracks } from '../../components/rig/rig.ts';
import { sampleTrack } from '../../components/rig/track.ts';
import type { ModelPart } from '../../components/shape/model.ts';
import { composePoses, type Pose, pointToWorld } from '../../components/transform.ts';
import { lerp, quat, vec3 } from '../../engine/math/index.ts';
import type { Posing } from './posing.ts';

/** One clip at one time. It replaces `share` of the pose that the layers before it have made. */
export interface Layer {
  /** An index into the model's clips. */
  readonly clip: number;
  readonly time: number;
  readonly share: number;
}

/** A clip that the model lacks, as when its shape has been changed in the middle of a blend, is left out. */
export function layersAt({ model, playing }: Posing, time: number): Layer[] {
  const layers: Layer[] = [];
  for (const playback of playing ? activePlaybacks(playing.fading, playing, time) : []) {
    const clip = clipIndex(model, playback.clip);
    if (clip >= 0)
      layers.push({
        clip,
        time: clipTime(playback, model.clips[clip].duration, time),
        share: layers.length > 0 ? blendShare(playback, time) : 1,
      });
  }
  return layers;
}

/** A model's pose at one time. Only the nodes that are asked for are worked out. It has the same bits everywhere. */
export class ModelPose {
  readonly #layers: readonly Layer[];
  readonly #locals: (Pose | undefined)[] = [];
  readonly #matrices: (Matrix | undefined)[] = [];

  constructor(
    private readonly posing: Posing,
    time: number,
  ) {
    this.#layers = layersAt(posing, time);
  }

  /** A node in the model's frame. */
  poseOf(node: number): Pose {
    const { nodes } = this.posing.model;
    let pose = this.#local(node);
    for (let outer = nodes[node].parent; outer >= 0; outer = nodes[outer].parent)
      pose = composePoses(this.#local(outer), pose);
    return pose;
  }

  /** The same as a matrix, which keeps any shear. */
  readonly matrixOf = (node: number): Matrix => {
    const { nodes } = this.posing.model;
    const unknown: number[] = [];
    for (let next = node; next >= 0 && !this.#matrices[next]; next = nodes[next].parent) unknown.push(next);
    for (const next of unknown.reverse()) {
      const [outer, own] = [this.#matrices[nodes[next].parent], matrixOfPose(this.#local(next))];
      this.#matrices[next] = outer ? multiplyMatrices(outer, own) : own;
    }
    return this.#matrices[node] as Matrix;
  };

  weightsOf(node: number): readonly number[] {
    let weights = this.#blended(node, 'weights');
    for (const offset of this.posing.offsets)
      if (offset.node === node) weights = weights.map((weight, target) => weight + (offset.weights[target] ?? 0));
    return weights;
  }

  /** The matrix from a part's vertices to the model's frame. A skinned part's vertices are in that frame already. */
  placementOf(part: ModelPart): Matrix {
    if (this.posing.model.geometries[part.geometry].deformation?.skinning) return identityMatrix;
    return part.instance ? multiplyMatrices(this.matrixOf(part.node), part.instance) : this.matrixOf(part.node);
  }

  /** The vertices of a part, before its `placementOf`. */
  positionsOf({ geometry, node }: ModelPart): Float32Array {
    const { geometries, skins } = this.posing.model;
    const { deformation, positions } = geometries[geometry];
    if (!deformation) return positions;
    const matrices = deformation.skinning && jointMatrices(skins[deformation.skinning.skin], this.matrixOf);
    return deform(deformation, 'positions', this.weightsOf(node), matrices) as Float32Array;
  }

  #local(node: number): Pose {
    let pose = this.#locals[node];
    if (pose) return pose;
    pose = {
      position: this.#blended(node, 'position') as vec3.Vec3,
      rotation: this.#blended(node, 'rotation') as quat.Quat,
      scale: this.#blended(node, 'scale') as vec3.Vec3,
    };
    for (const offset of this.posing.offsets) {
      if (offset.node !== node) continue;
      const rotation = quat.multiply(pose.rotation, offset.rotation);
      pose = {
        position: pointToWorld(pose, offset.position),
        rotation,
        scale: vec3.multiply(pose.scale, offset.scale),
      };
    }
    this.#locals[node] = pose;
    return pose;
  }

  /** A clip that has no track for a property holds that at its default. */
  #blended(node: number, property: keyof NodeTracks): readonly number[] {
    const { nodes, clips } = this.posing.model;
    const resting = nodes[node][property];
    let value: readonly number[] = resting;
    for (const { clip, time, share } of this.#layers) {
      const track = clips[clip].tracks[node]?.[property];
      const own = track ? sampleTrack(track, time, property === 'rotation') : resting;
      if (share === 1 || own === value) value = own;
      else if (property === 'rotation') value = quat.slerp(value as quat.Quat, own as quat.Quat, share);
      else value = value.map((part, at) => lerp(part, own[at], share));
    }
    return value;
  }
}
