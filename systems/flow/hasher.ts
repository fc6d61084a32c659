import { statePlanes } from '../../components/flow/planes.ts';
import { hashOf } from '../../engine/hash.ts';
import { diffTiled, type TiledGridData, tileSide } from '../../engine/tiled-grid.ts';
import type { SavedFlowBody } from './flow-body.ts';
import type { Survey } from './ground.ts';

/** 128 bits of a tile: the four accumulators of xxHash32. A replay hashes every tick, and SHA-256 would outweigh the solver. */
function digestOf({ buffer, byteOffset, length }: Float32Array): Int32Array {
  const words = new Int32Array(buffer, byteOffset, length);
  const digest = Int32Array.of(0x24234428, 0x85ebca77, 0, 0x61c8864f);
  for (let at = 0; at < length; at++) {
    const sum = digest[at & 3] + Math.imul(words[at], 0x85ebca77);
    digest[at & 3] = Math.imul((sum << 13) | (sum >>> 19), 0x9e3779b1);
  }
  return digest;
}

/** Hashes and compares saved water. A tile is hashed when first asked for, so a capture that is only drawn pays nothing. */
export class FlowHasher {
  readonly #digests = new WeakMap<Float32Array, Int32Array>();
  readonly #surveys = new WeakMap<Survey, string>();

  hash({ survey, state: { tiles, ...state }, ...rest }: SavedFlowBody): string {
    const all = statePlanes.flatMap((plane) => tiles[plane]);
    const digests = new Int32Array(4 * all.length);
    for (const [index, tile] of all.entries()) if (tile) digests.set(this.#digestOf(tile), 4 * index);
    const surveyHash = this.#surveys.get(survey) ?? hashOf(survey);
    this.#surveys.set(survey, surveyHash);
    return hashOf(digests, [state, surveyHash, rest]);
  }

  diff(a: SavedFlowBody | undefined, b: SavedFlowBody | undefined): string[] {
    if (!a || a.key !== b?.key) return ['has started in only one, or on different grids'];
    const cells = statePlanes.flatMap((plane) => {
      const [first, second] = [a, b].map(
        ({ state: { tiles, tilesAcross } }): TiledGridData => ({
          rows: (tiles[plane].length / tilesAcross) * tileSide,
          columns: tilesAcross * tileSide,
          tiles: tiles[plane].map((values) => values && { values, hash: `${this.#digestOf(values)}` }),
        }),
      );
      return diffTiled(first, second).map((place) => `${plane} at ${place}`);
    });
    const [first, second] = [a, b].map(({ state: { top, substeps }, ...rest }) =>
      Object.entries({ ...rest, top, substeps }),
    );
    const others = first.filter(([name, value]) => hashOf(value) !== hashOf(new Map(second).get(name)));
    return [...cells, ...others.map(([name]) => `differs in its ${name}`)];
  }

  #digestOf(tile: Float32Array): Int32Array {
    const digest = this.#digests.get(tile) ?? digestOf(tile);
    this.#digests.set(tile, digest);
    return digest;
  }
}
