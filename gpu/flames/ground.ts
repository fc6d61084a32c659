// Burning ground, as boxes of flames, lights, and vents of smoke.

import { compileDefinition } from '../../components/effects/compile.ts';
import { naturalFlame } from '../../components/effects/layer.ts';
import { boundsAround, centerOf, sweptBounds } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import { timesAt } from '../../queries/burning/burn-grid.ts';
import { uprightOutline } from '../../queries/burning/outline.ts';
import { Emitter } from '../../queries/effects/emitter.ts';
import { TableCache } from '../../queries/effects/tables.ts';
import { type BurntGround, burntGrounds, cellAxesOf } from '../char/burnt-grounds.ts';
import { defineList } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { relative } from '../core/view.ts';
import { seededRandom } from '../effects/active.ts';
import { addGlow, flameOf } from '../effects/glow.ts';
import { effectSettings } from '../effects/settings.ts';
import { surroundings } from '../effects/surroundings.ts';
import { emitterLists } from '../particles/lists.ts';
import { type Block, blockSide, burningBlocks, reachedBlocks } from './blocks.ts';
import { clockAt, type FlameBox, leanIn, strideAt } from './boxes.ts';
import vent from './vent.effect.json';

/** Metres: the eddies of burning ground, and the height of its flames in still air. */
const [eddy, tallest] = [0.55, 1.7];
/** Its flames and its hot air reach this many heights. */
const reachInHeights = 1.4;
/** Seconds for which a vent smokes at most, and for which its smoke then lasts. */
const [longestSmoking, smokeLifetime] = [6, 7];
const fireLight = flameOf(0.82, naturalFlame);
/** The square metres of flame that a square metre of ground shines as, at its highest. */
const shining = 0.3;

export const groundFlames = defineList<FlameBox>('flames on the ground');

const createVents = () => ({ tables: new TableCache(), effect: { ...compileDefinition(vent), hash: 'vent' } });

function listBoxes(frame: Frame, ground: BurntGround, index: number, blocks: readonly Block[]): void {
  const { view } = frame;
  const { bed, now } = ground;
  const lean = leanIn(frame.get(surroundings).weather.wind, tallest);
  const height = tallest / Math.hypot(1, ...lean);
  const [columns, rows] = cellAxesOf(bed, view.position);
  const blown = vec3.scale([lean[0], 0, lean[1]], reachInHeights * height);
  const beyond = (axis: readonly number[], cell: number, side: number): number[] =>
    axis.with(3, axis[3] - cell).map((part) => side * part);
  const shared = {
    ...{ axes: [1, 0, 0, 0, 1, 0, 0, 0, 1], top: 0, halfExtents: [0, 0, 0], rounding: [0, 0], origin: [0, 0, 0] },
    ...{ spread: 0, grain: [0, 0, 0], strength: 1, heat: 1, hue: naturalFlame, eddy, lean, height },
    center: relative(view, bed.pose.position),
    clock: clockAt(now, eddy),
    ground: index + 1,
  };
  const drift = [columns, rows].map((axis) => vec3.dot(axis as vec3.Vec3, blown));
  for (const { left, top, right, bottom, flare } of reachedBlocks(blocks, drift[0], drift[1])) {
    const points = Array.from({ length: 9 }, (_, at) =>
      bed.pointAt(left + ((right - left) * (at % 3)) / 2, top + ((bottom - top) * Math.floor(at / 3)) / 2),
    );
    // The ground may rise and fall a little between those points.
    const bumps = bed.terrain ? 0.02 * (right - left + bottom - top) * bed.cell[0] : 0;
    const box = sweptBounds(boundsAround(points), [0, reachInHeights * height * flare, 0], bumps);
    const middle = relative(view, centerOf(box));
    frame.add(groundFlames, {
      ...shared,
      low: relative(view, box.slice(0, 3) as vec3.Vec3),
      high: relative(view, box.slice(3) as vec3.Vec3),
      stride: Math.max(strideAt(view, vec3.length(middle), 1.5 * eddy), bed.cell[0] / 8),
      depth: vec3.dot(middle, view.forward),
      walls: [beyond(columns, left, 1), beyond(columns, right, -1), beyond(rows, top, 1), beyond(rows, bottom, -1)],
    });
  }
}

function listLights(frame: Frame, { bed }: BurntGround, blocks: readonly Block[]): void {
  const radius = Math.min(0.3 * blockSide * bed.cell[0], 2 * tallest);
  for (const { light, column, row } of blocks) {
    if (light === 0) continue;
    const position = vec3.add(relative(frame.view, bed.pointAt(column / light, row / light)), [0, 0.7 * tallest, 0]);
    const share = (shining * light * bed.cell[0] * bed.cell[1]) / (Math.PI * radius * radius);
    addGlow(frame, position, radius, vec3.scale(fireLight, share), 12);
  }
}

/** One cell of each block, chosen by its place, gives off the block's smoke. */
function ventsOf(frame: Frame, { bed, burn }: BurntGround, blocks: readonly Block[]): Emitter[] {
  const { tables, effect } = frame.reader.cached(createVents);
  const size = Math.min(0.25 * blockSide * Math.max(...bed.cell), 4);
  const vents: Emitter[] = [];
  for (const { corner } of blocks) {
    const seed = Math.imul(corner[0] * 4099 + corner[1], 0x9e3779b1) >>> 12;
    const [column, row] = corner.map((first, axis) => first + Math.floor(blockSide * seededRandom(seed, axis)));
    const [caught, end] = timesAt(burn, column, row);
    if (!caught) continue;
    const duration = Math.min(Math.round(4 * (Math.abs(end) - caught)) / 4, longestSmoking);
    const cause = {
      id: bed.id,
      effect,
      epochs: [{ since: 0, parameters: { size }, duration }],
      startTime: burn.epoch + caught,
      seed,
      pose: uprightOutline(bed.pointAt(column, row)),
      meets: 'floor' as const,
    };
    const emitter = new Emitter(cause, tables, vents.at(-1));
    if (emitter.advance(frame.get(surroundings).weather)) vents.push(emitter);
  }
  return vents;
}

export const listGroundFires = definePass({
  name: 'fires',
  when: (frame) => frame.settings(effectSettings).enabled && frame.get(burntGrounds).length > 0,
  run(frame) {
    for (const [index, ground] of frame.get(burntGrounds).entries()) {
      const blocks = burningBlocks(frame.reader, ground, smokeLifetime);
      listLights(frame, ground, blocks);
      if (!frame.shown.smoke) continue;
      listBoxes(frame, ground, index, blocks);
      const vents = ventsOf(frame, ground, blocks);
      if (vents.length > 0) frame.add(emitterLists, vents);
    }
  },
});
