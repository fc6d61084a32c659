import { body } from '../../components/body.ts';
import { character } from '../../components/character.ts';
import { hasAxis, type Joint, joint } from '../../components/joint.ts';
import { layersMeet } from '../../components/layers.ts';
import { type Shape, shape } from '../../components/shape/shape.ts';
import { type Pose, pointToWorld, worldPose } from '../../components/transform.ts';
import { type Vehicle, vehicle } from '../../components/vehicle.ts';
import type { Component } from '../../engine/component.ts';
import { type Reader, requireReader } from '../../engine/context.ts';
import { within } from '../../engine/error.ts';
import { field, type Inputs } from '../../engine/fields/field.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import { type Bounds, boundsOverlap, halfExtentsOf, sweptBounds } from '../../engine/geometry/bounds.ts';
import { separation } from '../../engine/geometry/gjk.ts';
import { hullConvex } from '../../engine/geometry/support.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { convexAt, convexesWithin } from '../solids/convexes.ts';
import { outlinePoints } from '../solids/kinds/index.ts';
import { hasVolume, type Solid } from '../solids/solid.ts';
import { solidsOf } from '../solids/solids.ts';
import { statureOf } from '../solids/stature.ts';
import { circle, primitiveWireframe, type Segment, wireframeOf } from './wireframes.ts';

export type DebugLineKind = 'fixed' | 'kinematic' | 'awake' | 'asleep' | 'sensor' | 'joint' | 'wheel' | 'contact';

export interface DebugLine {
  readonly kind: DebugLineKind;
  readonly entity: number;
  /** In the world. */
  readonly from: vec3.ReadonlyVec3;
  readonly to: vec3.ReadonlyVec3;
}

const optionFields = {
  around: field.vec3({ default: [0, 0, 0], unit: 'm' }),
  distance: field.number({ default: 60, min: 0, max: 1e9, unit: 'm' }),
};

/** Metres. Solids that are this near touch, and a part is shrunk by as much so that the two can be told apart. */
const touchingGap = 0.01;

/** Metres of the marks at a contact and at a joint. */
const markSize = 0.15;

const linesOf = (kind: DebugLineKind, entity: number, segments: readonly Segment[]): DebugLine[] =>
  segments.map(([from, to]) => ({ kind, entity, from, to }));

function colliderLines(reader: Reader<Component>, solid: Solid, box: Bounds): DebugLine[] {
  const settings = solid.body ? reader.view(solid.body, body) : undefined;
  const kind = settings?.type === 'dynamic' ? (settings.asleep ? 'asleep' : 'awake') : (settings?.type ?? 'fixed');
  const stepHeight =
    solid.body === solid.id && hasVolume(solid) ? reader.view(solid.id, character)?.stepHeight : undefined;
  if (stepHeight === undefined) return linesOf(kind, solid.id, wireframeOf(solid, box, settings?.type === 'dynamic'));
  const { feet, radius, height, legs } = statureOf(solid, stepHeight);
  const middle = vec3.add(solid.pose.position, vec3.add(feet, [0, (height + legs) / 2, 0]));
  const trunk = primitiveWireframe({ type: 'cylinder', radius, halfHeight: (height - legs) / 2 });
  const leg: Segment = [
    [0, (legs - height) / 2, 0],
    [0, -(height + legs) / 2, 0],
  ];
  return linesOf(
    kind,
    solid.id,
    [...trunk, leg].map(([from, to]) => [vec3.add(middle, from), vec3.add(middle, to)]),
  );
}

/** The normal at each corner with which a part touches another solid, or else at the one nearest point. */
function contactLines(part: Solid, other: Solid): DebugLine[] {
  const { pose, shape: own, form } = part;
  const half = halfExtentsOf([...form.min, ...form.max]);
  const scale = pose.scale.map(
    (factor, axis) => factor * Math.max(1 - touchingGap / Math.abs(half[axis] * factor), 0.5),
  );
  const shrunk: Pose = {
    ...pose,
    scale: (part.kind.fillsBounds
      ? scale
      : vec3.scale(pose.scale, Math.min(...vec3.divide(scale as vec3.Vec3, pose.scale)))) as vec3.Vec3,
  };
  const corners = part.kind.fillsBounds
    ? outlinePoints(own).map((corner) => hullConvex([pointToWorld(shrunk, corner)]))
    : [];
  const marks: Segment[] = [];
  for (const piece of convexesWithin(other, sweptBounds(part.presentBounds, [0, 0, 0], touchingGap))) {
    const touches = (convexes: typeof corners) =>
      convexes.map((convex) => separation(convex, piece)).filter(({ distance }) => distance < 2 * touchingGap);
    const whole = touches([convexAt(own, shrunk)]);
    const atCorners = whole.length ? touches(corners) : [];
    for (const { point, normal } of atCorners.length ? atCorners : whole)
      marks.push([point, vec3.addScaled(point, normal, markSize)]);
  }
  return linesOf('contact', part.id, marks);
}

