import { airOf } from '../../components/air.ts';
import { type Explosion, explosion } from '../../components/explosion/explosion.ts';
import { worldPose } from '../../components/transform.ts';
import { vec3 } from '../../engine/math/index.ts';
import { tunedExplosion } from '../../queries/effects/built-in.ts';
import type { FrameInput } from '../core/graph/input.ts';
import { relative } from '../core/view.ts';
import { effectSettings } from './settings.ts';

/** An explosion as it stands in one picture. */
export interface ActiveExplosion {
  readonly id: number;
  /** With the renderer's settings applied. */
  readonly fields: Explosion;
  /** The seconds since it started. This is never negative. */
  readonly age: number;
  /** Relative to the camera. */
  readonly position: vec3.Vec3;
  /** How far the wind has blown since it started. */
  readonly drift: vec3.Vec3;
}

/** Every explosion that has started, in order of id. */
export function activeExplosions({ reader, snapshot, view, settings }: FrameInput): ActiveExplosion[] {
  const tuning = settings(effectSettings);
  if (!tuning.enabled) return [];
  const { wind } = airOf(reader);
  const active: ActiveExplosion[] = [];
  for (const id of reader.query(explosion)) {
    const fields = tunedExplosion(reader.view(id, explosion) as Explosion, tuning);
    const age = snapshot.time + snapshot.timeOffset - fields.startTime;
    if (age < 0) continue;
    // While effects run ahead of the world, they drift on in the wind that it last had.
    const drift = vec3.addScaled(fields.drift, wind, Math.min(snapshot.timeOffset, age));
    active.push({ id, fields, age, position: relative(view, worldPose(reader, id).position), drift });
  }
  return active;
}
