import { type StatePlane, statePlanes } from '../../components/flow/planes.ts';
import { hashOf } from '../../engine/hash.ts';
import { diffTiled, type TiledGridData, tileSide } from '../../engine/tiled-grid.ts';
import type { FlowState } from '../../queries/flow/state.ts';
import type { SavedFlowBody } from './flow-body.ts';

/**
 * One plane of two states. `diffTiled` compares the cells of the tiles whose hashes differ, which here is all that are
 * not shared.
 */
function planeOfBoth(states: readonly FlowState[], plane: StatePlane): TiledGridData[] {
  return states.map(({ tiles, tilesAcross }, side) => ({
    rows: (tiles[plane].length / tilesAcross) * tileSide,
    columns: tilesAcross * tileSide,
    tiles: tiles[plane].map((values, tile) => {
      const isShared = states.every((other) => other.tiles[plane][tile] === values);
      return values && { values, hash: isShared ? '' : `${side}` };
    }),
  }));
}

/** Names each place where two captures of a flowing body differ. */
export function differencesOf(a: SavedFlowBody | undefined, b: SavedFlowBody | undefined): string[] {
  if (!a || a.key !== b?.key) return ['has started in only one, or on different grids'];
  const cells = statePlanes.flatMap((plane) => {
    const [first, second] = planeOfBoth([a.state, b.state], plane);
    return diffTiled(first, second).map((place) => `${plane} at ${place}`);
  });
  const [first, second] = [a, b].map(({ state: { top, substeps, falls }, ...rest }) =>
    Object.entries({ ...rest, top, substeps, brinks: falls.brinks, strands: falls.strands }),
  );
  const others = first.filter(([name, value]) => hashOf(value) !== hashOf(new Map(second).get(name)));
  return [...cells, ...others.map(([name]) => `differs in its ${name}`)];
}
