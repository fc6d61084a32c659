import type { GridFrame } from '../../components/flow/frame.ts';
import type { StatePlane } from '../../components/flow/planes.ts';
import type { Component } from '../../engine/component.ts';
import { type EntityRef, type Reader, requireReader } from '../../engine/context.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import type { Resource, ResourceType } from '../../engine/resource.ts';
import { tileSide } from '../../engine/tiled-grid.ts';
import type { Falls } from './falls.ts';

/** Squares of `tileSide` cells, in rows; `undefined` where all is 0. Captures share those that have not changed. */
export type Tiles = readonly (Float32Array | undefined)[];

export type FlowTiles = Readonly<Record<StatePlane, Tiles>>;

/**
 * A flowing body at one tick; `statePlanes` says what each plane holds. Velocities are along the grid's own axes. A
 * solid blocks a cell where `ground ≥ wallHeight`, and a body rests on it where `bed > ground`. Tiles reach past the
 * last row and column, where only the velocities of the far faces mean anything.
 */
export interface FlowState extends GridFrame {
  readonly tilesAcross: number;
  readonly tiles: FlowTiles;
  /** A height over `center` that no water is above. */
  readonly top: number;
  /** How many substeps the last tick took. */
  readonly substeps: number;
  /** Its waterfalls. */
  readonly falls: Falls;
}

export type FlowStates = Readonly<Record<number, FlowState>>;

/** The resource that systems/flow/flows.ts defines, as far as snapshots show it. */
export const flowsName = 'flows';
const flows = { name: flowsName } as ResourceType<Resource<unknown, FlowStates>>;

/** 0 for a name that no entity has. */
export const idOf = (reader: Pick<Reader<Component>, 'find'>, entity: EntityRef): number =>
  typeof entity === 'string' ? (reader.find(entity) ?? 0) : entity;

/** The state of an entity's flowing water, from a snapshot's reader or a world; `undefined` if it has none. */
export function flowStateOf(
  reader: Pick<Reader<Component>, 'viewResource' | 'find'>,
  entity: EntityRef,
): FlowState | undefined {
  refuseExtraArguments('flowStateOf', 2, arguments);
  requireReader(reader);
  return reader.viewResource(flows)?.[idOf(reader, entity)];
}

/** The value of one plane in one cell. */
export function readFlow({ tiles, tilesAcross }: FlowState, plane: StatePlane, row: number, column: number): number {
  if (arguments.length > 4) refuseExtraArguments('readFlow', 4, arguments);
  const tile = tiles[plane][Math.floor(row / tileSide) * tilesAcross + Math.floor(column / tileSide)];
  return tile ? tile[(row % tileSide) * tileSide + (column % tileSide)] : 0;
}
