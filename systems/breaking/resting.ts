// How a breakable body bears its own weight. Here `gravity` may also be the far greater pull of a sudden stop.
import { type Body, body, bodyOf } from '../../components/body.ts';
import { breakable } from '../../components/breakable.ts';
import { type Joint, joint } from '../../components/joint.ts';
import { pointToWorld, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { boundsAround, boundsOverlap, halfExtentsOf, sweptBounds } from '../../engine/geometry/bounds.ts';
import { separation } from '../../engine/geometry/gjk.ts';
import { hullConvex } from '../../engine/geometry/support.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { boundsToLocal, convexesWithin, mayMeet } from '../../queries/solids/convexes.ts';
import { hasWeight, type Solid } from '../../queries/solids/solid.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { physics } from '../bodies/bodies.ts';
import { densitiesOf } from './density.ts';
import { Framework } from './framework.ts';
import type { Member } from './members.ts';
import { joiningGap } from './seats.ts';
import type { Structure } from './structure.ts';
import type { Subject } from './subject.ts';

/** False if a solid would bear its own weight even as a cantilever, whose stress is 3ρgL²/t, at its thinnest. */
export function maySag(context: Context<Component>, subject: Subject, gravity: vec3.ReadonlyVec3): boolean {
  const { solid, form, substance, settings } = subject;
  if (form.kept.every((piece) => form.cutting.pieces[piece].chunk === form.cutting.pieces[form.kept[0]].chunk))
    return false;
  const carrier = context.view(solid.body, body) as Body;
  const sides = halfExtentsOf(form.bounds).map((half) => 2 * half);
  const length = Math.max(...sides);
  const thickness = Math.min(...sides, form.bulk.volume / (length * (sides[0] + sides[1] + sides[2] - length)));
  const density = carrier.mass ? carrier.mass / form.bulk.volume : (solid.shape.density ?? carrier.density);
  const weight = density * vec3.length(gravity);
  return 3 * weight * length * length > thickness * substance.tension * settings.strength;
}

function restsOn(subject: Subject, piece: number, other: Solid, down: vec3.ReadonlyVec3): boolean {
  const { corners, center } = subject.form.cutting.pieces[piece];
  const points = corners.map((corner) => subject.toWorld(corner));
  const box = sweptBounds(boundsAround(points), [0, 0, 0], joiningGap);
  if (!mayMeet(other, box)) return false;
  const depth = vec3.dot(subject.toWorld(center), down);
  for (const convex of convexesWithin(other, box)) {
    const isBelow = vec3.dot(convex.support(down), down) + convex.radius > depth;
    if (isBelow && separation(hullConvex(points), convex).distance < joiningGap) return true;
  }
  return false;
}

/** The pieces of a solid on a body that lie on something, or lean against it. What lies on top of them holds nothing up. */
function restingPieces(context: Context<Component>, subject: Subject, down: vec3.ReadonlyVec3): number[] {
  const { solid, form } = subject;
  const reach = sweptBounds(solid.presentBounds, [0, 0, 0], joiningGap);
  const resting = new Set<number>();
  for (const other of solidsOf(context).within(reach)) {
    if (other.body === solid.body || !other.shape.collides) continue;
    const around = sweptBounds(other.presentBounds, [0, 0, 0], joiningGap);
    const shared = reach.map((side, at) => (at < 3 ? Math.max : Math.min)(side, around[at]));
    if (!boundsOverlap(reach, 0, around)) continue;
    for (const piece of form.piecesWithin(form.boundsToCutting(boundsToLocal(solid.pose, shared))))
      if (!resting.has(piece) && restsOn(subject, piece, other, down)) resting.add(piece);
  }
  return [...resting].sort((a, b) => a - b);
}

/** Where joints hold a body, in the world. */
function anchorsOf(context: Context<Component>, id: number): vec3.Vec3[] {
  return context.query(joint).flatMap((each) => {
    const { frames } = context.view(each, joint) as Joint;
    return [frames?.a, frames?.b].flatMap((frame) =>
      frame?.entity && bodyOf(context, frame.entity) === id
        ? [pointToWorld(worldPose(context, frame.entity), frame.position)]
        : [],
    );
  });
}

/** Whether the parts that cannot break outweigh the rest, and so are the frame that those are built on. */
function hasFrame(context: Context<Component>, id: number, settings: Body): boolean {
  const parts = solidsOf(context).byBody.get(id)?.filter(hasWeight) ?? [];
  const lumps = context.resource(physics)?.lumpsOf(id, settings) ?? [];
  return parts.reduce((sum, part, at) => sum + (context.has(part.id, breakable) ? -1 : 1) * lumps[at].mass, 0) > 0;
}

/** A body on what it lies on or hangs from. There is none if something else holds it up, such as water or a lock. */
export function restingFramework(
  context: Context<Component>,
  structure: Structure,
  ranked: readonly Member[],
  gravity: vec3.ReadonlyVec3,
): Framework | undefined {
  const id = structure.members[0].subject.solid.body;
  const settings = context.view(id, body) as Body;
  if (vec3.length(gravity) === 0) return undefined;
  const isLying = settings.type === 'dynamic' && !settings.submerged && !settings.lockPosition;
  if (isLying && !hasFrame(context, id, settings)) structure.letGoOfGround();
  const [down, anchors] = [vec3.normalize(gravity), isLying ? anchorsOf(context, id) : []];
  const props = (isLying ? structure.members : []).flatMap((member) => {
    const { subject } = member;
    const hung = anchors.map((anchor) => subject.form.pieceAt(subject.fromWorld(anchor), subject.form.pieces.size));
    return [...restingPieces(context, subject, down), ...hung.filter((piece) => piece >= 0)].map((piece) => ({
      member,
      piece,
    }));
  });
  for (const { member, piece } of props) structure.islandOf(member, piece).isGrounded = true;
  if (structure.standing().size < structure.islands.length) return undefined;
  const densities = new Map(structure.members.map(({ subject }) => [subject.id, densitiesOf(context, subject)[0]]));
  const own = quat.rotate(quat.conjugate(worldPose(context, id).rotation), gravity);
  const framework = new Framework(structure, ranked, own, ({ id: part }) => densities.get(part) as number);
  for (const { member, piece } of props) framework.prop(member, piece);
  return framework;
}
