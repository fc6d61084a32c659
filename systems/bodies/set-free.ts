import { type Body, body, bodyOf, fastest } from '../../components/body.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import { clamp, vec3 } from '../../engine/math/index.ts';
import { massProperties } from './forces.ts';

/** A body, or a part of one, stays where it is when it loses its parent. */
export const keepPlace: Component['setFree'] = (context, id) =>
  bodyOf(context, id) ? { ...worldPose(context, id) } : undefined;

/** A part that becomes a body goes on as the whole was carrying it. */
export const keepMotion: Component['setFree'] = (context, id, isGiven) => {
  const whole = bodyOf(context, id);
  if (!whole || whole === id || !(isGiven || context.has(id, body))) return undefined;
  const { type, velocity, angularVelocity } = context.view(whole, body) as Body;
  const center = type === 'dynamic' ? massProperties(context, whole).center : worldPose(context, whole).position;
  const arm = vec3.subtract(worldPose(context, id).position, center);
  const carried = vec3.add(velocity, vec3.cross(angularVelocity, arm));
  return { velocity: carried.map((part) => clamp(part, -fastest, fastest) + 0), angularVelocity, asleep: false };
};
