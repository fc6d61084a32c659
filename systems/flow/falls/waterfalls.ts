import type { Brink } from '../../../components/flow/brinks.ts';
import type { Flow } from '../../../components/flow/flow.ts';
import { type Area, areaOfCell, grown } from '../../../components/flow/frame.ts';
import { strand, strandStride } from '../../../queries/flow/falls.ts';
import type { FlowGrid } from '../grid/grid.ts';
import { Cliffs } from './cliffs.ts';
import { Flight, type FlightConditions, type Handover, landingAreas, strandSeconds } from './flight.ts';
import { launch } from './launch.ts';
import { findRims, rimPeriod } from './rims.ts';
import type { Surroundings } from './surroundings.ts';

/** Metres of spilled water that are left at a brink until there is more. It is far above what rounding leaves there. */
const leastSpill = 1e-6;

const isSameBrink = (a: Brink, b: Brink): boolean => a.row === b.row && a.column === b.column && a.kind === b.kind;

/** Takes the water that leaves a grid's brinks through the air, to where it lands. Its state is the grid's `falls`. */
export class Waterfalls {
  readonly #cliffs: Cliffs;

  constructor(private readonly grid: FlowGrid) {
    this.#cliffs = new Cliffs(grid);
  }

  /** The areas whose water is read in a tick. */
  areas(tick: number, seconds: number): Area[] {
    const { grid } = this;
    const brinks = grid.falls.brinks.map(({ row, column }) => grown(areaOfCell(row, column), 1));
    return [...this.#cliffs.areas(tick), ...brinks, ...landingAreas(grid, seconds)];
  }

  /** Finds the brinks that the first tick has. */
  start(settings: Flow, surroundings: Surroundings): void {
    this.grid.falls = { ...this.grid.falls, brinks: this.#withoutRepeats(findRims(this.grid, settings, surroundings)) };
  }

  /** Moves the falling water through a tick, and gives what other bodies must take. */
  move(conditions: FlightConditions): readonly Handover[] {
    const { grid } = this;
    const { brinks, strands } = grid.falls;
    if (brinks.length + strands.length === 0) return [];
    const flight = new Flight(grid, conditions);
    for (const values of this.#withSpills(conditions)) flight.move(values);
    grid.falls = Object.freeze({ brinks, strands: Float64Array.from(flight.kept), gravity: conditions.gravity });
    return flight.handovers;
  }

  /** Chooses the brinks of a tick. The list stays the same object for as long as they are the same. */
  findBrinks(tick: number, settings: Flow, surroundings: Surroundings): void {
    const { grid } = this;
    const before = grid.falls.brinks;
    const rims =
      tick % rimPeriod === 0 ? findRims(grid, settings, surroundings) : before.filter(({ kind }) => kind === 'edge');
    const brinks = this.#withoutRepeats([...rims, ...this.#cliffs.find(tick)]);
    if (brinks.length !== before.length || brinks.some((brink, at) => !isSameBrink(brink, before[at])))
      grid.falls = Object.freeze({ ...grid.falls, brinks });
  }

  /** Adds strands that another body has handed over. */
  receive(rows: readonly (readonly number[])[], gravity: number): void {
    const { brinks, strands } = this.grid.falls;
    this.grid.falls = Object.freeze({ brinks, strands: Float64Array.from([...strands, ...rows.flat()]), gravity });
  }

  /** A cell has one mark, though it may be on two edges, or on an edge and a cliff. */
  #withoutRepeats(brinks: readonly Brink[]): Brink[] {
    const seen = new Set<number>();
    return brinks.filter(({ row, column }) => {
      const cell = this.grid.layout.index(row, column);
      return !seen.has(cell) && seen.add(cell);
    });
  }

  /** The row of each strand, with what the brinks spilled in the last tick. */
  #withSpills({ seconds, gravity }: FlightConditions): number[][] {
    const { grid } = this;
    const { brinks, strands } = grid.falls;
    const rows: number[][] = [];
    const open = new Map<number, number[]>();
    for (let at = 0; at < strands.length; at += strandStride) {
      const values: number[] = [];
      for (let part = at; part < at + strandStride; part++) values.push(strands[part]);
      if (values[strand.brink] && values[strand.headAge] < strandSeconds) open.set(values[strand.brink], values);
      values[strand.brink] = 0;
      rows.push(values);
    }
    for (const brink of brinks) {
      const spilled = grid.spilledAt(brink);
      if (spilled < leastSpill) continue;
      grid.carry.set(brink.row, brink.column, 0);
      const volume = spilled * grid.frame.cellSize[0] * grid.frame.cellSize[1];
      const number = brink.row * grid.frame.columns + brink.column + 1;
      const joined = open.get(number);
      if (joined) {
        joined[strand.volume] += volume;
        joined[strand.tailAge] = 0;
        joined[strand.brink] = number;
      } else rows.push(launch(grid, brink, volume, seconds, gravity));
    }
    return rows;
  }
}
