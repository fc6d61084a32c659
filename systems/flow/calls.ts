import { flow } from '../../components/flow/flow.ts';
import { wetDepth } from '../../components/flow/planes.ts';
import { defineCommand } from '../../engine/command.ts';
import type { Component } from '../../engine/component.ts';
import { type Editor, type EntityRef, type Reader, requireReader } from '../../engine/context.ts';
import { refuseValue } from '../../engine/error.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { Cell, cellsOf } from '../../queries/flow/cells.ts';
import { fallingVolume } from '../../queries/flow/falls.ts';
import { idOf } from '../../queries/flow/state.ts';
import { flows } from './resource.ts';

type Source = Pick<Reader<Component>, 'cached'>;

const notFlowing = (id: unknown): Error =>
  refuseValue(['id'], id, 'the id or the name of an entity with flowing water');
const itself = (reader: Reader<Component>): Reader<Component> => reader;

export interface FlowDiagnostics {
  readonly columns: number;
  readonly rows: number;
  /** Metres along the rectangle's own X and Z. */
  readonly cellSize: readonly [number, number];
  /** How many substeps the last tick took. */
  readonly substeps: number;
  /** Cells with more than 1 mm of water. */
  readonly wetCells: number;
  /** The water's volume, and the part of that which is falling through the air, in m³. */
  readonly volume: number;
  readonly falling: number;
  /** The greatest depth in metres, and the greatest speed in a wet cell in m/s. */
  readonly deepest: number;
  readonly fastest: number;
}

/** Figures for one flowing body of a world, a system's context or a snapshot's reader. */
export function flowDiagnostics(source: Source, entity: EntityRef): FlowDiagnostics {
  refuseExtraArguments('flowDiagnostics', 2, arguments);
  requireReader(source);
  const reader = source.cached(itself);
  const cells = cellsOf(reader, idOf(reader, entity));
  if (!cells) throw notFlowing(entity);
  const { columns, rows, cellSize } = cells.frame;
  const cell = new Cell();
  let [wetCells, sum, deepest, squared] = [0, 0, 0, 0];
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < columns; column++) {
      cells.read(row, column, cell);
      sum += cell.depth;
      if (cell.depth <= wetDepth) continue;
      wetCells++;
      deepest = Math.max(deepest, cell.depth);
      squared = Math.max(squared, cell.velocityX * cell.velocityX + cell.velocityZ * cell.velocityZ);
    }
  const falling = fallingVolume(cells);
  const volume = sum * cellSize[0] * cellSize[1] + falling;
  return {
    columns,
    rows,
    cellSize: [...cellSize],
    substeps: cells.substeps,
    wetCells,
    volume,
    falling,
    deepest,
    fastest: Math.sqrt(squared),
  };
}

/** The volume of a flowing body, in m³. */
export function waterVolume(source: Source, entity: EntityRef): number {
  refuseExtraArguments('waterVolume', 2, arguments);
  return flowDiagnostics(source, entity).volume;
}

export const reset = defineCommand<EntityRef>({
  name: 'resetFlow',
  run(context, entity) {
    if (!context.has(entity, flow)) throw notFlowing(entity);
    context.resource(flows)?.removing(idOf(context, entity));
  },
});

/** Starts a flowing body over, from its `initial` and the solids as they are now. */
export function resetFlow(world: Pick<Editor<Component>, 'perform'>, entity: EntityRef): void {
  refuseExtraArguments('resetFlow', 2, arguments);
  world.perform(reset, entity);
}
