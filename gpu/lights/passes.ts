import { decal } from '../../components/decal.ts';
import { worldPose } from '../../components/transform.ts';
import type { ViewOf } from '../../engine/component.ts';
import { vec3 } from '../../engine/math/index.ts';
import { axesOf } from '../core/axes.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { type Rectangle, relative, sphereOnScreen, type View } from '../core/view.ts';
import { constants as decalConstants } from './decals.wesl';
import { decalLayers, decalList, effectLights, lightRecord, type PointLight, sceneLights } from './lists.ts';
import localModule, { binSide } from './local.wesl';

/** The most lights in view, and the most decals. Past this the furthest are left out. */
const mostInView = 1024;

interface Seen<Item> {
  readonly item: Item;
  readonly area: Rectangle;
}

function inView<Item extends { position: vec3.Vec3 }>(
  view: View,
  items: readonly Item[],
  radiusOf: (item: Item) => number,
): Seen<Item>[] {
  const seen: Seen<Item>[] = [];
  for (const item of items) {
    const area = radiusOf(item) > 0 && sphereOnScreen(view, item.position, radiusOf(item));
    if (area) seen.push({ item, area });
  }
  return seen;
}

/** The nearest of a list that is too long, in the order that they had. */
function nearest<Item extends { position: vec3.Vec3 }>(seen: Seen<Item>[]): Seen<Item>[] {
  if (seen.length <= mostInView) return seen;
  const byDistance = seen.toSorted((a, b) => vec3.length(a.item.position) - vec3.length(b.item.position));
  const kept = new Set(byDistance.slice(0, mostInView));
  return seen.filter((entry) => kept.has(entry));
}

/**
 * Provides some lights and the frame's decals. Every column and every row of bins has a bit for each, and a pixel is
 * reached by those set in both of its own (after Drobot 2017, "Improved Culling for Tiled and Clustered Rendering").
 */
export function provideLights(frame: Frame, allLights: readonly PointLight[]): void {
  const seenLights = inView(frame.view, allLights, ({ range }) => range);
  const seenDecals = inView(frame.view, frame.get(decalList), ({ halfExtents }) => vec3.length(halfExtents));
  const [lights, decals] = [nearest(seenLights), nearest(seenDecals)];
  Object.assign(frame.counts, {
    lights: lights.length,
    lightsLeftOut: seenLights.length - lights.length,
    decals: decals.length,
    decalsLeftOut: seenDecals.length - decals.length,
  });
  const [columns, rows] = frame.view.size.map((pixels) => Math.floor(pixels / binSide) + 1);
  const lightWords = Math.ceil(lights.length / 32);
  const words = lightWords + Math.ceil(decals.length / 32);
  const binBits = new Uint32Array((columns + rows) * words);
  const markSpan = (from: number, to: number, firstBin: number, bit: number): void => {
    for (let bin = Math.floor(from / binSide); bin <= to / binSide; bin++)
      binBits[(firstBin + bin) * words + (bit >> 5)] |= 1 << (bit & 31);
  };
  const mark = ([left, top, right, bottom]: Rectangle, bit: number): void => {
    markSpan(left, right, 0, bit);
    markSpan(top, bottom, columns, bit);
  };
  for (const [index, { area }] of lights.entries()) mark(area, index);
  for (const [index, { area }] of decals.entries()) mark(area, lightWords * 32 + index);
  frame.provide(localModule, {
    pointLights: lights.map(({ item }) => lightRecord(item)),
    decals: decals.map(({ item: { position, rotation, halfExtents, color, opacity, kind, seed, texture } }) => {
      const axes: number[] = [];
      for (const [index, axis] of axesOf(rotation).entries()) axes.push(...vec3.scale(axis, 1 / halfExtents[index]));
      const layer = (texture && frame.get(decalLayers).get(texture.hash)) ?? 0;
      return {
        axes,
        position,
        color,
        opacity: texture && !layer ? 0 : opacity,
        seed,
        layer,
        kind: decalConstants[`${kind}Decal`],
      };
    }),
    binBits,
    bins: { columns, lightWords, words },
  });
}

/** Lists the snapshot's `decal` entities. */
export const listDecals = definePass({
  name: 'decals',
  run(frame) {
    const { reader, view } = frame;
    for (const id of reader.query(decal)) {
      const { halfExtents, color, opacity, kind, texture } = reader.view(id, decal) as ViewOf<typeof decal>;
      const { position, rotation, scale } = worldPose(reader, id);
      const scaled = vec3.multiply(halfExtents, scale);
      frame.add(decalList, {
        position: relative(view, position),
        rotation,
        halfExtents: scaled,
        color,
        opacity,
        kind,
        seed: id,
        texture,
      });
    }
  },
});

export const binLights = definePass({
  name: 'lights',
  run: (frame) => provideLights(frame, [...frame.get(sceneLights), ...frame.get(effectLights)]),
});
