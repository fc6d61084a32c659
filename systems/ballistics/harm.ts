import { breakable } from '../../components/breakable.ts';
import type { Projectile } from '../../components/projectile.ts';
import { composePoses, pointToLocal } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import { subjectOf } from '../breaking/subject.ts';
import { Wreck } from '../breaking/wreck.ts';
import { substanceOf } from './penetration.ts';
import type { Strike } from './sweep.ts';

/** A mark is this many of its round's diameters across, and no less than `smallestMark` metres. */
const markSize = 7;
const smallestMark = 0.03;

/** A mark that a glancing round leaves is this many times as long. */
const streak = 3;

function leaveMark(
  context: Context<Component>,
  { id, pose }: Solid,
  color: vec3.Vec3,
  point: vec3.ReadonlyVec3,
  facing: quat.Quat,
  half: vec3.Vec3,
  cause: unknown,
): void {
  const [x, y, z] = pose.scale.map(Math.sign);
  const [i, j, k, w] = quat.multiply(quat.conjugate(pose.rotation), facing);
  const local = { position: pointToLocal(pose, point), rotation: [i * y * z, j * x * z, k * x * y, w] as quat.Quat };
  const { scale } = composePoses(pose, { ...local, scale: [1, 1, 1] });
  const transform = { ...local, scale: vec3.divide([1, 1, 1], scale) };
  context.spawn({ parent: id, transform, decal: { kind: 'hole', color, halfExtents: half }, mark: {} }, { cause });
}

/** Marks and damages a solid that a round has struck, if it has a material. `energy` is the joules that the round lost. */
export function harm(
  context: Context<Component>,
  strike: Strike,
  round: Projectile,
  energy: number,
  cause: readonly unknown[],
): void {
  const { solid, point, normal, velocity, passage } = strike;
  const substance = solid && substanceOf(context, solid);
  if (!substance) return;
  const radius = Math.max(markSize * round.diameter, smallestMark) / 2;
  const along = vec3.addScaled(velocity, normal, -vec3.dot(velocity, normal));
  const facing = passage?.isRicochet ? quat.lookAt([0, 0, 0], along, normal) : quat.between([0, 1, 0], normal);
  if (!round.explosion) {
    leaveMark(
      context,
      solid,
      substance.color,
      point,
      facing,
      [radius, radius / 2, passage?.isRicochet ? streak * radius : radius],
      [...cause, 'mark'],
    );
    if (passage && !passage.isRicochet) {
      const back = quat.between([0, 1, 0], vec3.scale(normal, -1));
      leaveMark(
        context,
        solid,
        substance.color,
        vec3.addScaled(passage.from, vec3.normalize(velocity), -1.5e-3),
        back,
        [radius, radius / 2, radius],
        [...cause, 'exit'],
      );
    }
  }
  const subject = context.has(solid.id, breakable) ? subjectOf(context, solid.id) : undefined;
  if (!subject) return;
  const wreck = new Wreck(context, subject);
  wreck.strike(point, substance.brittleness * energy);
  // The pieces that it frees share the momentum that it lost.
  const mass = [...wreck.failed].reduce(
    (sum, piece) => sum + substance.density * subject.form.cutting.pieces[piece].volume,
    round.mass,
  );
  const kick = vec3.scale(vec3.subtract(velocity, passage?.velocity ?? [0, 0, 0]), round.mass / mass);
  if (!solid.body) for (const piece of wreck.failed) wreck.kicks.set(piece, kick);
  wreck.commit({ by: 'round', cause });
}
