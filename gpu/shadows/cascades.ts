import { mat4d } from 'wgpu-matrix';
import { vec3 } from '../../engine/math/index.ts';
import type { Frustum } from '../core/frustum.ts';
import { defineChannel } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import type { TransientTexture } from '../core/graph/transient.ts';
import type { View } from '../core/view.ts';
import { cascadeCount } from './cascades.wesl';
import { shadowSettings } from './settings.ts';
import { chooseSlabs } from './slabs.ts';

/** One square of the sun's shadow map. */
export interface Cascade {
  readonly clipFromWorld: Float64Array;
  /** Half its width, and its whole depth, in metres. */
  readonly radius: number;
  readonly depthRange: number;
  /** It holds whatever may cast a shadow into the cascade. */
  readonly frustum: Frustum;
}

/** The sun's shadow map, with a layer for each cascade. */
export interface ShadowMap {
  readonly texture: TransientTexture;
  readonly cascades: readonly Cascade[];
}

/** A pass sets this if it will draw into the shadow map. It must then clear every layer, by rendering into each. */
export const hasShadowCasters = defineChannel('shadow casters', () => false);
/** `undefined` in a frame with no shadows. */
export const shadowMap = defineChannel<ShadowMap>('shadow map');
/** It holds whatever may shade a point light; `undefined` if nothing can. */
export const lightReach = defineChannel<Frustum>('reach of lights');

/** Between them, these hold whatever may cast a shadow into the picture. */
export function casterFrusta(frame: Frame): Frustum[] {
  const cascades = frame.get(shadowMap)?.cascades.map(({ frustum }) => frustum) ?? [];
  const reach = frame.get(lightReach);
  return reach ? [...cascades, reach] : cascades;
}

/** Each cascade reaches this many times as far as the one before. */
const growth = 2.6;
/** A cascade is this much wider than its slice of the view. The margin is where it fades into the next. */
const margin = 1.1;
/** The metres towards the sun that a map of floats reaches. Nothing further casts a shadow. */
const floatMapDepth = 5000;
/** A 16-bit map reaches only this many of its own radii, to stay precise. Casters beyond that are flattened onto it. */
const shortMapDepth = 5;

/** The smallest sphere round a slice of the view. It keeps its size as the camera turns, so shadows do not crawl. */
function sliceSphere(view: View, from: number, to: number): { center: vec3.Vec3; radius: number } {
  const corner = Math.hypot(...view.extent);
  if (view.orthographic)
    return { center: vec3.scale(view.forward, (from + to) / 2), radius: Math.hypot(corner, (to - from) / 2) };
  const depth = Math.min(((from + to) / 2) * (1 + corner * corner), to);
  return { center: vec3.scale(view.forward, depth), radius: Math.hypot(to * corner, to - depth) };
}

export function fitCascades(frame: Frame, sunDirection: vec3.Vec3, format: GPUTextureFormat): Cascade[] {
  const { view } = frame;
  const { shadowDistance, shadowResolution } = frame.settings(shadowSettings);
  const right = vec3.normalize(vec3.cross(Math.abs(sunDirection[1]) < 0.999 ? [0, 1, 0] : [1, 0, 0], sunDirection));
  const up = vec3.cross(sunDirection, right);
  const [left, down] = [vec3.scale(right, -1), vec3.scale(up, -1)];
  const lightFromWorld = mat4d.lookAt([0, 0, 0], vec3.scale(sunDirection, -1), up);
  const end = (index: number): number => (index < 0 ? 0 : shadowDistance * growth ** (index + 1 - cascadeCount));
  const slices = view.orthographic
    ? chooseSlabs(frame)
    : Array.from({ length: cascadeCount }, (_, index) => [end(index - 1), end(index)]);
  const cascades: Cascade[] = [];
  for (const [from, to] of slices) {
    const slice = sliceSphere(view, from, to);
    const radius = slice.radius * margin;
    const texel = (2 * radius) / shadowResolution;
    // Texels are fixed in the world, not to the camera.
    const [x, y] = [right, up].map((axis) => {
      const camera = vec3.dot(view.position, axis);
      return Math.round((vec3.dot(slice.center, axis) + camera) / texel) * texel - camera;
    });
    const bottom = vec3.dot(slice.center, sunDirection) - radius;
    const reach = format === 'depth16unorm' ? shortMapDepth * radius : Math.max(floatMapDepth, 2 * radius);
    // A power of two scales depths without rounding them.
    const depthRange = 2 ** Math.ceil(Math.log2(reach));
    const projection = mat4d.ortho(x - radius, x + radius, y - radius, y + radius, -bottom, -bottom - depthRange);
    const frustum = [...right, radius - x, ...left, radius + x, ...up, radius - y, ...down, radius + y];
    frustum.push(...sunDirection, -bottom);
    cascades.push({ clipFromWorld: mat4d.multiply(projection, lightFromWorld), radius, depthRange, frustum });
  }
  return cascades;
}
