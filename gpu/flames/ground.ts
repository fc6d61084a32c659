// Burning ground, as boxes of flames, lights, and vents of smoke.

import { naturalFlame } from '../../components/effects/layer.ts';
import { type Bounds, boundsAround, centerOf, halfExtentsOf, sweptBounds } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import { uprightOutline } from '../../queries/burning/outline.ts';
import { type BurntGround, blockSide } from '../../queries/burning/recent.ts';
import { ventsOf } from '../../queries/clouds/vents.ts';
import { burntGrounds, cellAxesOf } from '../char/burnt-grounds.ts';
import { defineList } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { relative } from '../core/view.ts';
import { addGlow, flameOf } from '../effects/glow.ts';
import { effectSettings } from '../effects/settings.ts';
import { surroundings } from '../effects/surroundings.ts';
import { emitterLists } from '../particles/lists.ts';
import { type Block, burningBlocks, reachedBlocks } from './blocks.ts';
import { clockAt, type FlameBox, leanIn, strideAt } from './boxes.ts';
import { heightOver, planeOf, type Wall, wallsAround } from './walls.ts';

/** Metres: the eddies of burning ground, and the height of its flames in still air. */
const [eddy, tallest] = [0.55, 1.7];
/** Its flames and its hot air reach this many heights. */
const reachInHeights = 1.3;
const fireLight = flameOf(0.82, naturalFlame);
/** The square metres of flame that a square metre of ground shines as, at its highest. */
const shining = 0.3;

export const groundFlames = defineList<FlameBox>('flames on the ground');

/** The walls in a box that have all of its flames' cells on one side. */
function wallsBeside(frame: Frame, { bed }: BurntGround, sources: readonly Block[], box: Bounds): Wall[] {
  const reach = sweptBounds(box, [0, 0, 0], tallest);
  const brightest = sources.reduce((a, b) => (b.light > a.light ? b : a));
  const middle = 2 * (brightest.cells.length >> 2);
  const position = vec3.add(bed.pointAt(brightest.cells[middle], brightest.cells[middle + 1]), [0, eddy, 0]);
  const outline = { ...uprightOutline(position), halfExtents: halfExtentsOf(box) };
  const isClear = (wall: Wall, { cells }: Block): boolean =>
    cells.every((cell, at) => at % 2 || heightOver(wall, bed.pointAt(cell, cells[at + 1])) > -bed.cell[0] / 2);
  return wallsAround(frame, { id: bed.id, outline, isSolid: false, radius: eddy, box: reach }).filter((wall) =>
    sources.every((block) => isClear(wall, block)),
  );
}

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
    ...{ spread: 0, grain: [0, 0, 0], strength: 1, heat: 0.92, hue: naturalFlame, eddy, lean, height },
    center: relative(view, bed.pose.position),
    clock: clockAt(now, eddy),
    ground: index + 1,
  };
  const drift = [columns, rows].map((axis) => vec3.dot(axis as vec3.Vec3, blown));
  for (const { left, top, right, bottom, flare, sources } of reachedBlocks(blocks, drift[0], drift[1])) {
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
      stride: Math.max(strideAt(view, vec3.length(middle), 1.7 * eddy), bed.cell[0] / 8),
      depth: vec3.dot(middle, view.forward),
      walls: [
        beyond(columns, left, 1),
        beyond(columns, right, -1),
        beyond(rows, top, 1),
        beyond(rows, bottom, -1),
        ...wallsBeside(frame, ground, sources, box).map((wall) => planeOf(view, wall)),
      ],
    });
  }
}

function listLights(frame: Frame, { bed }: BurntGround, blocks: readonly Block[]): void {
  const radius = Math.min(0.3 * blockSide * bed.cell[0], 2 * tallest);
  for (const { light, column, row } of blocks) {
    const position = vec3.add(relative(frame.view, bed.pointAt(column / light, row / light)), [0, 0.7 * tallest, 0]);
    const share = (shining * light * bed.cell[0] * bed.cell[1]) / (Math.PI * radius * radius);
    addGlow(frame, position, radius, vec3.scale(fireLight, share), 12);
  }
}

export const listGroundFires = definePass({
  name: 'fires',
  when: (frame) => frame.settings(effectSettings).enabled && frame.get(burntGrounds).length > 0,
  run(frame) {
    for (const [index, ground] of frame.get(burntGrounds).entries()) {
      const blocks = burningBlocks(frame.reader, ground);
      listLights(frame, ground, blocks);
      if (frame.shown.smoke) listBoxes(frame, ground, index, blocks);
    }
    const vents = frame.shown.smoke ? ventsOf(frame.reader, frame.get(surroundings).weather) : [];
    if (vents.length > 0) frame.add(emitterLists, vents);
  },
});
