import { airOf } from '../../components/air.ts';
import type { Effect } from '../../components/effects/common.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component, ViewOf } from '../../engine/component.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { FrameInput } from '../core/graph/input.ts';
import { relative } from '../core/view.ts';
import { effectSettings } from './settings.ts';

/** An effect as it stands in one picture. */
export interface ActiveEffect<Fields> {
  readonly id: number;
  readonly fields: Fields;
  /** The seconds since it started. This is never negative. */
  readonly age: number;
  /** Relative to the camera. */
  readonly position: vec3.Vec3;
  /** How far the wind has blown since it started. */
  readonly drift: vec3.Vec3;
}

/** Every effect of one kind that has started, in order of id. */
export function activeEffects<Own extends Component>(
  { reader, snapshot, view, settings }: FrameInput,
  component: Own,
): ActiveEffect<ViewOf<Own>>[] {
  if (!settings(effectSettings).enabled) return [];
  const { wind } = airOf(reader);
  const effects: ActiveEffect<ViewOf<Own>>[] = [];
  for (const id of reader.query(component)) {
    const fields = reader.view(id, component) as ViewOf<Own>;
    const { startTime, drift = [0, 0, 0] } = fields as unknown as Effect & { drift?: vec3.Vec3 };
    const age = snapshot.time + snapshot.timeOffset - startTime;
    if (age < 0) continue;
    // While effects run ahead of the world, they drift on in the wind that it last had.
    const ahead = Math.min(snapshot.timeOffset, age);
    effects.push({
      id,
      fields,
      age,
      position: relative(view, worldPose(reader, id).position),
      drift: vec3.addScaled(drift, wind, ahead),
    });
  }
  return effects;
}

/** A number in [0, 1) from a seed, for each of a few draws. They are multiples of square roots, which never fall into step. */
export function seededRandom(seed: number, draw: number): number {
  return ((seed + 1) * Math.sqrt(997.3 + 211.7 * draw)) % 1;
}
