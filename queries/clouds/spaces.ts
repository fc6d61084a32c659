// Finds the space round a source, and keeps it for as long as the solids there stay as they are.
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { type Bounds, boundsAround, boundsOverlap, cornersOf } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import { firstBarrier } from '../barriers/barriers.ts';
import { groundsUnder } from '../barriers/land.ts';
import type { Barrier } from '../barriers/standing.ts';
import type { Solid } from '../solids/solid.ts';
import { flood } from './detours.ts';
import { cellAt, groundHeights, Lattice, pointAt } from './lattice.ts';
import { type Space, spaceOf } from './space.ts';

export interface SpaceRequest {
  readonly source: vec3.ReadonlyVec3;
  readonly spacing: number;
  /** The box that it starts with. That grows, as along a corridor, until it holds `volume` or all that can be reached. */
  readonly box: Bounds;
  readonly volume: number;
  /** The barriers that count, among those that meet a box. */
  barriersIn(box: Bounds): readonly Barrier[];
}

/** The most cells from the source along any axis, and the most times that a box grows. */
const [furthest, mostGrowths] = [66, 5];
/** The cells of open air that are kept over the highest barrier. */
const overhead = 2;
/** The spaces that were used longest ago are forgotten past this many nodes, at 18 bytes each. */
const mostNodes = 2e6;

interface Found {
  readonly space: Space;
  /** The box round all that was looked at, and what was there. */
  readonly searched: Bounds;
  readonly barriers: readonly string[];
}

const createCache = () => ({ found: new Map<string, Found>(), nodes: 0 });

/** The nearest node that is in sight of a point. */
function sourceNode(point: vec3.ReadonlyVec3, spacing: number, barriers: readonly Barrier[]): vec3.Vec3 {
  const place = cellAt(point, spacing);
  const [x, y, z] = place.map(Math.floor);
  // One above is less likely to be in the ground.
  const cost = (node: vec3.Vec3): number => vec3.distance(node, place) - node[1];
  const nodes = cornersOf([x, y, z, x + 1, y + 1, z + 1]).sort((a, b) => cost(a) - cost(b));
  const isSeen = (node: vec3.Vec3): boolean =>
    !firstBarrier(barriers, point, vec3.subtract(pointAt(node, spacing), point));
  return nodes.find(isSeen) ?? nodes[0];
}

function search(request: SpaceRequest, grounds: readonly Solid[], source: vec3.Vec3, cells: readonly number[]): Found {
  const { spacing, volume } = request;
  const corners: vec3.Vec3[] = [];
  for (let growths = 0, box = cells; ; growths++) {
    const first = source.map((own, axis) => Math.max(Math.min(box[axis], own - 1), own - furthest)) as vec3.Vec3;
    const last = source.map((own, axis) => Math.min(Math.max(box[axis + 3], own + 1), own + furthest)) as vec3.Vec3;
    const bounds = [pointAt(first, spacing), pointAt(last, spacing)];
    corners.push(...bounds);
    const barriers = request.barriersIn(bounds.flat());
    const [columns, , layers] = vec3.add(vec3.subtract(last, first), [1, 1, 1]);
    const heights = groundHeights(grounds, spacing, first, columns, layers);
    const lowest = heights.reduce((least, height) => Math.min(least, height), source[1]);
    first[1] = Math.max(first[1], Math.floor(lowest) - 1);
    const top = barriers.reduce(
      (most, { solid }) => Math.max(most, solid.presentBounds[4] / spacing),
      heights.reduce((most, height) => Math.max(most, height), source[1]),
    );
    const allRows = last[1] - first[1] + 1;
    const counts: vec3.Vec3 = [columns, Math.min(allRows, Math.ceil(top) + overhead - first[1]), layers];
    const ground = heights.map((height) => height - first[1]);
    const lattice = new Lattice(spacing, first, counts, ground);
    for (const barrier of barriers) lattice.addBarrier(barrier);
    const found = flood(lattice, vec3.subtract(source, first));
    const { low, high } = found;
    const held = (found.reached + found.reachedAtTop * (allRows - counts[1])) * spacing * spacing * spacing;
    const isOpen = [...low.map((least) => least === 0), ...high.map((most, axis) => most === counts[axis] - 1)];
    if (held >= volume || growths === mostGrowths || !isOpen.includes(true)) {
      const searched = boundsAround(corners);
      const keys = request.barriersIn(searched).map(({ key }) => key);
      return { space: spaceOf(lattice, found, allRows), searched, barriers: keys };
    }
    const factor = Math.min(Math.max((1.1 * volume) / held - 1, 0.25), 2);
    box = isOpen.map((grows, side) => {
      const [axis, sign] = [side % 3, side < 3 ? -1 : 1];
      const edge = grows ? (side < 3 ? first : last)[axis] : first[axis] + (side < 3 ? low : high)[axis];
      return edge + sign * (2 + (grows ? Math.ceil(factor * Math.abs(edge - source[axis])) : 0));
    });
  }
}

export function spaceAround(reader: Reader<Component>, request: SpaceRequest): Space {
  const { spacing, box } = request;
  const source = sourceNode(request.source, spacing, request.barriersIn(box));
  const cells = Array.from(box, (metres, at) => (at < 3 ? Math.floor : Math.ceil)(metres / spacing));
  const grounds = groundsUnder(reader, request.source, 3 * spacing).filter(({ bounds }) =>
    boundsOverlap(bounds, 0, box),
  );
  const cache = reader.cached(createCache);
  const name = [
    ...[source, cells, spacing, request.volume],
    ...grounds.flatMap(({ formKey, pose }) => [formKey, pose.position, pose.rotation, pose.scale]),
  ].join(' ');
  // Two are kept under one name, for the moments before and after a change.
  const names = [name, `${name} before`];
  const holdsStill = (known: Found | undefined): boolean => {
    const barriers = known && request.barriersIn(known.searched);
    return (
      barriers?.length === known?.barriers.length && !!barriers?.every(({ key }, at) => key === known?.barriers[at])
    );
  };
  const put = (key: string, entry: Found | undefined): void => {
    cache.nodes += ((entry?.space.nodes.length ?? 0) - (cache.found.get(key)?.space.nodes.length ?? 0)) / 4;
    cache.found.delete(key);
    if (entry) cache.found.set(key, entry);
  };
  const known = names.find((key) => holdsStill(cache.found.get(key)));
  if (!known) put(names[1], cache.found.get(name));
  const found = known ? (cache.found.get(known) as Found) : search(request, grounds, source, cells);
  put(known ?? name, found);
  for (const key of cache.found.keys()) {
    if (cache.nodes <= mostNodes) break;
    put(key, undefined);
  }
  return found.space;
}
