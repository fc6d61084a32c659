import { type StatePlane, statePlanes } from '../../components/flow/planes.ts';
import type { HashFunction } from '../../engine/hash.ts';
import type { Tiles } from '../../queries/flow/state.ts';
import type { SavedFlowBody } from './flow-body.ts';

/** Tiles are hashed in runs of this many, since a digest has a fixed cost of several tiles. */
const runLength = 8;

/** A plane, the digest of each of its runs of tiles, and the digest of those. */
interface HashedPlane {
  readonly tiles: Tiles;
  readonly runs: readonly string[];
  readonly digest: string;
}

function hasRun({ tiles: known }: HashedPlane, tiles: Tiles, run: number): boolean {
  for (let tile = run * runLength; tile < Math.min((run + 1) * runLength, tiles.length); tile++)
    if (known[tile] !== tiles[tile]) return false;
  return true;
}

/** Takes what it can from `earlier` planes. */
function hashPlane(tiles: Tiles, earlier: readonly HashedPlane[], digest: HashFunction): HashedPlane {
  const same = earlier.find((known) => known.tiles === tiles);
  if (same) return same;
  const runs = Array.from(
    { length: Math.ceil(tiles.length / runLength) },
    (_, run) =>
      earlier.find((known) => hasRun(known, tiles, run))?.runs[run] ??
      digest(...tiles.slice(run * runLength, (run + 1) * runLength)),
  );
  return { tiles, runs, digest: digest(runs.join()) };
}

/** Hashes the captures of one flowing body. What a capture shares with the one hashed before is not hashed again. */
export class FlowHasher {
  #planes: Partial<Record<StatePlane, HashedPlane>> = {};
  readonly #parts = new WeakMap<object, string>();

  hash(
    { key, recipe, state: { tiles, falls, ...state }, survey, resting, floating }: SavedFlowBody,
    digest: HashFunction,
  ): string {
    const before = this.#planes;
    this.#planes = {};
    const planes = statePlanes.map((plane) => {
      const earlier = [before[plane], plane === 'depthBefore' ? before.depth : undefined].filter(
        (one) => one !== undefined,
      );
      const hashed = hashPlane(tiles[plane], earlier, digest);
      this.#planes[plane] = hashed;
      return hashed.digest;
    });
    const parts = [survey, resting].map((part) => {
      const known = this.#parts.get(part) ?? digest(part);
      this.#parts.set(part, known);
      return known;
    });
    return digest(key, recipe, state, planes, parts, floating, falls.brinks, falls.strands);
  }
}
