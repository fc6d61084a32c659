import { blockSide, type StatePlane, statePlanes } from '../../components/flow/planes.ts';
import { tileSide } from '../../engine/tiled-grid.ts';
import type { FlowState, Tiles } from '../../queries/flow/state.ts';
import { flag } from './solver/blocks.ts';
import type { FlowSolver } from './solver/solver.ts';

const blocksToTile = tileSide / blockSide;

/** Copies a solver's state to and from immutable tiles, touching only those that differ. */
export class TileStore {
  /** What memory holds, outside the blocks that are flagged as unsaved. */
  #known: FlowState['tiles'] | undefined;
  #bedRevision = -1;

  constructor(private readonly solver: FlowSolver) {}

  capture(): FlowState['tiles'] {
    const { solver } = this;
    const unsaved = this.#takeUnsaved();
    const read = (plane: StatePlane): Tiles => {
      const known = this.#known?.[plane];
      if (known && !this.#mayDiffer(plane)) return known;
      const tiles = unsaved.map((is, tile) =>
        is || !known ? solver.readTile(plane, tile, known?.[tile]) : known[tile],
      );
      return known?.every((values, tile) => values === tiles[tile]) ? known : Object.freeze(tiles);
    };
    this.#known = Object.fromEntries(statePlanes.map((plane) => [plane, read(plane)])) as FlowState['tiles'];
    this.#bedRevision = solver.bedRevision;
    return this.#known;
  }

  restore(tiles: FlowState['tiles']): void {
    const { solver } = this;
    const known = this.#known;
    const written = statePlanes.filter((plane) => this.#mayDiffer(plane));
    for (const [tile, isUnsaved] of this.#takeUnsaved().entries()) {
      const stale = statePlanes.filter(
        (plane) => (isUnsaved && written.includes(plane)) || !known || known[plane][tile] !== tiles[plane][tile],
      );
      const changed = stale.filter((plane) => solver.writeTile(plane, tile, tiles[plane][tile]));
      const [row, column] = [Math.floor(tile / solver.tilesAcross) * tileSide, (tile % solver.tilesAcross) * tileSide];
      if (changed.length) solver.touch([row, column, row + tileSide, column + tileSide], changed.includes('bed'));
    }
    solver.blocks.clear(flag.unsaved);
    this.#known = tiles;
    this.#bedRevision = solver.bedRevision;
  }

  #mayDiffer(plane: StatePlane): boolean {
    return (plane !== 'ground' && plane !== 'bed') || this.#bedRevision !== this.solver.bedRevision;
  }

  /** For each tile, whether it may have changed since the last capture or restore. */
  #takeUnsaved(): boolean[] {
    const { blocks, blocksAcross, tilesAcross, tilesDown } = this.solver;
    const unsaved = new Array<boolean>(tilesAcross * tilesDown).fill(false);
    for (let block = 0; block < blocks.flags.length; block++) {
      if (!(blocks.flags[block] & flag.unsaved)) continue;
      const row = Math.floor(block / blocksAcross / blocksToTile);
      unsaved[row * tilesAcross + Math.floor((block % blocksAcross) / blocksToTile)] = true;
    }
    blocks.clear(flag.unsaved);
    return unsaved;
  }
}
