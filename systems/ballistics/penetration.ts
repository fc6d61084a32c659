import { breakable } from '../../components/breakable.ts';
import { type Substance, substances } from '../../components/shape/substances.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { sin, vec3 } from '../../engine/math/index.ts';
import type { RayHit } from '../../queries/solids/caster.ts';
import { depthAlong } from '../../queries/solids/inside.ts';
import type { Solid } from '../../queries/solids/solid.ts';

/** Metres. A round bores a hole at least this wide, and goes on from this far past a surface. */
const narrowestHole = 1e-3;
const standoff = 1e-3;

/** The shares of its velocity along a surface, and into it, that a round has when it glances off. */
const [slidingShare, reboundShare] = [0.75, 0.25];

/** m/s. A slower round stops where it strikes. */
const slowestGlance = 20;

/** How a round goes on after a strike. */
export interface Passage {
  readonly isRicochet: boolean;
  readonly from: vec3.Vec3;
  readonly velocity: vec3.Vec3;
  /** That it spent within the solid. */
  readonly seconds: number;
}

/** What a solid is made of, if it is breakable or has broken off one that was. */
export function substanceOf(reader: Reader<Component>, { id, shape }: Solid): Substance | undefined {
  const name = reader.view(id, breakable)?.material ?? shape.pieces?.material;
  return name && substances[name];
}

/**
 * A round goes through a solid if it has the energy to bore a hole of its own width along its path. Otherwise it
 * glances off if it comes in flat enough, or stops, for which this gives `undefined`.
 */
export function passageOf(
  reader: Reader<Component>,
  solid: Solid,
  { point, normal }: Pick<RayHit, 'point' | 'normal'>,
  { velocity, mass, diameter }: { velocity: vec3.ReadonlyVec3; mass: number; diameter: number },
): Passage | undefined {
  const substance = substanceOf(reader, solid);
  if (!substance) return undefined;
  const [speed, direction] = [vec3.length(velocity), vec3.normalize(velocity)];
  const width = Math.max(diameter, narrowestHole);
  const force = substance.boring * (reader.view(solid.id, breakable)?.strength ?? 1) * (Math.PI / 4) * width * width;
  const depth = depthAlong(solid, point, direction);
  const squared = speed * speed - (2 * force * depth) / mass;
  if (squared > 0) {
    const left = Math.sqrt(squared);
    const from = vec3.addScaled(point, direction, depth + standoff);
    return { isRicochet: false, from, velocity: vec3.scale(direction, left), seconds: (2 * depth) / (speed + left) };
  }
  const inward = -vec3.dot(velocity, normal);
  if (speed < slowestGlance || inward > speed * sin(substance.glancingAngle)) return undefined;
  const sliding = vec3.scale(vec3.addScaled(velocity, normal, inward), slidingShare);
  const from = vec3.addScaled(point, normal, standoff);
  return { isRicochet: true, from, velocity: vec3.addScaled(sliding, normal, reboundShare * inward), seconds: 0 };
}
