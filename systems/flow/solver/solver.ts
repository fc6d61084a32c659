import { edgeKinds, sides } from '../../../components/flow/edge-scheme.ts';
import { edgeArea, type GridSize, wholeArea } from '../../../components/flow/frame.ts';
import { levelOffset, planeMask, type Uniform } from '../../../components/flow/planes.ts';
import {
  type Conditions,
  leastDemand,
  mostDemand,
  substepStages,
  tickParts,
  uniformsOf,
} from '../../../components/flow/substep.ts';
import { RepriseError } from '../../../engine/error.ts';
import { BlockFlags, flag } from './blocks.ts';
import { GridLayout } from './layout.ts';
import { type RectangleList, SimdGrid } from './simd-grid.ts';
import { type GridEdit, type Supply, SupplyPlanes } from './supply.ts';
import { TileStore } from './tile-store.ts';

/** All that the solver needs for one tick, beside the cells. It is immutable, so the tick can be run again later. */
export interface FlowTick {
  readonly seconds: number;
  /** The world's time at its end. */
  readonly time: number;
  readonly conditions: Conditions;
  readonly supply: Supply;
}

export interface FlowTickResult {
  readonly substeps: number;
  /** A height that no water is above. */
  readonly top: number;
}

/** Metres that cover the rounding of a level to which `levelOffset` was added. */
const levelRounding = 0.01;

/** A height that no water is above, from the `largest` of the stage `wetness`. */
export const topOf = (largest: number): number => largest - levelOffset + levelRounding;

const bedMask = planeMask('ground', 'bed');

/**
 * Steps one grid of water on the CPU. It knows nothing of worlds or accelerators. A tick is `beginTick`, then any
 * edits of the planes, each reported to `markEdited`, and then `finishTick`.
 */
export class FlowSolver {
  readonly layout: GridLayout;
  readonly planes: SimdGrid['planes'];
  readonly blocks: BlockFlags;
  readonly tiles: TileStore;
  readonly #grid: SimdGrid;
  readonly #supply: SupplyPlanes;
  readonly #lists: Readonly<Record<'awake' | 'sources' | 'scratch', RectangleList>>;
  readonly #edgeLists: readonly RectangleList[];

  constructor(size: GridSize) {
    const layout = new GridLayout(size);
    const grid = new SimdGrid(layout, 3 + sides.length);
    this.layout = layout;
    this.planes = grid.planes;
    this.blocks = new BlockFlags(layout);
    this.tiles = new TileStore(layout, grid, this.blocks);
    this.#grid = grid;
    this.#supply = new SupplyPlanes(layout, grid.planes, this.blocks);
    this.#lists = { awake: grid.createList(), sources: grid.createList(), scratch: grid.createList() };
    this.#edgeLists = sides.map(() => grid.createList());
    this.blocks.markEdited(wholeArea(size), true);
  }

  /** Notes the depths that a tick begins with. */
  beginTick(): void {
    this.#grid.run('previousDepths', this.#blocksWith(flag.recent));
    this.blocks.replace(flag.recent, flag.unsaved);
  }

  /** Takes note of a write to planes of the state. */
  markEdited({ area, planes }: GridEdit): void {
    this.blocks.markEdited(area, (planes & bedMask) !== 0);
    this.tiles.markUnsaved(area, planes);
  }

  /** Writes a tick's sources and boundary values into the planes, flags their blocks, and says what it wrote. */
  setSupply({ supply, conditions: { edges } }: FlowTick): GridEdit[] {
    this.blocks.clear(flag.hasInlet);
    for (const side of sides)
      if (edges[side] === 'level' || edges[side] === 'inflow')
        this.blocks.mark(edgeArea(this.layout.size, side), 1, flag.hasInlet);
    return this.#supply.update(supply);
  }

  /** Runs a tick's substeps. */
  finishTick(tick: FlowTick): FlowTickResult {
    const grid = this.#grid;
    const { seconds, conditions } = tick;
    this.setSupply(tick);
    for (const [name, value] of Object.entries(uniformsOf(this.layout.size, conditions)))
      grid.setUniform(name as Uniform, value);
    grid.run('lips', this.#blocksWith(flag.bedChanged));
    this.blocks.clear(flag.bedChanged);
    grid.select(this.#lists.sources, this.blocks, flag.hasSource);
    const part = Math.fround(seconds / tickParts);
    let substeps = 0;
    for (let left = tickParts; left > 0; substeps++) {
      const demand = this.#prepareSubstep(substeps === 0);
      const parts = Math.ceil(left / Math.ceil(Math.fround(Math.fround(left * part) * demand)));
      grid.setUniform('step', parts * part);
      this.#substep(conditions.edges);
      left -= parts;
    }
    return { substeps, top: this.updateWetness(tick.time) };
  }

  /** Notes which cells are wet at a time, and gives a height that no water is above. */
  updateWetness(time: number): number {
    const grid = this.#grid;
    grid.setUniform('time', time);
    grid.run('wetness', this.#blocksWith(flag.recent));
    return topOf(this.blocks.largestOf(grid.largest, flag.recent));
  }

  #blocksWith(mask: number): RectangleList {
    return this.#grid.select(this.#lists.scratch, this.blocks, mask);
  }

  /** Finds the blocks that the next substep must run on, and gives the substeps per second that the water needs. */
  #prepareSubstep(isFirst: boolean): number {
    const { blocks } = this;
    const grid = this.#grid;
    const { awake } = this.#lists;
    const measured = flag.awake | flag.edited;
    // The last tick's levels are still there, and a block that is not measured must show no demand.
    if (isFirst) grid.largest.fill(0);
    grid.run('demands', isFirst ? this.#blocksWith(measured) : awake);
    const demand = Math.max(leastDemand, blocks.largestOf(grid.largest, measured));
    if (!(demand <= mostDemand))
      throw new RepriseError(
        `flowing water needs ${Math.round(demand)} substeps a second, and may take ${mostDemand}: it is too deep or too fast for its flow.cellSize`,
      );
    blocks.selectShores(grid.largest);
    grid.run('shores', this.#blocksWith(flag.selected));
    if (!blocks.wake(grid.largest)) return demand;
    grid.run('clears', this.#blocksWith(flag.selected));
    grid.select(awake, blocks, flag.awake);
    for (const [index, side] of sides.entries())
      grid.select(this.#edgeLists[index], blocks, flag.awake, edgeArea(this.layout.size, side));
    return demand;
  }

  #substep(edges: Conditions['edges']): void {
    const grid = this.#grid;
    for (const [stage, place] of substepStages) {
      if (place !== 'edges') grid.run(stage, this.#lists[place]);
      else
        for (const [index, side] of sides.entries()) {
          const kind = edges[side];
          if (kind === 'closed') continue;
          grid.setUniform('edgeKind', edgeKinds.indexOf(kind));
          grid.run(`${side}${stage}`, this.#edgeLists[index]);
        }
    }
  }
}
