import { RepriseError } from '../../engine/error.ts';
import { Blocks, flag } from './blocks.ts';
import { edgeKinds, type Side, sides } from './edge-scheme.ts';
import { type Area, type GridSize, wholeArea } from './frame.ts';
import { Kernel, type Region } from './kernel.ts';
import { flushed, levelOffset, wetDepth } from './planes.ts';

export type EdgeKind = (typeof edgeKinds)[number] | 'closed';

export interface Conditions {
  /** m/s², downward. */
  readonly gravity: number;
  readonly manningRoughness: number;
  /** Foam made per second at most. */
  readonly foaming: number;
  readonly edges: Readonly<Record<Side, EdgeKind>>;
}

/** A tick is shared out in whole parts, so that its substeps add up to it exactly with no division of floats. */
const tickParts = 1 << 22;
/** Substeps per second. The fewest keep a source on dry ground from piling up a long tick's water in one go. */
const leastDemand = 20;
const mostDemand = 1e6;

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
export class Solver extends Kernel {
  readonly blocks = new Blocks(this);
  /** Rises whenever the ground or the bed is written. */
  bedRevision = 0;
  readonly #awake = this.createRegion();
  readonly #poured = this.createRegion();
  readonly #passing = this.createRegion();
  readonly #edges = sides.map(() => this.createRegion());

  constructor(size: GridSize) {
    super(size, 3 + sides.length);
    this.set('perX', 1 / size.cellSize[0]);
    this.set('perZ', 1 / size.cellSize[1]);
    this.set('cellSize', Math.min(...size.cellSize));
    this.touch(wholeArea(size), true);
  }

  /** Must follow every write to a state plane from outside. */
  touch(area: Area, reshaped = false): void {
    if (reshaped) this.bedRevision++;
    this.blocks.mark(area, 2, flag.stirred | flag.recent | flag.unsaved | (reshaped ? flag.reshaped : 0));
  }

  /** Notes the depths that a tick begins with. It comes before anything else writes in that tick. */
  beginTick(): void {
    this.run('memories', this.#flagged(flag.recent));
    this.blocks.clear(flag.recent);
  }

  /** Adds to the velocity of a cell, by adding half to each face that it shares with one deeper than `least`. */
  accelerate(index: number, x: number, z: number, least = wetDepth): void {
    const { pitch } = this;
    const { depth, velocityX, velocityZ } = this.planes;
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
    return highest - levelOffset + 0.01;
  }

  /** Steps through some seconds, and gives the number of substeps that took. */
  advance(seconds: number, { gravity, manningRoughness, foaming, edges }: Conditions): number {
    this.set('gravity', gravity);
    this.set('friction', gravity * manningRoughness * manningRoughness);
    this.set('foaming', foaming);
    this.run('lips', this.#flagged(flag.reshaped));
    this.blocks.clear(flag.reshaped | flag.bordering);
    for (const side of sides)
      if (edges[side] === 'level' || edges[side] === 'inflow')
        this.blocks.mark(edgeArea(this.size, side), 1, flag.bordering);
    this.cover(this.#poured, this.blocks.flags, flag.poured);
    const part = Math.fround(seconds / tickParts);
    let substeps = 0;
    for (let left = tickParts; left > 0; substeps++) {
      const demand = this.#measure(substeps === 0);
      const parts = Math.ceil(left / Math.ceil(Math.fround(Math.fround(left * part) * demand)));
      this.set('step', parts * part);
      this.#substep(edges);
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
    const awake = this.#awake;
    const atEdges = (stage: 'Transfers' | 'Pushes' | 'Velocities'): void => {
      for (const [index, side] of sides.entries()) {
        const kind = edges[side];
        if (kind === 'closed') continue;
        this.set('edgeKind', edgeKinds.indexOf(kind));
        this.run(`${side}${stage}`, this.#edges[index]);
      }
    };
    this.run('transfers', awake);
    atEdges('Transfers');
    this.run('depths', awake);
    this.run('pushes', awake);
    atEdges('Pushes');
    this.run('momenta', awake);
    this.run('velocities', awake);
    atEdges('Velocities');
    this.run('pours', this.#poured);
    this.run('thrusts', this.#poured);
  }
}
