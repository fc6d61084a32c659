import type { Area, GridFrame } from '../../components/flow/frame.ts';
import type { StatePlane } from '../../components/flow/planes.ts';
import type { Component } from '../../engine/component.ts';
import { type Editor, type Reader, requireReader } from '../../engine/context.ts';
import type { Resource, ResourceType } from '../../engine/resource.ts';
import { tileSide } from '../../engine/tiled-grid.ts';

/** Squares of `tileSide` cells, in rows; `undefined` where all is 0. One that has not changed is the same object. */
export type Tiles = readonly (Float32Array | undefined)[];

/**
 * A flowing body at one tick; `statePlanes` says what each plane holds. Velocities are along the grid's own axes. A solid
 * blocks a cell where `ground ≥ wallHeight`, and a body rests on it where `bed > ground`. Tiles reach past the last
 * row and column, where only the velocities of the far faces mean anything.
 */
export interface FlowState extends GridFrame {
  readonly tilesAcross: number;
  readonly tiles: Readonly<Record<StatePlane, Tiles>>;
  /** No water stands higher over `center`. */
  readonly top: number;
  /** How many the last tick took. */
  readonly substeps: number;
  /** Where it lies on an accelerator, for a renderer on the same device. It is not enumerable, so a clone drops it. */
  readonly resident?: object;
}

/** One cell, with its velocity at its middle. It is filled again and again. */
export class Cell {
  ground = 0;
  bed = 0;
  depth = 0;
  /** Of the surface. */
  level = 0;
  velocityX = 0;
  velocityZ = 0;
}

/** A grid that can be sampled, whether it is live or in a snapshot. */
export interface Cells {
  readonly frame: GridFrame;
  readonly top: number;
  readonly substeps: number;
  read(row: number, column: number, out: Cell): void;
  /** False only if no cell of an area is wet, for a grid that can tell quickly. */
  mayBeWet?(area: Area): boolean;
}

export type FlowStates = Readonly<Record<number, FlowState>>;

/** What sampling needs of the resource, which the systems provide. */
export interface FlowSource extends Resource<unknown, FlowStates> {
  /** Differs whenever any of the water may. */
  readonly revision: number;
  cellsOf(id: number): Cells | undefined;
}

export const flowsName = 'flows';
const source = { name: flowsName } as ResourceType<FlowSource>;

/** The state of an entity's flowing water, from a snapshot's reader or a world; `undefined` if it has none. */
export function flowStateOf(reader: Pick<Reader<Component>, 'viewResource'>, id: number): FlowState | undefined {
  requireReader(reader);
  return reader.viewResource(source)?.[id];
}

export function readFlow({ tiles, tilesAcross }: FlowState, plane: StatePlane, row: number, column: number): number {
  const tile = tiles[plane][Math.floor(row / tileSide) * tilesAcross + Math.floor(column / tileSide)];
  return tile ? tile[(row % tileSide) * tileSide + (column % tileSide)] : 0;
}

class TiledCells implements Cells {
  readonly top: number;
  readonly substeps: number;

  constructor(readonly frame: FlowState) {
    this.top = frame.top;
    this.substeps = frame.substeps;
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
}

/** A world's water is read where it lies, so that sampling it captures nothing. */
export function liveFlows(reader: Reader<Component>): FlowSource | undefined {
  return (reader as Partial<Editor<Component>>).resource?.(source);
}

export function cellsOf(reader: Reader<Component>, id: number): Cells | undefined {
  const live = liveFlows(reader);
  if (live) return live.cellsOf(id);
  const state = flowStateOf(reader, id);
  return state && new TiledCells(state);
}
