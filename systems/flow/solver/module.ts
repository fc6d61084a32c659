import { blockSide, planes, uniforms } from '../../../components/flow/planes.ts';
import { flowStages, type StageName } from '../../../components/flow/substep.ts';
import { stageToWasm } from '../../../engine/formulas/wasm.ts';
import { encodeModule, get, i32, loop, Routine, set, v128, valueType } from '../../../engine/formulas/wasm-encoding.ts';
import { tileSide } from '../../../engine/tiled-grid.ts';
import { digestRoutine } from './tile-digests.ts';

export type FlowExports = Record<StageName | 'copyTile' | 'digestTile', (...words: number[]) => number>;

/** Cells around the tiles, which stages may read. Two are needed, and four keep rows aligned. */
export const margin = 4;

/** The bits of what `copyTile` gives. */
export const copied = { changed: 1, nonZero: 2 };

/** Copies a tile from one address and row pitch to another, all in bytes. */
function copyRoutine(): Routine {
  const routine = new Routine();
  const [from, fromPitch, to, toPitch] = [0, 1, 2, 3];
  const row = routine.local();
  const [values, changed, nonZero] = [0, 1, 2].map(() => routine.local(valueType.v128));
  const copies = Array.from({ length: tileSide / 4 }, (_, quad) => [
    set(values, v128.load(get(from), 16 * quad)),
    set(changed, v128.or(get(changed), v128.xor(get(values), v128.load(get(to), 16 * quad)))),
    set(nonZero, v128.or(get(nonZero), get(values))),
    v128.store(get(to), 16 * quad, get(values)),
  ]);
  routine.code = [
    loop(row, i32.constant(0), i32.constant(tileSide), i32.constant(1), [
      copies,
      set(from, i32.add(get(from), get(fromPitch))),
      set(to, i32.add(get(to), get(toPitch))),
    ]),
    i32.add(v128.anyTrue(get(changed)), i32.multiply(v128.anyTrue(get(nonZero)), i32.constant(copied.nonZero))),
  ];
  return routine;
}

/** Compiles every stage of the scheme, and the routines for tiles, for one layout of memory. It takes some 20 ms. */
export function compileFlowModule(rowWords: number, planeWords: number): WebAssembly.Module {
  const layout = { uniforms, planes, rowWords, planeWords, reach: margin, blockSide };
  const stages = Object.entries(flowStages).map(([name, stage]) => [name, stageToWasm(stage, layout)]);
  return new WebAssembly.Module(
    encodeModule({ ...Object.fromEntries(stages), copyTile: copyRoutine(), digestTile: digestRoutine() }),
  );
}
