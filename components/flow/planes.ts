import { Formula } from '../../engine/formulas/formula.ts';

/**
 * The grid is staggered: a plane whose name ends in X or Z lies on each cell's face towards −X or −Z. Heights are in
 * metres from the body's own level. These planes last from tick to tick.
 */
export const statePlanes = [
  /** What terrain and fixed solids give. */
  'ground',
  /** `ground`, with the bodies that rest on it. */
  'bed',
  /** Cubic metres of water per square metre. */
  'depth',
  /** What rounding has left out of `depth`, to be added again. */
  'carry',
  /** The thickness of floating bodies in the water. The surface is at `bed + depth + displaced`. */
  'displaced',
  /** `depth` at the tick before. */
  'depthBefore',
  'velocityX',
  'velocityZ',
  /** From 0 to 1. */
  'foam',
  /** When a cell dried, in seconds: `stillWet` until then, and 0 if it has never been wet. */
  'wetUntil',
] as const;

/** These follow from the bed and the component. Just beyond an edge, `supply` and `drain` serve its rule. */
const derivedPlanes = ['lipX', 'lipZ', 'supply', 'drain', 'thrustX', 'thrustZ'] as const;

/** These pass values between the stages of a substep, and are 0 wherever it does not run. */
export const scratchPlanes = [
  'demand',
  'streamX',
  'streamZ',
  'transferX',
  'transferZ',
  'speed',
  'nextFoam',
  'pressure',
  'roughness',
  'drivenX',
  'drivenZ',
  'pushedX',
  'pushedZ',
  'alongX',
  'alongZ',
  'acrossX',
  'acrossZ',
] as const;

export const planes = [...statePlanes, ...derivedPlanes, ...scratchPlanes] as const;
export type StatePlane = (typeof statePlanes)[number];
export type Plane = (typeof planes)[number];

export const uniforms = [
  /** Seconds in this substep. */
  'step',
  /** Cells per metre. */
  'perX',
  'perZ',
  /** The shorter side of a cell. */
  'cellSize',
  'gravity',
  /** Gravity times the square of Manning's roughness. */
  'friction',
  /** Foam made per second at most. */
  'foaming',
  /** Seconds at the end of this tick. */
  'time',
  /** The rule of the edge in hand, as an index into `edgeKinds`. */
  'edgeKind',
] as const;
export type Uniform = (typeof uniforms)[number];

/** Cells on a side of the squares that are skipped while they are dry. */
export const blockSide = 8;

/** Metres of water that the solver leaves where they are. */
export const cutoffDepth = 1e-6;
/** Metres of water under which a cell is reported and drawn as dry. */
export const wetDepth = 1e-3;
/** The bed of a cell whose solid rises through the ceiling, and that of the cells around the grid. */
export const wallHeight = 32768;
export const outsideHeight = 65536;
export const stillWet = 1e30;
/** Added to a height to make it positive. */
export const levelOffset = wallHeight / 2;

/** For values written from outside the scheme, what its `flush` does. */
export const flushed = (value: number): number => (Math.abs(value) > 1e-12 ? value : 0);

export const uniform = (name: Uniform): Formula => new Formula('uniform', [], [name]);
export const read = (plane: Plane, columns = 0, rows = 0): Formula => new Formula('read', [], [plane, columns, rows]);

type Directed = 'velocity' | 'stream' | 'transfer' | 'driven' | 'pushed' | 'along' | 'across' | 'lip' | 'thrust';

/** The grid as seen along X or along Z, so that a formula is written once for both. */
export class Axis {
  constructor(readonly name: 'X' | 'Z') {}

  /** A plane, some cells along this axis and some across it. */
  cell(plane: Plane, along = 0, across = 0): Formula {
    return this.name === 'X' ? read(plane, along, across) : read(plane, across, along);
  }

  /** This axis's plane of a pair. */
  own(plane: Directed, along = 0, across = 0): Formula {
    return this.cell(`${plane}${this.name}`, along, across);
  }

  other(plane: Directed, along = 0, across = 0): Formula {
    return this.cell(`${plane}${this.name === 'X' ? 'Z' : 'X'}`, along, across);
  }

  /** Cells per metre. */
  get density(): Formula {
    return uniform(`per${this.name}`);
  }

  /** Turns a velocity into cells per substep. */
  get pace(): Formula {
    return uniform('step').times(this.density);
  }
}

export const axes = [new Axis('X'), new Axis('Z')] as const;
