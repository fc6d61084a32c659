import { flow } from '../../components/flow/flow.ts';
import { cellInWorld, vectorToWorld } from '../../components/flow/frame.ts';
import { wetDepth } from '../../components/flow/planes.ts';
import { Cell, type Cells, cellsOf, type FlowState, flowStateOf } from '../../components/flow/state.ts';
import { smoothstep, vec3 } from '../../engine/math/index.ts';
import { tileSide } from '../../engine/tiled-grid.ts';
import type { Shot } from '../common/shot.ts';
import { pixelSize, relative } from '../common/view.ts';
import type { Emitter } from '../particles/emitters.ts';
import { sprayColor } from '../smoke/cloud.ts';

/** Cells between the places that can throw spray. */
const spacing = 2;
/** Seconds that a puff flies for, and the puffs in flight at each place. */
const flightTime = 0.7;
const puffs = 4;
/** The least slope at which it breaks. */
const gentlest = 0.45;
/** Pixels that a place must span to be worth a look. */
const smallest = 3;

/** Metres from the lowest wet cell beside this one up to its own surface. */
function dropFrom(cells: Cells, row: number, column: number, level: number, other: Cell): number {
  let drop = 0;
  for (let side = -1; side < 3; side++) {
    cells.read(row + (side % 2), column + ((side - 1) % 2), other);
    if (other.depth > wetDepth) drop = Math.max(drop, level - other.level);
  }
  return drop;
}

function addBreakers(shot: Shot, id: number, state: FlowState, emitters: Emitter[]): void {
  const { view, reader, snapshot } = shot;
  const cells = cellsOf(reader, id) as Cells;
  const [cell, other] = [new Cell(), new Cell()];
  const size = spacing * state.cellSize[0];
  const births = (snapshot.time * puffs) / flightTime;
  for (const [tile, foam] of state.tiles.foam.entries()) {
    if (!foam) continue;
    for (let down = 0; down < tileSide; down += spacing) {
      for (let across = 0; across < tileSide; across += spacing) {
        const whiteness = smoothstep(0.3, 0.7, foam[down * tileSide + across]);
        const row = Math.floor(tile / state.tilesAcross) * tileSide + down;
        const column = (tile % state.tilesAcross) * tileSide + across;
        if (whiteness === 0 || row < 1 || column < 1 || row > state.rows - 2 || column > state.columns - 2) continue;
        cells.read(row, column, cell);
        const speed = Math.hypot(cell.velocityX, cell.velocityZ);
        const steepness = dropFrom(cells, row, column, cell.level, other) / state.cellSize[0];
        if (steepness <= gentlest) continue;
        const [x, z] = cellInWorld(state, row, column);
        const position = relative(view, [x, state.center[1] + cell.level, z]);
        const pixels = size / pixelSize(view, vec3.length(position));
        const strength =
          whiteness *
          smoothstep(gentlest, 1.2, steepness) *
          smoothstep(0.5, 3, speed) *
          smoothstep(0, 0.3 * size, cell.depth) *
          smoothstep(smallest, 2 * smallest, pixels);
        if (strength === 0) continue;
        const [east, south] = vectorToWorld(state, cell.velocityX, cell.velocityZ);
        emitters.push({
          kind: 'breaker',
          count: puffs,
          duration: flightTime,
          position,
          size,
          color: sprayColor,
          reach: 3 * size + speed * flightTime + 2,
          seed: (Math.imul(row * state.columns + column, 0x9e3779b1) + Math.floor(births)) >>> 0,
          age: births - Math.floor(births),
          // The current, and upward how strongly it breaks.
          direction: [east, strength, south],
        });
      }
    }
  }
}

/** Spray where white water runs over a crest. It follows from the grid as it is now, so it has no history. */
export function breakersIn(shot: Shot): Emitter[] {
  const { reader, settings } = shot;
  const emitters: Emitter[] = [];
  if (!settings.enabled || !settings.sparks || !settings.waterEnabled) return emitters;
  for (const id of reader.query(flow)) {
    const state = flowStateOf(reader, id);
    if (state) addBreakers(shot, id, state, emitters);
  }
  return emitters;
}
