import { type Component, defineComponent } from '../engine/component.ts';
import { type EntityRef, type Reader, requireReader } from '../engine/context.ts';
import { refuseValue } from '../engine/error.ts';
import { field } from '../engine/fields/field.ts';
import { quat, vec3 } from '../engine/math/index.ts';
import { refuseExtraArguments } from '../engine/misuse.ts';

/** Metres from the origin. A double still resolves a micrometre there. */
export const worldExtent = 1e9;

export const transform = defineComponent({
  name: 'transform',
  description: "Where an entity is; for a child, in its parent's frame",
  fields: {
    position: field.vec3({ default: [0, 0, 0], min: -worldExtent, max: worldExtent, unit: 'm', interpolate: true }),
    rotation: field.quaternion({ interpolate: true }),
    scale: field.vec3({ default: [1, 1, 1], min: -1e6, max: 1e6, nonZero: 'each', interpolate: true }),
  },
});

export interface Pose {
  position: vec3.Vec3;
  rotation: quat.Quat;
  scale: vec3.Vec3;
}

export function pointToWorld(pose: Pose, local: vec3.ReadonlyVec3): vec3.Vec3 {
  return vec3.add(pose.position, quat.rotate(pose.rotation, vec3.multiply(local, pose.scale)));
}

export function pointToLocal(pose: Pose, world: vec3.ReadonlyVec3): vec3.Vec3 {
  return vec3.divide(quat.rotate(quat.conjugate(pose.rotation), vec3.subtract(world, pose.position)), pose.scale);
}

export function normalToWorld(pose: Pose, local: vec3.ReadonlyVec3): vec3.Vec3 {
  return vec3.normalize(quat.rotate(pose.rotation, vec3.divide(local, pose.scale)));
}

/** How much `scale` stretches each axis of a frame turned by `rotation`. */
function stretchAlong(rotation: quat.Quat, scale: vec3.Vec3): vec3.Vec3 {
  const [x, y, z] = scale.map(Math.abs);
  if (x === y && y === z) return [x, y, z];
  const along = (axis: vec3.Vec3): number => vec3.length(vec3.multiply(quat.rotate(rotation, axis), scale));
  return [along([1, 0, 0]), along([0, 1, 0]), along([0, 0, 1])];
}

/** `child`, given in the frame of `parent`. Where matrices would shear it, its axes take their length and stay square. */
export function composePoses(parent: Pose, child: Pose): Pose {
  // A mirror in the parent reverses the child's turns about the other two axes.
  const [x, y, z] = parent.scale.map(Math.sign);
  const [i, j, k, w] = child.rotation;
  return {
    position: pointToWorld(parent, child.position),
    rotation: quat.multiply(parent.rotation, [i * y * z, j * x * z, k * x * y, w]),
    scale: vec3.multiply(vec3.multiply(stretchAlong(child.rotation, parent.scale), [x, y, z]), child.scale),
  };
}

export type PoseReader = Pick<Reader<Component>, 'get' | 'has' | 'parentOf'>;

/** An entity's transform with those of its ancestors applied. One without a transform is at its parent's origin. */
export function worldPose(reader: PoseReader, id: EntityRef): Pose {
  if (arguments.length > 2) refuseExtraArguments('worldPose', 2, arguments);
  requireReader(reader);
  if (!reader.has(id)) throw refuseValue(['id'], id, 'the id or the name of an entity that exists');
  let pose: Pose = reader.get(id, transform) ?? { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
  for (let ancestor = reader.parentOf(id); ancestor; ancestor = reader.parentOf(ancestor)) {
    const outer = reader.get(ancestor, transform);
    if (outer) pose = composePoses(outer, pose);
  }
  return pose;
}
