import type { decal } from '../../components/decal.ts';
import type { ImageAsset } from '../../components/image.ts';
import { light } from '../../components/light.ts';
import { worldPose } from '../../components/transform.ts';
import type { ViewOf } from '../../engine/component.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { defineChannel, defineList } from '../core/graph/channel.ts';
import type { TransientBuffer } from '../core/graph/transient.ts';
import { relative } from '../core/view.ts';
import { beamOf, modelLights } from './model-lights.ts';

export interface PointLight {
  /** Relative to the camera. */
  readonly position: vec3.Vec3;
  /** The irradiance at 1 m, for each channel. */
  readonly intensity: vec3.Vec3;
  readonly range: number;
  /** The radius of the glowing body. It keeps what is inside that body from being lit without bound. */
  readonly radius: number;
  /** For a spot, as in local.wesl. */
  readonly beam?: readonly number[];
  /** By default it does. */
  readonly castsShadow?: boolean;
}

export interface Decal {
  /** Relative to the camera. */
  readonly position: vec3.Vec3;
  readonly rotation: quat.ReadonlyQuat;
  readonly halfExtents: vec3.Vec3;
  readonly color: vec3.ReadonlyVec3;
  readonly opacity: number;
  readonly kind: ViewOf<typeof decal>['kind'];
  readonly seed: number;
  readonly texture?: ImageAsset;
  /** For what a blast has burnt: the only solids that it is on, in rising order, where they can be seen from `source`. */
  readonly blast?: { readonly source: vec3.Vec3; readonly solids: readonly number[] };
}

/** An irradiance that does not show even in a dark scene. */
const faintest = 0.004;
/** The radius of a `light` entity, in metres. */
const bulbRadius = 0.01;

/** The metres at which a light has fallen to an irradiance of `threshold`. */
export function visibleRange(intensity: vec3.ReadonlyVec3, threshold = faintest): number {
  return Math.sqrt(Math.max(...intensity) / threshold);
}

/** Sorts lights by what each would bring to an eye, and leaves out those with no range. */
export function strongestFirst(lights: readonly PointLight[], eye: vec3.Vec3): PointLight[] {
  const strength = ({ intensity, position, radius }: PointLight): number =>
    Math.max(...intensity) / (vec3.distance(position, eye) ** 2 + radius * radius);
  return lights.filter(({ range }) => range > 0).sort((a, b) => strength(b) - strength(a));
}

/** The lights of the snapshot's `light` entities and models. A host lights its own picture with its own in place of these. */
export const sceneLights = defineChannel('scene lights', ({ reader, view }): readonly PointLight[] => {
  const bulbs = reader.query(light).map((id) => {
    const fields = reader.view(id, light) as ViewOf<typeof light>;
    const { color, intensity, range, castsShadow, direction, outerAngleRadians: outer } = fields;
    const { position, rotation } = worldPose(reader, id);
    const inner = Math.min(fields.innerAngleRadians, outer ?? 0);
    const beam = outer
      ? beamOf(quat.rotate(rotation, vec3.normalize(direction)), Math.cos(inner), Math.cos(outer))
      : undefined;
    return { position, intensity: vec3.scale(color, intensity), range, beam, castsShadow };
  });
  return [...bulbs, ...modelLights(reader)].map((one) => ({
    ...one,
    position: relative(view, one.position),
    range: one.range ?? visibleRange(one.intensity),
    radius: bulbRadius,
  }));
});

/** The lights of flashes and fires. */
export const effectLights = defineList<PointLight>('effect lights');
/** They are painted in this order. */
export const decalList = defineList<Decal>('decals');
/** The layer that holds each decal's texture, counted from 1, by the texture's hash. */
export const decalLayers = defineChannel<ReadonlyMap<string, number>>('decal layers', () => new Map());

/** Draws the frame's shadow maps into a buffer that starts with `head`. Gives that, and each map as local.wesl has it. */
export type DrawShadows = (head: Uint32Array) => {
  readonly words: TransientBuffer;
  readonly maps: ReadonlyMap<PointLight | Decal, readonly number[]>;
};
/** `undefined` in a frame with no such maps. */
export const localShadows = defineChannel<DrawShadows>('shadows of lights');
