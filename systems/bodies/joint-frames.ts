import { bodyOf, lineageOf } from '../../components/body.ts';
import { isLine, type Joint, joint } from '../../components/joint.ts';
import {
  composePoses,
  type Pose,
  pointToLocal,
  pointToWorld,
  transform,
  worldPose,
} from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context, Reader } from '../../engine/context.ts';
import { quat, vec3 } from '../../engine/math/index.ts';

export type Frame = Joint['frames']['a'];

/** Where a joint is fixed in a body, in metres along the body's own axes; or in the world if `body` is 0. */
export interface JointEnd {
  readonly body: number;
  readonly position: vec3.Vec3;
  readonly rotation: quat.Quat;
}

const unmoved = (): Pose => ({ position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] });

const poseOf = (reader: Reader<Component>, id: number): Pose =>
  id && reader.has(id) ? worldPose(reader, id) : unmoved();

/** It follows from local transforms alone, so that it keeps the same bits while the body moves. */
export function endOf(reader: Reader<Component>, { entity, position, rotation }: Frame): JointEnd {
  const body = entity && bodyOf(reader, entity);
  let pose = poseOf(reader, body || entity);
  if (body) {
    const lineage = lineageOf(reader, entity);
    const inner = lineage.slice(0, lineage.indexOf(body)).map((id) => reader.get(id, transform) ?? unmoved());
    pose = inner.reduceRight((outer, child) => composePoses(outer, child), { ...unmoved(), scale: pose.scale });
  }
  return { body, position: pointToWorld(pose, position), rotation: quat.multiply(pose.rotation, rotation) };
}

/** The two points in the world that a joint ties, on `a` and on `b`. */
function tiedPoints({ kind, a, b, anchor, end }: Joint, onA: Pose, onB: Pose): vec3.Vec3[] {
  if (!isLine(kind)) return new Array(2).fill(anchor ?? (a ? onA : onB).position);
  // Where one side is the world, the anchor is on that side.
  if (!a) return [anchor ?? onB.position, end ?? onB.position];
  return [end ?? onA.position, anchor ?? (b ? onB : onA).position];
}

/** Fixes a joint in its two entities as they stand, when it is new or is given other entities, points or an axis. */
export function settleJoint(context: Context<Component>, id: number): void {
  const given = context.view(id, joint) as Joint;
  const { kind, a, b, anchor, end, axis, frames: before }: Partial<Joint> & Omit<Joint, 'frames'> = given;
  const source = JSON.stringify([isLine(kind), anchor, end, axis]);
  if (before?.source === source && before.a.entity === a && before.b.entity === b) return;
  const poses = [poseOf(context, a), poseOf(context, b)];
  const points = tiedPoints(given, poses[0], poses[1]);
  const turn = quat.between([1, 0, 0], vec3.normalize(axis));
  const [onA, onB] = [a, b].map((entity, side) => ({
    entity,
    position: pointToLocal(poses[side], points[side]),
    rotation: quat.multiply(quat.conjugate(poses[side].rotation), turn),
  }));
  const span = Math.min(vec3.distance(points[0], points[1]), 1e6);
  const { length = (kind === 'rope' && given.limits?.[1]) || span, collides = isLine(kind) }: Partial<Joint> = given;
  context.set(id, { joint: { frames: { a: onA, b: onB, source }, length, collides, position: span } });
}
