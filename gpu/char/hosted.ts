import { vec3 } from '../../engine/math/index.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import { definePass } from '../core/graph/pass.ts';
import { provideBurns } from './burnt-grounds.ts';
import hostedShader from './hosted.wesl';
import { charList } from './list.ts';

export { listChar } from './list.ts';

const paintChar = computePipeline(hostedShader);

/** Each pixel is tested against every solid, so only this many are charred: the grounds, and the nearest of the rest. */
const mostCharred = 256;

/** Darkens what has burnt in a picture that another renderer has lit. */
export const charPicture = definePass({
  name: 'char',
  pipelines: [paintChar],
  when: (frame) => frame.get(charList).length > 0,
  run(frame) {
    const all = frame.get(charList);
    const distanceOf = ({ ground, position }: (typeof all)[number]): number => (ground ? 0 : vec3.length(position));
    const charred = all.toSorted((a, b) => distanceOf(a) - distanceOf(b)).slice(0, mostCharred);
    const radianceOut = frame.texture('host charred', 'rgba16float');
    provideBurns(frame);
    frame.dispatch(paintChar, frame.view.size, { charred, radianceOut });
    frame.radiance = radianceOut;
  },
});
