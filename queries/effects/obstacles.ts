// The barriers that particles meet. Emitters that are near each other share one tree of them.
import { pointToWorld } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { type Bounds, boundsAround, cornersOf } from '../../engine/geometry/bounds.ts';
import { BoxTree } from '../../engine/geometry/box-tree.ts';
import { clamp, vec3 } from '../../engine/math/index.ts';
import { barriersWithin } from '../barriers/barriers.ts';
import { type BarrierHistory, barrierHistories } from '../barriers/history.ts';
import { type Barrier, sidesOf, stillPanels } from '../barriers/standing.ts';
import { Triangles } from '../barriers/triangles.ts';
import { solidsOf } from '../solids/solids.ts';
import { boxSolid, closedMesh, openMesh, skin, solidEntries, solidKinds } from './kernel/obstacles.wesl';

export interface Obstacles {
  readonly barriers: readonly Barrier[];
  /** As kernel/obstacles.wesl reads them. Their places count from `center`, and their times from `time`. */
  readonly entries: Float32Array;
  readonly center: vec3.Vec3;
  readonly time: number;
}

/** Particles meet the barriers within their reach, which is rounded up to a power of two between these, in metres. */
const [leastReach, mostReach] = [16, 64];
/** The trees that are kept. Past this, those that were used longest ago go. */
const mostTrees = 64;
/** It stands in for all time before and after. */
const always = 1e9;

export function treeReach(reach: number): number {
  let rounded = leastReach;
  while (rounded < Math.min(reach, mostReach)) rounded *= 2;
  return rounded;
}

export class ObstacleCache {
  /** It rises whenever any tree may have changed. */
  revision = 0;
  readonly #triangles = new Triangles();
  readonly #trees = new Map<string, { obstacles: Obstacles | undefined; revision: number }>();
  #layout = -1;
  #panels = '';
  #history: BarrierHistory | undefined;
  /** The moment that some tree holds for alone, since it has a change that the history has yet to note. */
  #passing: number | undefined;

  constructor(readonly reader: Reader<Component>) {}

  refresh(): this {
    const { reader } = this;
    const layout = solidsOf(reader).layoutRevision;
    const history = reader.viewResource(barrierHistories);
    const panels = stillPanels(reader).signature;
    const isSame = layout === this.#layout && history === this.#history && panels === this.#panels;
    if (isSame && (this.#passing ?? reader.time) === reader.time) return this;
    [this.#layout, this.#history, this.#panels, this.#passing] = [layout, history, panels, undefined];
    this.revision++;
    return this;
  }

  /** `undefined` if there is no barrier near. `reach` is from `treeReach`. */
  around(position: vec3.ReadonlyVec3, reach: number): Obstacles | undefined {
    const center = position.map((metres) => reach * Math.round(metres / reach)) as vec3.Vec3;
    const name = `${center} ${reach}`;
    let known = this.#trees.get(name);
    if (known?.revision !== this.revision) {
      const box = [-1.5, 1.5].flatMap((side) => center.map((metres) => metres + side * reach));
      const barriers = barriersWithin(this.reader, box);
      const { time } = this.reader;
      if (barriers.some(({ since, until }) => since === time || until === time)) this.#passing = time;
      const before = known?.obstacles;
      const isSame = ({ key, since, until }: Barrier, at: number): boolean =>
        key === before?.barriers[at].key && since === before.barriers[at].since && until === before.barriers[at].until;
      const isKept = before?.barriers.length === barriers.length && barriers.every(isSame);
      known = { obstacles: isKept ? before : this.#build(barriers, center, box), revision: this.revision };
    }
    this.#trees.delete(name);
    this.#trees.set(name, known);
    if (this.#trees.size > mostTrees) this.#trees.delete(this.#trees.keys().next().value as string);
    return known.obstacles;
  }

  #build(barriers: readonly Barrier[], center: vec3.Vec3, box: Bounds): Obstacles | undefined {
    const parts = barriers.flatMap((barrier) =>
      this.#triangles.partsOf(barrier.solid, box).map((part) => ({ barrier, part })),
    );
    if (parts.length === 0) return undefined;
    const time = barriers.reduce((last, { since, until }) => Math.max(last, since, until < Infinity ? until : 0), 0);
    const boxes = Float64Array.from(
      parts.flatMap(({ barrier, part }) =>
        boundsAround(cornersOf(part.bounds).map((corner) => pointToWorld(barrier.solid.pose, corner))).map(
          (edge, at) => edge - center[at % 3] + (at < 3 ? -skin : skin),
        ),
      ),
    );
    const sizeOf = (index: number): number => 4 * solidEntries + (parts[index].part.mesh?.entries.length ?? 0);
    const entries = new BoxTree(boxes).threaded(sizeOf, (index, out, at) => {
      const { position, extents, mesh } = parts[index].part;
      const { solid, since, until } = parts[index].barrier;
      const code = -solidKinds * solid.id - (!mesh ? boxSolid : mesh.isClosed ? closedMesh : openMesh);
      const [came, went] = [since, until].map((moment) => clamp(moment - time, -always, always));
      const bounds = [...boxes.subarray(6 * index, 6 * index + 6)];
      out.set([...bounds.toSpliced(3, 0, sizeOf(index) / 4), code], at);
      out.set([...vec3.subtract(position, center), came, ...solid.pose.rotation, ...extents, went], at + 8);
      out[at + 20] = sidesOf(solid)[1];
      if (mesh) out.set(mesh.entries, at + 4 * solidEntries);
    });
    return { barriers, entries, center, time };
  }
}

const createCache = (reader: Reader<Component>): ObstacleCache => new ObstacleCache(reader);

export const obstaclesOf = (reader: Reader<Component>): ObstacleCache => reader.cached(createCache).refresh();
