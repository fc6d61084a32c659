import { type Side, sides } from '../../components/flow/edge-scheme.ts';
import { edgeRule, type Flow } from '../../components/flow/flow.ts';
import {
  type Area,
  eachCell,
  edgeArea,
  type GridFrame,
  placeOnGrid,
  vectorToGrid,
} from '../../components/flow/frame.ts';
import { wallHeight } from '../../components/flow/planes.ts';
import type { Conditions, EdgeKind } from '../../components/flow/substep.ts';
import type { FlowGrid } from './grid/grid.ts';
import { heightOn, initialLevel, initialVelocity } from './initial.ts';
import type { BoundaryValues, Disc, Supply } from './solver/supply.ts';

/** Metres to which the level that passes an inflow is found. */
const levelTolerance = 1e-5;

function kindOf(edges: Flow['edges'], side: Side): EdgeKind {
  const rule = edgeRule(edges, side);
  if (typeof rule === 'string') return rule;
  return rule.inflow === undefined ? 'level' : 'inflow';
}

export const edgeKindsOf = ({ edges }: Flow): Conditions['edges'] =>
  Object.fromEntries(sides.map((side) => [side, kindOf(edges, side)])) as Conditions['edges'];

/** The areas whose water `Boundaries.supplyFor` reads. */
export const inflowAreas = (frame: GridFrame, { edges }: Flow): Area[] =>
  sides.filter((side) => kindOf(edges, side) === 'inflow').map((side) => edgeArea(frame, side));

function alongEdge(frame: GridFrame, side: Side, value: (row: number, column: number) => number): number[] {
  const values: number[] = [];
  eachCell(edgeArea(frame, side), (row, column) => values.push(value(row, column)));
  return values;
}

/**
 * Shares an inflow among the cells of an edge, which are `width` metres wide, and gives each one's m²/s. It is shared
 * as over a weir, by the depth to the power 3/2. The depth is taken under the mean level of the water there, or under
 * the lowest level that could pass the inflow if that is higher.
 */
export function shareInflow(
  { beds, depths, width }: { beds: readonly number[]; depths: readonly number[]; width: number },
  flowRate: number,
  gravity: number,
): number[] {
  const open = [...beds.keys()].filter((cell) => beds[cell] < wallHeight);
  const sum = (term: (cell: number) => number): number => open.reduce((total, cell) => total + term(cell), 0);
  const weight = (level: number, cell: number): number =>
    level > beds[cell] ? (level - beds[cell]) * Math.sqrt(level - beds[cell]) : 0;
  const total = (level: number): number => width * sum((cell) => weight(level, cell));
  const water = sum((cell) => depths[cell]);
  let level = water > 0 ? sum((cell) => depths[cell] * (beds[cell] + depths[cell])) / water : -wallHeight;
  const passes = (tried: number): boolean => total(tried) > flowRate / Math.sqrt(Math.max(gravity, 0.01));
  if (!passes(level)) {
    let low = level;
    level = wallHeight;
    while (level - low > levelTolerance)
      if (passes((low + level) / 2)) level = (low + level) / 2;
      else low = (low + level) / 2;
  }
  const share = flowRate / total(level);
  return beds.map((bed, cell) => (bed < wallHeight ? share * weight(level, cell) : 0));
}

/** Turns a flow's `sources` and `edges` into the solver's `Supply`. */
export class Boundaries {
  #settings: Partial<Flow> = {};
  #supply: Supply = { sources: [], edges: {} };

  constructor(private readonly grid: FlowGrid) {}

  supplyFor(settings: Flow, gravity: number): Supply {
    const before = this.#settings;
    const known = this.#supply;
    const edges = sides.map((side) => {
      const isKnown = settings.edges === before.edges && kindOf(settings.edges, side) !== 'inflow';
      return [side, isKnown ? known.edges[side] : this.#valuesOf(settings, side, gravity)];
    });
    const sources = settings.sources === before.sources ? known.sources : this.#discsOf(settings);
    this.#settings = settings;
    this.#supply = { sources, edges: Object.fromEntries(edges) };
    return this.#supply;
  }

  #discsOf({ sources }: Flow): Disc[] {
    const { frame } = this.grid;
    return sources.map((source) => ({
      ...source,
      position: placeOnGrid(frame, ...(source.position ?? ([frame.center[0], frame.center[2]] as const))),
      velocity: vectorToGrid(frame, ...source.velocity),
    }));
  }

  #valuesOf({ edges, initial }: Flow, side: Side, gravity: number): BoundaryValues {
    const { frame, bed, depth } = this.grid;
    const along = (value: (row: number, column: number) => number): number[] => alongEdge(frame, side, value);
    const rule = edgeRule(edges, side);
    const { inflow, level }: { inflow?: number; level?: number } = typeof rule === 'object' ? rule : {};
    const [axis, outward] = [side.endsWith('X') ? 0 : 1, side.startsWith('max') ? 1 : -1];
    if (inflow !== undefined) {
      const beds = along((row, column) => bed.get(row, column));
      const depths = along((row, column) => depth.get(row, column));
      return { supply: shareInflow({ beds, depths, width: frame.cellSize[1 - axis] }, inflow, gravity) };
    }
    if (level !== undefined) return { supply: along(() => heightOn(frame, level)) };
    // Outside an open edge, the water is taken to stay at the level and the speed that the water inside started with.
    return {
      supply: along((row, column) => initialLevel(frame, initial, row, column)),
      drain: along((row, column) => Math.max(outward * initialVelocity(frame, initial, row, column)[axis], 0)),
    };
  }
}
