import { vec3 } from '../../engine/math/index.ts';
import { defineChannel } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import { type Rectangle, sphereOnScreen, type View } from '../core/view.ts';
import { type Decal, decalList, type PointLight } from './lists.ts';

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

/** The lights and the decals that may reach something in view, each with its part of the picture. */
export interface SeenItems {
  readonly lights: readonly Seen<PointLight>[];
  readonly decals: readonly Seen<Decal>[];
}

/** Those of the stage. */
export const seenItems = defineChannel('lights and decals in view', (): SeenItems => ({ lights: [], decals: [] }));

/** Takes those in view of some lights, and of the frame's decals. */
export function findSeen(frame: Frame, allLights: readonly PointLight[]): SeenItems {
  const seenLights = inView(frame.view, allLights, ({ range }) => range);
  const seenDecals = inView(frame.view, frame.get(decalList), ({ halfExtents }) => vec3.length(halfExtents));
  const [lights, decals] = [nearest(seenLights), nearest(seenDecals)];
  Object.assign(frame.counts, {
    lights: lights.length,
    lightsLeftOut: seenLights.length - lights.length,
    decals: decals.length,
    decalsLeftOut: seenDecals.length - decals.length,
  });
  return { lights, decals };
}