function jointLines(reader: Reader<Component>, id: number, box: Bounds): DebugLine[] {
  const { kind, frames } = reader.view(id, joint) as Joint;
  const ends = [frames.a, frames.b].map(({ entity, position, rotation }) => {
    const pose = entity && reader.has(entity) ? worldPose(reader, entity) : undefined;
    const point = pose ? pointToWorld(pose, position) : position;
    return {
      point,
      origin: pose?.position ?? point,
      axis: quat.rotate(pose ? quat.multiply(pose.rotation, rotation) : rotation, [1, 0, 0]),
    };
  });
  if (!ends.some(({ point }) => boundsOverlap([...point, ...point], 0, box))) return [];
  const through = (point: vec3.Vec3, along: vec3.ReadonlyVec3): Segment => [
    vec3.addScaled(point, along, -markSize),
    vec3.addScaled(point, along, markSize),
  ];
  const segments = ends.flatMap(({ point, origin, axis }): Segment[] => [
    [origin, point],
    ...(hasAxis(kind)
      ? [through(point, vec3.scale(axis, 2))]
      : [through(point, [0.5, 0, 0]), through(point, [0, 0.5, 0]), through(point, [0, 0, 0.5])]),
  ]);
  return linesOf('joint', id, [...segments, [ends[0].point, ends[1].point]]);
}

/** Each wheel at rest, and its travel. */
function wheelLines(reader: Reader<Component>, id: number, box: Bounds): DebugLine[] {
  const { wheels, travel } = reader.view(id, vehicle) as Vehicle;
  const pose = worldPose(reader, id);
  if (!boundsOverlap([...pose.position, ...pose.position], 0, box)) return [];
  const segments = wheels.flatMap(({ position, radius }): Segment[] => [
    [pointToWorld(pose, position), pointToWorld(pose, vec3.add(position, [0, travel / pose.scale[1], 0]))],
    ...circle((y, z) => pointToWorld(pose, vec3.add(position, [0, radius * y, radius * z]))),
  ]);
  return linesOf('wheel', id, segments);
}

/**
 * Lines that show the colliders, sensors, joints, wheels and contacts within `distance` of the point `around`. They
 * follow from the entities alone, so a snapshot's reader gives them as a world does.
 */
export function debugLines(reader: Reader<Component>, options: Inputs<typeof optionFields> = {}): DebugLine[] {
  refuseExtraArguments('debugLines', 2, arguments);
  requireReader(reader);
  const { around, distance } = within('debugLines', [], () => parseFields(optionFields, options, []));
  const box = sweptBounds([...around, ...around], [0, 0, 0], distance);
  const solids = solidsOf(reader);
  const near = solids.within(box).filter((solid) => solid.shape.collides);
  const isPushed = ({ body: id }: Solid): boolean => id !== 0 && reader.view(id, body)?.type === 'dynamic';
  const contacts = near
    .filter((part) => isPushed(part) && hasVolume(part))
    .flatMap((part) =>
      solids
        .within(sweptBounds(part.presentBounds, [0, 0, 0], touchingGap))
        .filter(
          (other) =>
            other.shape.collides && layersMeet(part.shape, other.shape) && (!isPushed(other) || other.body < part.body),
        )
        .flatMap((other) => contactLines(part, other)),
    );
  const { members, numbers, stride, offsets } = reader.peek(shape);
  const { ids, rows } = members();
  const sensors = [...ids.filter((_, index) => numbers[rows[index] * stride + offsets.sensor])]
    .map((id) => solids.make(id, reader.view(id, shape) as Shape))
    .filter((solid) => boundsOverlap(solid.bounds, 0, box));
  return [
    ...near.flatMap((solid) => colliderLines(reader, solid, box)),
    ...sensors.flatMap((solid) => linesOf('sensor', solid.id, wireframeOf(solid, box, true))),
    ...reader.query(joint).flatMap((id) => jointLines(reader, id, box)),
    ...reader.query(vehicle).flatMap((id) => wheelLines(reader, id, box)),
    ...contacts,
  ];
}
