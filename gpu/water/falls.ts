import { strand, strandStride } from '../../queries/flow/falls.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import type { FrameInput } from '../core/graph/input.ts';
import { definePass } from '../core/graph/pass.ts';
import { relative } from '../core/view.ts';
import type { DrawnBody } from './bounds.ts';
import fallShader, { patternSeconds, type Strand, sheetSplats, splatLanes } from './falls.wesl';
import { visibleWater } from './feature.ts';
import { addSpray } from './spray.ts';

const splatStrands = computePipeline(fallShader);

/** Seconds by which a sheet is drawn on, back over its lip and down into what it lands on. */
const overrun = 0.06;
/** One strand in this many along a lip carries the mist of all. */
const mistStride = 5;
/** A dispatch has at most this many workgroups along an axis. */
const mostStrands = 65535;

function strandsOf({ view, snapshot }: FrameInput, { flow, center, timeScale }: DrawnBody): Strand[] {
  const rows = flow?.falls.strands ?? [];
  const tick = (snapshot.span[1] - snapshot.span[0]) * timeScale;
  const behind = (1 - snapshot.alpha) * tick;
  const strands: Strand[] = [];
  for (let at = 0; at < rows.length; at += strandStride) {
    const value = (name: keyof typeof strand): number => rows[at + strand[name]];
    const [tail, head, width] = [value('tailAge'), value('headAge'), value('width')];
    const lip = [value('x') - center[0], value('z') - center[2]];
    const place = Math.round(lip[0] / width + 0.25) + 2 * Math.round(lip[1] / width + 0.25);
    strands.push({
      start: relative(view, [value('x'), value('y'), value('z')]),
      discharge: value('volume') / (width * Math.max(head - tail, tick, 1e-3)),
      lip,
      velocity: [value('velocityX'), value('velocityZ')],
      ages: [tail <= 1.5 * tick ? -overrun : tail - behind, head - behind + overrun * value('isLanding')],
      width,
      mist: place % mistStride === 0 ? mistStride : 0,
    });
  }
  return strands;
}

/** Adds falling water to the spray. */
export const drawFalls = definePass({
  name: 'waterfalls',
  pipelines: [splatStrands],
  run(frame) {
    for (const body of frame.get(visibleWater)?.bodies ?? []) {
      const all = strandsOf(frame, body);
      const falling = { gravity: body.flow?.falls.gravity ?? 0, time: body.time % patternSeconds };
      for (let first = 0; first < all.length; first += mostStrands) {
        const strands = all.slice(first, first + mostStrands);
        addSpray(frame, () =>
          frame.dispatch(splatStrands, [splatLanes, sheetSplats + 1, strands.length], { strands, falling }),
        );
      }
    }
  },
});
