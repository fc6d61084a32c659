import { airOf } from '../../components/air.ts';
import type { Effect } from '../../components/effect.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component, ViewOf } from '../../engine/component.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { relative } from '../common/view.ts';

/** An effect as it stands in one picture. */
export interface Moment<Fields> {
  readonly id: number;
  readonly fields: Fields;
  /** Seconds; never negative. */
  readonly age: number;
  /** Relative to the camera. */
  readonly position: vec3.Vec3;
  /** How far the wind has blown since it started. */
  readonly drift: vec3.Vec3;
}

/** Every effect of one kind that has started, in order of id. */
export function momentsOf<Own extends Component>(
  { reader, snapshot, view, settings }: Shot,
  component: Own,
): Moment<ViewOf<Own>>[] {
  if (!settings.enabled) return [];
  const { wind } = airOf(reader);
  const moments: Moment<ViewOf<Own>>[] = [];
  for (const id of reader.query(component)) {
    const fields = reader.view(id, component) as ViewOf<Own>;
    const { startTime, drift = [0, 0, 0] } = fields as unknown as Effect & { drift?: vec3.Vec3 };
    const age = snapshot.time + snapshot.timeOffset - startTime;
    if (age < 0) continue;
    // While effects run ahead of the world, they drift on in the wind that it last had.
    const ahead = Math.min(snapshot.timeOffset, age);
    moments.push({
      id,
      fields,
      age,
      position: relative(view, worldPose(reader, id).position),
      drift: vec3.addScaled(drift, wind, ahead),
    });
  }
  return moments;
}

/** A number in [0, 1) from a seed, for each of a few draws: multiples of square roots, which never fall into step. */
export function scatter(seed: number, draw: number): number {
  return ((seed + 1) * Math.sqrt(997.3 + 211.7 * draw)) % 1;
}
