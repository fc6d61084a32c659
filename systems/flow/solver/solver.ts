import type { Mirror } from '../../../accelerator/cache/mirror.ts';
import { edgeKinds, type Side, sides } from '../../../components/flow/edge-scheme.ts';
import { type Area, type GridSize, wholeArea } from '../../../components/flow/frame.ts';
import { flushed, levelOffset, type Plane, type Uniform, wetDepth } from '../../../components/flow/planes.ts';
import {
  type Conditions,
  leastDemand,
  mostDemand,
  substepStages,
  tickParts,
  uniformsOf,
} from '../../../components/flow/substep.ts';
import { RepriseError } from '../../../engine/error.ts';
import { Blocks, flag } from './blocks.ts';
import { type Region, SimdGrid } from './simd-grid.ts';

/** What dragging or throwing the water writes. */
export const stirredPlanes = ['velocityX', 'velocityZ', 'foam'] as const;

/** A height that no water is above, from the `largest` of `stains`. */
export const topOf = (highest: number): number => highest - levelOffset + 0.01;

/** The cells just inside an edge. */
export function edgeArea({ rows, columns }: GridSize, side: Side): Area {
  return [
    side === 'maxZ' ? rows - 1 : 0,
    side === 'maxX' ? columns - 1 : 0,
    side === 'minZ' ? 1 : rows,
    side === 'minX' ? 1 : columns,
  ];
}

/** Steps one grid of water. It knows nothing of worlds. */
export class FlowSolver extends SimdGrid {
  readonly blocks = new Blocks(this);
  /** Some of `planes`, which has too many members to be quick to read for each cell. */
  readonly state: Pick<
    SimdGrid['planes'],
    'ground' | 'bed' | 'depth' | 'displaced' | 'foam' | (typeof stirredPlanes)[number]
  >;
  /** Rises whenever the ground or the bed is written. */
  bedRevision = 0;
  /** Where its sources are. */
  sourceAreas: readonly Area[] = [];
  /** Ties it to a copy on an accelerator. */
  mirror: Mirror | undefined;
  readonly #awake = this.createRegion();
  readonly #poured = this.createRegion();
  readonly #passing = this.createRegion();
  readonly #edges = sides.map(() => this.createRegion());

  constructor(size: GridSize) {
    super(size, 3 + sides.length);
    const { ground, bed, depth, displaced, velocityX, velocityZ, foam } = this.planes;
    this.state = { ground, bed, depth, displaced, velocityX, velocityZ, foam };
    this.touch(wholeArea(size), true);
  }

  /** Must come before the water in an area, or beside it, is read or written from outside. */
  need(area: Area): void {
    this.mirror?.need(area[0], area[1], area[2], area[3]);
  }

  /** Must follow every write from outside in a tick. */
  wrote(area: Area, planes: readonly Plane[]): void {
    this.touch(area, planes.includes('ground') || planes.includes('bed'));
    this.mirror?.wrote(area, planes);
  }

  /** Flags an area whose state has been replaced. */
  touch(area: Area, reshaped = false): void {
    if (reshaped) this.bedRevision++;
    this.blocks.mark(area, 2, flag.stirred | flag.recent | flag.unsaved | (reshaped ? flag.reshaped : 0));
  }

  /** Notes the depths that a tick begins with. It comes before anything else writes in that tick. */
  beginTick(): void {
    this.run('memories', this.#flagged(flag.recent));
    this.blocks.replace(flag.recent, flag.unsaved);
  }

  /** Adds to the velocity of a cell, by adding half to each face that it shares with one deeper than `least`. */
  accelerate(index: number, x: number, z: number, least = wetDepth): void {
    const { pitch } = this;
    const { depth, velocityX, velocityZ } = this.state;
    if (depth[index - 1] > least) velocityX[index] = flushed(velocityX[index] + x / 2);
    if (depth[index + 1] > least) velocityX[index + 1] = flushed(velocityX[index + 1] + x / 2);
    if (depth[index - pitch] > least) velocityZ[index] = flushed(velocityZ[index] + z / 2);
    if (depth[index + pitch] > least) velocityZ[index + pitch] = flushed(velocityZ[index + pitch] + z / 2);
  }

  /** Ends a tick: notes which cells are wet at its time, and gives a height that no water is above. */
  stain(time: number): number {
    const { largest } = this;
    this.set('time', time);
    this.run('stains', this.#flagged(flag.recent));
    let highest = 0;
    for (let block = 0; block < largest.length; block++) highest = Math.max(highest, largest[block]);
    return topOf(highest);
  }

  /** Flags the blocks along the edges that may bring water. */
  markBorders({ edges }: Conditions): void {
    this.blocks.clear(flag.bordering);
    for (const side of sides)
      if (edges[side] === 'level' || edges[side] === 'inflow')
        this.blocks.mark(edgeArea(this.size, side), 1, flag.bordering);
  }

  /** Steps through some seconds, and gives the number of substeps that took. */
  advance(seconds: number, conditions: Conditions): number {
    for (const [name, value] of Object.entries(uniformsOf(this.size, conditions))) this.set(name as Uniform, value);
    this.run('lips', this.#flagged(flag.reshaped));
    this.blocks.clear(flag.reshaped);
    this.markBorders(conditions);
    this.cover(this.#poured, this.blocks.flags, flag.poured);
    const part = Math.fround(seconds / tickParts);
    let substeps = 0;
    for (let left = tickParts; left > 0; substeps++) {
      const demand = this.#measure(substeps === 0);
      const parts = Math.ceil(left / Math.ceil(Math.fround(Math.fround(left * part) * demand)));
      this.set('step', parts * part);
      this.#substep(conditions.edges);
      left -= parts;
    }
    return substeps;
  }

  #flagged(mask: number): Region {
    return this.cover(this.#passing, this.blocks.flags, mask);
  }

  /** Finds the substeps per second that the water needs now, and the blocks that the next one must run on. */
  #measure(isFirst: boolean): number {
    const { blocks, largest } = this;
    const { flags } = blocks;
    this.run('demands', isFirst ? this.#flagged(flag.awake | flag.stirred) : this.#awake);
    let demand = leastDemand;
    for (let block = 0; block < largest.length; block++) demand = Math.max(demand, largest[block]);
    if (!(demand <= mostDemand))
      throw new RepriseError(
        `flowing water needs ${Math.round(demand)} substeps a second, and may take ${mostDemand}: it is too deep or too fast for its flow.cellSize`,
      );
    blocks.findShores(largest);
    this.run('shores', this.#flagged(flag.picked));
    if (!blocks.wake(largest)) return demand;
    this.run('clears', this.#flagged(flag.picked));
    this.cover(this.#awake, flags, flag.awake);
    for (const [index, side] of sides.entries())
      this.cover(this.#edges[index], flags, flag.awake, edgeArea(this.size, side));
    return demand;
  }

  #substep(edges: Conditions['edges']): void {
    for (const [stage, place] of substepStages) {
      if (place !== 'edges') this.run(stage, place === 'awake' ? this.#awake : this.#poured);
      else
        for (const [index, side] of sides.entries()) {
          const kind = edges[side];
          if (kind === 'closed') continue;
          this.set('edgeKind', edgeKinds.indexOf(kind));
          this.run(`${side}${stage}`, this.#edges[index]);
        }
    }
  }
}
