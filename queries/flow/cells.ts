import type { Brink } from '../../components/flow/brinks.ts';
import { type Area, cellCount, eachCell, type GridFrame, grown } from '../../components/flow/frame.ts';
import type { Component } from '../../engine/component.ts';
import type { Editor, Reader } from '../../engine/context.ts';
import type { Resource, ResourceType } from '../../engine/resource.ts';
import type { FallingCells, Falls } from './falls.ts';
import { type FlowState, type FlowStates, flowStateOf, flowsName, readFlow } from './state.ts';
import { CellWindow, type WindowPlanes, windowPlanes } from './window.ts';

/** One cell, with its velocity at its middle. One object is reused for many reads. */
export class Cell {
  ground = 0;
  bed = 0;
  depth = 0;
  /** The height of the surface. */
  level = 0;
  velocityX = 0;
  velocityZ = 0;
}

/** A grid that can be sampled, whether it is live or in a snapshot. */
export interface FlowCells extends FallingCells {
  readonly frame: GridFrame;
  readonly top: number;
  readonly substeps: number;
  read(row: number, column: number, out: Cell): void;
  /** A window onto an area, for reading only. */
  window(area: Area): CellWindow;
  /** A quick test that is false only if no cell of an area is wet. */
  mayBeWet(area: Area): boolean;
}

/** What sampling needs of a live world's resource. */
export interface FlowSource extends Resource<unknown, FlowStates> {
  /** Differs whenever any of the water may. */
  readonly revision: number;
  cellsOf(id: number): FlowCells | undefined;
}

const source = { name: flowsName } as ResourceType<FlowSource>;

/** The cells of a snapshot. */
class TiledCells implements FlowCells {
  readonly top: number;
  readonly substeps: number;
  readonly falls: Falls;
  #window: CellWindow | undefined;

  constructor(readonly frame: FlowState) {
    this.top = frame.top;
    this.substeps = frame.substeps;
    this.falls = frame.falls;
  }

  spilledAt({ row, column }: Brink): number {
    return readFlow(this.frame, 'carry', row, column);
  }

  read(row: number, column: number, out: Cell): void {
    const state = this.frame;
    out.ground = readFlow(state, 'ground', row, column);
    out.bed = readFlow(state, 'bed', row, column);
    out.depth = readFlow(state, 'depth', row, column);
    out.level = out.bed + out.depth + readFlow(state, 'displaced', row, column);
    out.velocityX = (readFlow(state, 'velocityX', row, column) + readFlow(state, 'velocityX', row, column + 1)) / 2;
    out.velocityZ = (readFlow(state, 'velocityZ', row, column) + readFlow(state, 'velocityZ', row + 1, column)) / 2;
  }

  /** The cells are copied out of their tiles. */
  window(area: Area): CellWindow {
    const outer = grown(area, 1);
    if (!this.#window || this.#window.planes.depth.length < cellCount(outer)) {
      const planes = windowPlanes.map((plane) => [plane, new Float32Array(2 * cellCount(outer))]);
      this.#window = new CellWindow(Object.fromEntries(planes) as WindowPlanes, 0, 0);
    }
    const window = this.#window;
    window.area = area;
    window.pitch = outer[3] - outer[1];
    window.origin = -outer[0] * window.pitch - outer[1];
    for (const plane of windowPlanes) {
      const values = window.planes[plane];
      eachCell(outer, (row, column) => {
        values[window.index(row, column)] = row < 0 || column < 0 ? 0 : readFlow(this.frame, plane, row, column);
      });
    }
    return window;
  }

  mayBeWet(): boolean {
    return true;
  }
}

/** A world's water is read where it lies, so that sampling it captures nothing. */
function liveFlows(reader: Reader<Component>): FlowSource | undefined {
  return (reader as Partial<Editor<Component>>).resource?.(source);
}

/** A value that differs whenever the cells of any flowing water may. */
export function cellsVersion(reader: Reader<Component>): unknown {
  return liveFlows(reader)?.revision ?? reader.viewResource(source);
}

/** The cells of an entity's flowing water; `undefined` if it has none. */
export function cellsOf(reader: Reader<Component>, id: number): FlowCells | undefined {
  const live = liveFlows(reader);
  if (live) return live.cellsOf(id);
  const state = flowStateOf(reader, id);
  return state && new TiledCells(state);
}
