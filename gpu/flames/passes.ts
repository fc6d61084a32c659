import type { vec3 } from '../../engine/math/index.ts';
import { provideBurns } from '../char/burnt-grounds.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import type { Rectangle } from '../core/view.ts';
import layerModule from '../effects/flame_layer.wesl';
import screenModule, { mirrorScale } from '../effects/screen.wesl';
import { screenOf } from '../particles/passes.ts';
import type { FlameBox } from './boxes.ts';
import { groundFlames } from './ground.ts';
import { blazeList, hasFlames } from './lists.ts';
import marchShader, { flameBinSide } from './march.wesl';
import { boxOnScreen } from './on-screen.ts';
import { boxOfBlaze } from './things.ts';

export { listGroundFires } from './ground.ts';

const march = computePipeline(marchShader);

/** The most boxes in one picture. Past this the furthest are left out. */
const mostBoxes = 4096;

interface Seen {
  readonly box: FlameBox;
  readonly area: Rectangle;
}

/** The boxes that are in view, nearest first; or those whose images are, in a mirror at a height from the camera. */
function seenOf({ view }: Frame, boxes: readonly FlameBox[], seesAll: boolean, mirror?: number): Seen[] {
  const seen: Seen[] = [];
  for (const box of boxes) {
    const [low, high] = [box.low, box.high].map(
      ([x, y, z]): vec3.Vec3 => [x, mirror === undefined ? y : 2 * mirror - y, z],
    );
    const area: Rectangle | undefined = seesAll ? [0, 0, ...view.size] : boxOnScreen(view, low, high);
    if (area) seen.push({ box, area });
  }
  return seen.sort((a, b) => a.box.depth - b.box.depth);
}

function bindingsOf({ view }: Frame, seen: readonly Seen[], isMirrored: boolean) {
  const [columns, rows] = view.size.map((pixels) => Math.floor(pixels / flameBinSide) + 1);
  const { words, bits } = binAreas(
    seen.map(({ area }) => area),
    columns,
    rows,
  );
  const planes: number[] = [];
  const flames = seen.map(({ box }) => {
    const first = planes.length / 4;
    for (const wall of box.walls) planes.push(...wall);
    return { ...box, planes: [first, planes.length / 4] };
  });
  return { flameBins: { columns, words, isMirrored }, flameBits: bits, flames, flamePlanes: Float32Array.from(planes) };
}

/** Each column and each row of bins gets a bit for each area that reaches it. */
function binAreas(areas: readonly Rectangle[], columns: number, rows: number): { words: number; bits: Uint32Array } {
  const words = Math.ceil(areas.length / 32);
  const bits = new Uint32Array((columns + rows) * words);
  for (const [index, area] of areas.entries())
    for (const axis of [0, 1])
      for (let bin = Math.floor(area[axis] / flameBinSide); bin <= area[2 + axis] / flameBinSide; bin++)
        bits[(axis * columns + bin) * words + (index >> 5)] |= 1 << (index & 31);
  return { words, bits };
}

/** Provides the flames as one layer of the picture, and of its mirror image in water. */
export const marchFlames = definePass({
  name: 'flames',
  pipelines: [march],
  when: (frame) => frame.get(blazeList).length + frame.get(groundFlames).length > 0,
  run(frame) {
    const boxes = [...frame.get(blazeList).map((blaze) => boxOfBlaze(frame, blaze)), ...frame.get(groundFlames)];
    const screen = screenOf(frame);
    const direct = seenOf(frame, boxes, screen.overhead[0] > 0);
    const mirrored = screen.hasMirror ? seenOf(frame, boxes, false, screen.mirrorLevel) : [];
    Object.assign(frame.counts, { flames: direct.length, flamesLeftOut: Math.max(direct.length - mostBoxes, 0) });
    if (direct.length + mirrored.length === 0) return;
    const [width, height] = frame.view.size;
    const mirrorSize = frame.view.size.map((pixels) => Math.ceil(pixels / mirrorScale));
    const flamesOut = frame.texture('flames', 'rgba32uint', [width, height + (mirrored.length ? mirrorSize[1] : 0)]);
    provideBurns(frame);
    frame.provide(screenModule, { screen });
    frame.dispatch(march, [width, height], { ...bindingsOf(frame, direct.slice(0, mostBoxes), false), flamesOut });
    if (mirrored.length > 0)
      frame.dispatch(march, mirrorSize, { ...bindingsOf(frame, mirrored.slice(0, mostBoxes), true), flamesOut });
    frame.provide(layerModule, { flameLayer: flamesOut });
    frame.set(hasFlames, true);
  },
});
