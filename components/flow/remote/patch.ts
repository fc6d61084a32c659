import { flag } from '../blocks.ts';
import { type Side, sides } from '../edge-scheme.ts';
import { blockSide, type Plane } from '../planes.ts';
import { edgeArea, type Solver } from '../solver.ts';

/** The planes that a tick's stages write. Only these ever come back from other hardware. */
export const movingPlanes = ['depth', 'carry', 'velocityX', 'velocityZ', 'foam', 'depthBefore', 'wetUntil'] as const;
/** The planes that only the world writes. */
export const givenPlanes = ['ground', 'bed', 'displaced', 'supply', 'drain', 'thrustX', 'thrustZ'] as const;

/** Those of the moving planes that bodies, blasts and a rising bed write. */
const stirredPlanes = ['depth', 'carry', 'velocityX', 'velocityZ', 'foam'] as const;

/** A square of `blockSide` cells as words: where its first cell is, as if its list's planes lay end to end; then its values. */
export const squareWords = 1 + blockSide * blockSide;

/** The squares that the world has written to in one tick, and the flags of all blocks. */
export interface Patch {
  readonly moving: Uint32Array;
  readonly given: Uint32Array;
  readonly flags: Uint8Array;
}

/** Some planes, and the first cell of each square of them. */
type Batch = readonly [readonly Plane[], readonly number[]];

export const cornerOf = (solver: Solver, block: number): number =>
  solver.index(Math.floor(block / solver.blocksAcross) * blockSide, (block % solver.blocksAcross) * blockSide);

function pack({ planes, pitch }: Solver, list: readonly Plane[], batches: readonly Batch[]): Uint32Array {
  const count = batches.reduce((sum, [names, corners]) => sum + names.length * corners.length, 0);
  const words = new Uint32Array(count * squareWords);
  const values = new Float32Array(words.buffer);
  let to = 0;
  for (const [names, corners] of batches)
    for (const name of names) {
      const plane = planes[name];
      for (const corner of corners) {
        words[to++] = list.indexOf(name) * plane.length + corner;
        for (let row = 0, from = corner; row < blockSide; row++, from += pitch)
          for (let column = 0; column < blockSide; column++) values[to++] = plane[from + column];
      }
    }
  return words;
}

function unpack({ planes, pitch }: Solver, list: readonly Plane[], words: Uint32Array): void {
  const values = new Float32Array(words.buffer);
  const { length } = planes.depth;
  for (let from = 0; from < words.length; from += squareWords) {
    const plane = planes[list[Math.floor(words[from] / length)]];
    for (let row = 0; row < blockSide; row++) {
      const start = from + 1 + row * blockSide;
      plane.set(values.subarray(start, start + blockSide), (words[from] % length) + row * pitch);
    }
  }
}

/** Squares that hold the cells beyond an edge, where the values of its rule are. */
function cornersBeyond(solver: Solver, side: Side): number[] {
  const [firstRow, firstColumn, endRow, endColumn] = edgeArea(solver.size, side);
  // Half a square back from the cells inside, so that neither side of the grid's margin is overrun.
  const back = blockSide / 2;
  const corners: number[] = [];
  if (side.endsWith('X'))
    for (let row = 0; row < endRow; row += blockSide) corners.push(solver.index(row, firstColumn - back));
  else
    for (let column = 0; column < endColumn; column += blockSide) corners.push(solver.index(firstRow - back, column));
  return corners;
}

/** Where sources and edges have been written: blocks that are or were poured into, and some sides. */
export interface Resupplied {
  readonly blocks: readonly number[];
  readonly sides: readonly Side[];
}

/** All that has been written since the flags were last cleared. Blocks that are `stale` have no moving values to give. */
export function takePatch(solver: Solver, stale: Uint8Array, resupplied: Resupplied): Patch {
  const flags = solver.blocks.flags.slice();
  const [stirred, fresh, reshaped]: number[][] = [[], [], []];
  for (let block = 0; block < flags.length; block++) {
    if (!(flags[block] & flag.stirred)) continue;
    const corner = cornerOf(solver, block);
    stirred.push(corner);
    if (!stale[block]) fresh.push(corner);
    if (flags[block] & flag.reshaped) reshaped.push(corner);
    solver.blocks.flags[block] &= ~(flag.stirred | flag.reshaped);
  }
  const given = pack(solver, givenPlanes, [
    [['displaced'], stirred],
    [['ground', 'bed'], reshaped],
    [['supply', 'drain', 'thrustX', 'thrustZ'], resupplied.blocks.map((block) => cornerOf(solver, block))],
    [
      ['supply', 'drain'],
      sides.flatMap((side) => (resupplied.sides.includes(side) ? cornersBeyond(solver, side) : [])),
    ],
  ]);
  return { moving: pack(solver, movingPlanes, [[stirredPlanes, fresh]]), given, flags };
}

export function applyPatch(solver: Solver, { moving, given, flags }: Patch): void {
  unpack(solver, movingPlanes, moving);
  unpack(solver, givenPlanes, given);
  solver.bedRevision++;
  for (let block = 0; block < flags.length; block++)
    if (flags[block] & flag.stirred) solver.blocks.flags[block] |= (flags[block] & flag.reshaped) | flag.touched;
}
