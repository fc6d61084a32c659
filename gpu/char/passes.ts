import { computePipeline } from '../core/device/pipelines.ts';
import { definePass } from '../core/graph/pass.ts';
import surfaceModule from '../surfaces/surface.wesl';
import { provideBurns } from './burnt-grounds.ts';
import charShader from './char.wesl';
import { charList } from './list.ts';

export { listChar } from './list.ts';

const paintChar = computePipeline(charShader);

/** Replaces the opaque surfaces with their charred selves. Grass does not grow on those. */
export const charSurfaces = definePass({
  name: 'char',
  pipelines: [paintChar],
  when: (frame) => frame.get(charList).length > 0,
  run(frame) {
    const charred = frame.get(charList).toSorted((a, b) => a.id - b.id);
    const [firstOut, secondOut] = ['first', 'second'].map((part) =>
      frame.texture(`charred surface, ${part}`, 'rgba32uint'),
    );
    provideBurns(frame);
    frame.dispatch(paintChar, frame.view.size, { charred, firstOut, secondOut });
    frame.provide(surfaceModule, { surfaceFirst: firstOut, surfaceSecond: secondOut });
  },
});
