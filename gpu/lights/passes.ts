import { decal } from '../../components/decal.ts';
import { worldPose } from '../../components/transform.ts';
import type { ViewOf } from '../../engine/component.ts';
import { vec3 } from '../../engine/math/index.ts';
import { axesOf } from '../core/axes.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { type Rectangle, relative } from '../core/view.ts';
import { constants as decalConstants } from './decals.wesl';
import { decalLayers, decalList, effectLights, localShadows, sceneLights } from './lists.ts';
import localModule, { binSide } from './local.wesl';
import { lightRecord } from './record.ts';
import { findSeen, type SeenItems, seenItems } from './seen.ts';

/**
 * Provides lights and decals. Every column and every row of bins has a bit for each, and a pixel is
 * reached by those set in both of its own (after Drobot 2017, "Improved Culling for Tiled and Clustered Rendering").
 */
export function provideLights(frame: Frame, { lights, decals }: SeenItems): void {
  const [columns, rows] = frame.view.size.map((pixels) => Math.floor(pixels / binSide) + 1);
  const lightWords = Math.ceil(lights.length / 32);
  const words = lightWords + Math.ceil(decals.length / 32);
  const binWords = (columns + rows) * words;
  // A list of solids starts with 0, which stands for whatever another renderer has drawn.
  const solidLists = decals.map(({ item: { blast } }) => (blast ? [0, ...blast.solids] : []));
  const head = new Uint32Array(solidLists.reduce((sum, { length }) => sum + length, binWords));
  const markSpan = (from: number, to: number, firstBin: number, bit: number): void => {
    for (let bin = Math.floor(from / binSide); bin <= to / binSide; bin++)
      head[(firstBin + bin) * words + (bit >> 5)] |= 1 << (bit & 31);
  };
  const mark = ([left, top, right, bottom]: Rectangle, bit: number): void => {
    markSpan(left, right, 0, bit);
    markSpan(top, bottom, columns, bit);
  };
  for (const [index, { area }] of lights.entries()) mark(area, index);
  for (const [index, { area }] of decals.entries()) mark(area, lightWords * 32 + index);
  let end = binWords;
  const solidSpans = solidLists.map((solids) => {
    head.set(solids, end);
    end += solids.length;
    return solids.length > 0 ? [end - solids.length, end] : [];
  });
  const shadows = frame.get(localShadows)?.(head);
  frame.provide(localModule, {
    pointLights: lights.map(({ item }) => lightRecord(item, shadows?.maps.get(item))),
    decals: decals.map(({ item }, index) => {
      const { position, rotation, halfExtents, color, opacity, kind, seed, texture, blast } = item;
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
        solids: solidSpans[index],
        source: blast?.source ?? [],
        map: shadows?.maps.get(item) ?? [],
      };
    }),
    localWords: shadows?.words ?? head,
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

export const findLights = definePass({
  name: 'lights',
  run: (frame) => frame.set(seenItems, findSeen(frame, [...frame.get(sceneLights), ...frame.get(effectLights)])),
});

export const binLights = definePass({ name: 'lights', run: (frame) => provideLights(frame, frame.get(seenItems)) });
