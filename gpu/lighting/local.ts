import { decal, decalKinds } from '../../components/decal.ts';
import { light } from '../../components/light.ts';
import { worldPose } from '../../components/transform.ts';
import type { ViewOf } from '../../engine/component.ts';
import { type quat, vec3 } from '../../engine/math/index.ts';
import { axesOf } from '../common/axes.ts';
import type { Shot } from '../common/shot.ts';
import { type Rectangle, relative, sphereOnScreen } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import shader from './shade.wesl';

/** Positions are relative to the camera. */
export interface PointLight {
  readonly position: vec3.Vec3;
  /** Irradiance at 1 m, by channel. */
  readonly intensity: vec3.Vec3;
  readonly range: number;
  /** Of the glowing body, which keeps what is inside it from being lit without bound. */
  readonly radius: number;
}

export interface Decal {
  readonly position: vec3.Vec3;
  readonly rotation: quat.ReadonlyQuat;
  readonly halfExtents: vec3.Vec3;
  readonly color: vec3.ReadonlyVec3;
  readonly opacity: number;
  readonly kind: ViewOf<typeof decal>['kind'];
  readonly seed: number;
}

/** Of each, in view. Past this the furthest are left out. */
const mostInView = 1024;
/** Pixels; `local.wesl` has the same. */
const binSide = 32;
/** An irradiance that does not show even in a dark scene. */
const faintest = 0.004;

export function visibleRange(intensity: vec3.ReadonlyVec3, threshold = faintest): number {
  return Math.sqrt(Math.max(...intensity) / threshold);
}

export function sceneLights({ reader, view }: Shot): PointLight[] {
  return reader.query(light).map((id) => {
    const { color, intensity: strength, range } = reader.view(id, light) as ViewOf<typeof light>;
    const intensity = vec3.scale(color, strength);
    return {
      position: relative(view, worldPose(reader, id).position),
      intensity,
      range: range ?? visibleRange(intensity),
      radius: 0.01,
    };
  });
}

export function sceneDecals({ reader, view }: Shot): Decal[] {
  return reader.query(decal).map((id) => {
    const { halfExtents, ...look } = reader.view(id, decal) as ViewOf<typeof decal>;
    const { position, rotation, scale } = worldPose(reader, id);
    return {
      ...look,
      position: relative(view, position),
      rotation,
      halfExtents: vec3.multiply(halfExtents, scale),
      seed: id,
    };
  });
}

function inView<Item extends { position: vec3.Vec3 }>(
  { view }: Shot,
  items: readonly Item[],
  radiusOf: (item: Item) => number,
): { item: Item; area: Rectangle }[] {
  return items.flatMap((item) => {
    const area = radiusOf(item) > 0 && sphereOnScreen(view, item.position, radiusOf(item));
    return area ? [{ item, area }] : [];
  });
}

/** The nearest of a list that is too long, in the order that they had. */
function nearest<Seen extends { item: { position: vec3.Vec3 } }>(seen: Seen[]): Seen[] {
  if (seen.length <= mostInView) return seen;
  const kept = new Set(
    seen.toSorted((a, b) => vec3.length(a.item.position) - vec3.length(b.item.position)).slice(0, mostInView),
  );
  return seen.filter((entry) => kept.has(entry));
}

/**
 * The bindings of local.wesl. Every column and every row of bins has a bit for each light and decal, and a
 * pixel is reached by those set in both of its own (after Drobot 2017, "Improved Culling for Tiled and Clustered Rendering").
 */
export function uploadLocal(
  frame: Frame,
  shot: Shot,
  allLights: readonly PointLight[],
  allDecals: readonly Decal[],
): Bindings {
  const seenLights = inView(shot, allLights, ({ range }) => range);
  const seenDecals = inView(shot, allDecals, ({ halfExtents }) => vec3.length(halfExtents));
  const [lights, decals] = [nearest(seenLights), nearest(seenDecals)];
  Object.assign(frame.counts, {
    lights: lights.length,
    lightsLeftOut: seenLights.length - lights.length,
    decals: decals.length,
    decalsLeftOut: seenDecals.length - decals.length,
  });
  const [columns, rows] = shot.view.size.map((pixels) => Math.floor(pixels / binSide) + 1);
  const lightWords = Math.ceil(lights.length / 32);
  const words = lightWords + Math.ceil(decals.length / 32);
  const bits = new Uint32Array((columns + rows) * words);
  const mark = ([left, top, right, bottom]: Rectangle, bit: number): void => {
    for (const [from, to, first] of [
      [left, right, 0],
      [top, bottom, columns],
    ])
      for (let bin = Math.floor(from / binSide); bin <= to / binSide; bin++)
        bits[(first + bin) * words + (bit >> 5)] |= 1 << (bit & 31);
  };
  for (const [index, { area }] of lights.entries()) mark(area, index);
  for (const [index, { area }] of decals.entries()) mark(area, lightWords * 32 + index);
  const decalRecords = decals.map(({ item }) => ({
    ...item,
    kind: decalKinds.indexOf(item.kind),
    axes: axesOf(item.rotation).flatMap((axis, index) => vec3.scale(axis, 1 / item.halfExtents[index])),
  }));
  const { uploads } = frame;
  return {
    pointLights: uploads.structs(
      shader.structs.PointLight,
      lights.map(({ item }) => item),
    ),
    decals: uploads.structs(shader.structs.Decal, decalRecords),
    binBits: uploads.array(bits),
    bins: uploads.struct(shader.structs.Bins, { columns, lightWords, words }),
  };
}
