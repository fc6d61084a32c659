import { type Hit, hit } from '../../components/hit.ts';
import { type Launch, launch } from '../../components/launch.ts';
import { type Projectile, projectile } from '../../components/projectile.ts';
import { transform, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { groundUnder } from '../../queries/solids/ground.ts';
import { watersOf } from '../../queries/water/waters.ts';
import { isSettled, settleCloud, settleEffect } from '../effects/settle.ts';

function noseOf(rotation: quat.Quat, velocity: vec3.ReadonlyVec3): vec3.Vec3 {
  const isTurned = Math.abs(rotation[3]) !== 1 && vec3.length(velocity) > 1e-50;
  return isTurned ? quat.rotate(quat.conjugate(rotation), vec3.normalize(velocity)) : [0, 0, -1];
}

export function settleProjectile(context: Context<Component>, id: number): void {
  const given: Partial<Projectile> & Pick<Projectile, 'velocity'> = context.view(id, projectile) as Projectile;
  const { position, rotation } = worldPose(context, id);
  const { nose = noseOf(rotation, given.velocity) } = given;
  const { startTime, seed } = settleEffect(context, id, 'projectile', given, position);
  const { origin = vec3.addScaled(position, given.velocity, -Math.max(context.time - startTime, 0)) } = given;
  const { inWater = watersOf(context).around(position) !== undefined } = given;
  context.set(id, {
    projectile: { startTime, seed, origin, inWater, nose },
    transform: context.has(id, transform) ? undefined : {},
  });
}

export function settleLaunch(context: Context<Component>, id: number): void {
  const given = context.view(id, launch) as Launch;
  if (isSettled(given)) return;
  context.set(id, { launch: settleCloud(context, id, 'launch', given, worldPose(context, id).position) });
}

export function settleHit(context: Context<Component>, id: number): void {
  const given = context.view(id, hit) as Hit;
  if (isSettled(given)) return;
  const { position } = worldPose(context, id);
  const { groundHeight = groundUnder(context, position, id)?.point[1] } = given;
  const water = given.water || (given.onWater ? watersOf(context).findAt(position)?.id : 0);
  context.set(id, { hit: { ...settleCloud(context, id, 'hit', given, position), groundHeight, water } });
}
