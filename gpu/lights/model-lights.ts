import { modelOf, shape } from '../../components/shape/shape.ts';
import { composePoses, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { ModelPose } from '../../queries/animation/pose.ts';
import { posingOf } from '../../queries/animation/posing.ts';
import { entitiesWhere } from '../../queries/tracked.ts';

interface PlacedLight {
  /** In the world. */
  readonly position: vec3.Vec3;
  readonly intensity: vec3.Vec3;
  readonly range: number | undefined;
  readonly beam?: readonly number[];
  readonly castsShadow?: boolean;
}

/** A directional light is a point this many metres off, whose light changes by 1% over 100 m. */
const directionalDistance = 2e4;
/** The least difference between the cosines of a spot's two angles, as KHR_lights_punctual recommends. */
const sharpestEdge = 0.001;

/** A spot's `beam`, from the unit vector that it shines along and the cosines of its two angles. */
export function beamOf(aim: vec3.Vec3, inner: number, outer: number): number[] {
  const fade = 1 / Math.max(inner - outer, sharpestEdge);
  return [...vec3.scale(aim, -fade), 1 + outer * fade];
}

export const litEntities = entitiesWhere([shape], (reader, id) => {
  const solid = reader.view(id, shape);
  return !!solid?.visible && !!modelOf(solid)?.lights.length;
});

/** The lights in a snapshot's models, where their nodes are now. */
export function modelLights(reader: Reader<Component>): PlacedLight[] {
  return litEntities(reader).flatMap((id) => {
    const posing = posingOf(reader, id);
    if (!posing) return [];
    const [outer, pose] = [worldPose(reader, id), new ModelPose(posing, reader.time)];
    return posing.model.lights.map(({ node, kind, intensity, range, cone }): PlacedLight => {
      const { position, rotation, scale } = composePoses(outer, pose.poseOf(node));
      const aim = quat.rotate(rotation, [0, 0, scale[2] < 0 ? 1 : -1]);
      if (kind === 'point') return { position, intensity, range };
      if (kind === 'spot') return { position, intensity, range, beam: beamOf(aim, cone[0], cone[1]) };
      return {
        position: vec3.addScaled(position, aim, -directionalDistance),
        intensity: vec3.scale(intensity, directionalDistance ** 2),
        range: 100 * directionalDistance,
        castsShadow: false,
      };
    });
  });
}
