import { type CellRead, type Formula, read as readAny, uniform as uniformAny } from '../../engine/formulas/formula.ts';

/**
 * A plane is a grid of floats with one value for each cell. These planes are the state that lasts from tick to tick.
 * The grid is staggered: a plane whose name ends in X or Z lies on each cell's face towards −X or −Z. Heights are in
 * metres from the entity's own level. Stored files hold these names.
 */
export const statePlanes = [
  /** The height of the terrain and the fixed solids. */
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

/**
 * These hold the sources: the depth that each adds or drains in a second, and the momentum that it brings. In the cells
 * just beyond an edge, `supply` and `drain` hold that edge's boundary values. A `drain` below 0 marks a brink, which
 * brinks.ts explains.
 */
export const supplyPlanes = ['supply', 'drain', 'thrustX', 'thrustZ'] as const;

/**
 * These follow from the bed: the height of the step that it takes across each face; the vanes at each cell's first
 * corner, which stairs.ts explains; and `steps`, which is 1 if a vane touches either of the cell's own faces, or else −1
 * if either has a lip.
 */
const shapePlanes = ['lipX', 'lipZ', 'vaneX', 'vaneZ', 'steps'] as const;

/** These pass values between the stages of a substep, and are 0 wherever it does not run. */
export const scratchPlanes = [
  'demand',
  'calm',
  'held',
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

export const planes = [...statePlanes, ...supplyPlanes, ...shapePlanes, ...scratchPlanes] as const;
export type StatePlane = (typeof statePlanes)[number];
export type Plane = (typeof planes)[number];

/** The planes of the state that only the world writes. */
export const solidPlanes = ['ground', 'bed', 'displaced'] as const;
/** Those that both the solver and the world write. */
export const waterPlanes = ['depth', 'carry', 'velocityX', 'velocityZ', 'foam'] as const;
/** All that the solver writes. */
export const steppedPlanes = [...waterPlanes, 'depthBefore', 'wetUntil'] as const;

/** A set of planes of the state or the supply, with one bit for each. */
export const planeMask = (...names: readonly Plane[]): number =>
  names.reduce((mask, name) => mask | (1 << planes.indexOf(name)), 0);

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
  /** The rule of the edge that is being stepped, as an index into `edgeKinds`. */
  'edgeKind',
] as const;
export type Uniform = (typeof uniforms)[number];

/** A block is a square of cells that is skipped as one while it is dry. */
export const blockShift = 3;
export const blockSide = 1 << blockShift;

/** Metres of water that the solver leaves where they are. */
export const cutoffDepth = 1e-6;
/** Metres of water under which a cell is reported and drawn as dry. */
export const wetDepth = 1e-3;
/** The bed of a cell whose solid rises through the ceiling, and that of the cells around the grid. */
export const wallHeight = 32768;
export const outsideHeight = 65536;
/** The `wetUntil` of a cell that is wet now. */
export const stillWet = 1e30;
/** Added to a level to make it positive, since a stage can report the maximum only of values of 0 or more. */
export const levelOffset = wallHeight / 2;

/** The leaves of formulas, held to the names above. */
export const uniform: (name: Uniform) => Formula = uniformAny;
export const read: (plane: Plane, columns?: number, rows?: number) => CellRead = readAny;

type Directed =
  'velocity' | 'stream' | 'transfer' | 'driven' | 'pushed' | 'along' | 'across' | 'lip' | 'vane' | 'thrust';

/** The grid as seen along X or along Z, so that a formula is written once for both. */
export class Axis {
  constructor(readonly name: 'X' | 'Z') {}

  /** A plane, some cells along this axis and some across it. */
  cell(plane: Plane, along = 0, across = 0): CellRead {
    return this.name === 'X' ? read(plane, along, across) : read(plane, across, along);
  }

  /** This axis's plane of a pair. */
  own(plane: Directed, along = 0, across = 0): CellRead {
    return this.cell(`${plane}${this.name}`, along, across);
  }

  /** The other axis's plane of a pair. */
  other(plane: Directed, along = 0, across = 0): CellRead {
    return this.cell(`${plane}${this.name === 'X' ? 'Z' : 'X'}`, along, across);
  }

  get crosswise(): Axis {
    return new Axis(this.name === 'X' ? 'Z' : 'X');
  }

  /** Cells per metre. */
  get cellsPerMetre(): Formula {
    return uniform(`per${this.name}`);
  }

  /** Turns a velocity into a Courant number, which is cells per substep. */
  get courantFactor(): Formula {
    return uniform('step').times(this.cellsPerMetre);
  }
}

export const axes = [new Axis('X'), new Axis('Z')] as const;
