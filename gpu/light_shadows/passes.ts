import { clamp, vec3 } from '../../engine/math/index.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import { PersistentBuffer } from '../core/device/resources.ts';
import type { Frustum } from '../core/frustum.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import type { TransientBuffer } from '../core/graph/transient.ts';
import type { Batch } from '../core/scene/batch.ts';
import { localShadows } from '../lights/lists.ts';
import { lightReach } from '../shadows/cascades.ts';
import { DrawTable } from '../solids/draw-table.ts';
import { type PlannedMap, planMaps, wordsIn } from './plan.ts';
import rasterShader, { Band, bandSide, bothSides, frontSides, meshSides, type Run } from './rasterize.wesl';

const setUpTriangles = computePipeline(rasterShader, 'setUpTriangles');
const fillBands = computePipeline(rasterShader, 'fillBands');

/** This many invocations fill any card. */
const mostInvocations = 2 ** 19;
/** The instances of a run share up to this many threads, and each has at least one. */
const threadsPerRun = 2 ** 16;
/** The queue has room for one band to this many words of maps, within these limits. */
const wordsPerBand = 48;
const queueRange = [2 ** 11, 2 ** 18] as const;

/** Holds the start of a frame's `localWords` until it has been copied there. */
class HeadBuffer extends PersistentBuffer {
  constructor(device: GPUDevice) {
    super(device, 'light bins', GPUBufferUsage.COPY_SRC);
  }
}

function sidesOf({ traits, planeNormal }: Batch): number {
  if (planeNormal) return bothSides;
  // A terrain's distant tiles are coarse, and may bury a light that stands just over the true ground.
  return traits.isConvex || traits.isGround ? frontSides : meshSides;
}

/** The box round the ranges of all the maps. */
function reachOf(maps: readonly PlannedMap[]): Frustum {
  const axes: vec3.Vec3[] = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ];
  return axes
    .flatMap((axis) => [axis, vec3.scale(axis, -1)])
    .flatMap((inward) => [...inward, Math.max(...maps.map(({ source, range }) => range - vec3.dot(inward, source)))]);
}

/** Gives a buffer of `wordCount` words that starts with `head`, and has each map at its first word. */
function drawMaps(
  frame: Frame,
  maps: readonly PlannedMap[],
  firstWords: readonly number[],
  wordCount: number,
  head: Uint32Array,
): TransientBuffer {
  const { firstMembers, memberBuffer: members } = frame.state(DrawTable);
  const runs: Run[] = [];
  let threadCount = 0;
  for (const [index, { source, range, side, casters }] of maps.entries()) {
    const map = [firstWords[index], side];
    for (const { batch, slot } of casters) {
      const isSlot = slot !== undefined;
      const count = isSlot ? 1 : batch.slots.length;
      const lanes = clamp(Math.floor(threadsPerRun / count), 1, Math.ceil(batch.meshes[0].indices.length / 3) || 1);
      const first = slot ?? (firstMembers.get(batch) as number);
      runs.push({ source, range, map, firstThread: threadCount, lanes, first, isSlot, sides: sidesOf(batch) });
      threadCount += count * lanes;
    }
  }
  frame.section = 'light shadows';
  const cells = frame.zeroedBuffer('light bins and shadows', 4 * wordCount);
  const source = frame.state(HeadBuffer).write(head);
  frame.copy({ reads: [cells], writes: [cells] }, (encoder) =>
    encoder.copyBufferToBuffer(source, 0, cells.memory.buffer, 0, head.byteLength),
  );
  const room = clamp(Math.ceil(wordCount / wordsPerBand), ...queueRange);
  // The count before the bands takes less room than one of them.
  const queue = frame.zeroedBuffer('light shadow bands', (room + 1) * Band.size, 4);
  const job = { runCount: runs.length, threadCount, room };
  frame.dispatch(setUpTriangles, [Math.min(threadCount, mostInvocations)], { job, runs, members, cells, queue });
  frame.dispatch(fillBands, [Math.min(room, mostInvocations / bandSide), bandSide], { job, cells, queue });
  return cells;
}

/** Chooses the frame's maps. They are drawn when the lights are binned, since they share a buffer with the bins. */
export const planLightShadows = definePass({
  name: 'light shadows',
  pipelines: [setUpTriangles, fillBands],
  run(frame) {
    const maps = planMaps(frame);
    frame.counts.lightShadowMaps = maps.length;
    if (maps.length === 0) return;
    frame.set(lightReach, reachOf(maps));
    frame.set(localShadows, (head) => {
      let end = head.length;
      const firstWords = maps.map(({ side }) => {
        end += wordsIn(side);
        return end - wordsIn(side);
      });
      return {
        words: drawMaps(frame, maps, firstWords, end, head),
        maps: new Map(maps.map(({ owner, side }, index) => [owner, [firstWords[index], side]])),
      };
    });
  },
});
