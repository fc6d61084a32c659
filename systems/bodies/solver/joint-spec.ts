import { hasAxis, isLine, type Joint, joint } from '../../../components/joint.ts';
import type { Component } from '../../../engine/component.ts';
import type { Reader } from '../../../engine/context.ts';
import { vec3 } from '../../../engine/math/index.ts';
import { endOf, type JointEnd } from '../joint-frames.ts';
import * as rapier from '../rapier/rapier.ts';
import { solvable } from '../rapier/shapes.ts';
import { type JointRecord, Region } from './region.ts';

/** A joint as its entities say that it is. Its `position` is that of the second end, measured from the first. */
export interface JointSpec {
  readonly id: number;
  readonly settings: Joint;
  readonly ends: readonly JointEnd[];
}

/** A bit for each axis that a kind of joint locks: along X, Y and Z, and then about them. */
export const lockedAxes: Record<Joint['kind'], number> = {
  fixed: 0b111_111,
  hinge: 0b110_111,
  slider: 0b111_110,
  ball: 0b000_111,
  rope: 0,
  spring: 0,
};

const { LinX, AngX, AngY, AngZ } = rapier.JointAxis;

/** The axis that a joint's limits, motor or spring act on. */
export const freeAxis = (kind: Joint['kind']): number => (kind === 'hinge' ? AngX : LinX);

/** `undefined` if the entity has no joint, or one of its ends is gone. */
export function jointSpec(reader: Reader<Component>, id: number): JointSpec | undefined {
  const settings = reader.view(id, joint);
  if (!settings || [settings.a, settings.b].some((end) => end && !reader.has(end))) return undefined;
  const { a, b } = settings.frames;
  const ends = [endOf(reader, b), endOf(reader, a)];
  return { id, settings, ends: settings.a ? ends : ends.reverse() };
}

function structureOf({ settings, ends }: JointSpec, handles: readonly number[]): number[] {
  const { kind, limits = [], motor, length, stiffness, damping, collides, breakForce } = settings;
  const optional = [...limits, motor && 1, motor?.speed, motor?.target, motor?.maxForce, breakForce];
  const frames = ends.flatMap(({ position, rotation }) => [...position, ...rotation]);
  const common = [lockedAxes[kind], Number(kind === 'rope'), length, stiffness, damping, Number(collides)];
  return [...handles, ...frames, ...common, ...optional.map((value) => value ?? Infinity)];
}

function describe({ kind, length, limits, stiffness, damping }: Joint): rapier.JointData {
  const zero = rapier.vectorAt([0, 0, 0]);
  if (kind === 'rope') return rapier.JointData.rope(solvable(Math.min(length, limits?.[1] ?? length)), zero, zero);
  if (kind === 'spring') return rapier.JointData.spring(length, stiffness, damping, zero, zero);
  return rapier.JointData.generic(zero, zero, rapier.vectorAt([1, 0, 0]), lockedAxes[kind]);
}

/** Makes a region's joint agree with its spec. Both of its bodies must be there. */
export function fitJoint(region: Region, spec: JointSpec): void {
  const { id, settings, ends } = spec;
  const handles = ends.map(
    ({ body }) => (region.members.get(body) ?? region.replicas.get(body))?.handle ?? Region.ground,
  );
  const structure = structureOf(spec, handles);
  const known = region.joints.get(id);
  if (known?.structure.length === structure.length && known.structure.every((part, index) => part === structure[index]))
    return;
  if (known) region.removeJoint(known);
  for (const member of ends.flatMap(({ body }) => region.members.get(body) ?? []))
    if (member.isRubble) region.wake(member);
  const { world, origin } = region;
  const { kind, limits, motor, collides } = settings;
  const native = world.createImpulseJoint(
    describe(settings),
    world.getRigidBody(handles[0]),
    world.getRigidBody(handles[1]),
    true,
  );
  const [first, second] = ends.map(({ body, position }) =>
    rapier.vectorAt(body ? position : vec3.subtract(position, origin)),
  );
  native.setLocalFrame1(first, rapier.rotationAt(ends[0].rotation));
  native.setLocalFrame2(second, rapier.rotationAt(ends[1].rotation));
  native.setContactsEnabled(collides);
  const { handle } = native;
  const { raw } = world.impulseJoints;
  const limited: number[] = hasAxis(kind) || isLine(kind) ? [freeAxis(kind)] : [AngX, AngY, AngZ];
  if (limits && kind !== 'rope') for (const axis of limited) raw.jointSetLimits(handle, axis, limits[0], limits[1]);
  if (motor?.maxForce !== undefined) raw.jointSetMotorMaxForce(handle, freeAxis(kind), motor.maxForce);
  const drive = {
    substep: 0,
    strain: known?.strain ?? settings.force,
    command: Infinity,
    lag: known?.lag ?? 0,
    isSaturated: known?.isSaturated ?? false,
  };
  const record: JointRecord = { id, handle, bodies: ends.map(({ body }) => body), structure, ...drive };
  region.joints.set(id, record);
}
