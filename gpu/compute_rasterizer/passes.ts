import { computePipeline } from '../core/device/pipelines.ts';
import { defineChannel } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import type { TransientBuffer } from '../core/graph/transient.ts';
import { shadowMap } from '../shadows/cascades.ts';
import { culledScene } from '../solids/culling.ts';
import type { MeshDraw } from '../solids/draw-table.ts';
import { opaqueVisibility, visibilityFormat } from '../solids/drawing.ts';
import rasterShader, { Job } from './rasterize.wesl';
import runShader, { lanes, Run } from './runs.wesl';

const numberTriangles = computePipeline(runShader);
const clear = computePipeline(rasterShader, 'clear');
const setUpTriangles = computePipeline(rasterShader, 'setUpTriangles');
const fillBands = computePipeline(rasterShader, 'fillBands');
const pack = computePipeline(rasterShader, 'pack');
const resolve = computePipeline(rasterShader, 'resolve');

/** Once the queue of bands is full, an invocation fills its own triangle however large that is. */
const queueBytes = 2 ** 24;
/** This many invocations fill any card. It is a multiple of the largest team that shares a band. */
const mostInvocations = 2 ** 19;
const fillersPerColumn = 256;

/** The cells in a row. A row that is copied to a texture must be a multiple of 256 bytes. */
const pitchOf = (width: number): number => Math.ceil(width / 128) * 128;

/** The draws that have been taken over for one view. */
interface ViewRuns {
  readonly runs: TransientBuffer;
  readonly clipFromWorld: ArrayLike<number>;
  readonly first: number;
  readonly count: number;
  /** The triangles that there would be if every instance were seen. */
  readonly mostTriangles: number;
}

/** The depths and triangle numbers of a picture, and the queue of large triangles. */
interface Canvas {
  readonly size: readonly number[];
  readonly pitch: number;
  readonly cells: TransientBuffer;
  readonly queue: TransientBuffer;
}

/** `undefined` if the camera's draws have been left to the hardware. */
const cameraRuns = defineChannel<ViewRuns>('compute rasteriser runs');

function createCanvas(frame: Frame, size: readonly number[], planes: number): Canvas {
  const pitch = pitchOf(size[0]);
  const cells = frame.buffer('rasterised cells', 4 * pitch * size[1] * planes);
  return { size, pitch, cells, queue: frame.buffer('bands', queueBytes) };
}

/** Gives the bindings that every step of one job shares. */
function startJob(
  frame: Frame,
  { size, pitch, cells, queue }: Canvas,
  { runs, clipFromWorld, first, count }: ViewRuns,
  { identifies = false, casting = false, merges = false, layer = 0 },
) {
  const values = { clipFromWorld, size, pitch, firstRun: first, runCount: count, identifies, casting, merges, layer };
  return {
    job: frame.upload(Job, [values]),
    runs,
    visible: frame.get(culledScene).visible,
    cells,
    quads: cells,
    queue,
  };
}

function fillTriangles(frame: Frame, { pitch }: Canvas, view: ViewRuns, job: ReturnType<typeof startJob>): void {
  if (view.mostTriangles === 0) return;
  frame.dispatch(setUpTriangles, [Math.min(view.mostTriangles, mostInvocations)], job);
  frame.dispatch(fillBands, [Math.min(pitch * fillersPerColumn, mostInvocations), 2], job);
}

/** Takes the plain draws of every view from the hardware, and numbers their triangles. The camera's come first. */
function takeDraws(frame: Frame, takesCamera: boolean): ViewRuns[] {
  const { camera, cascades, drawArguments } = frame.get(culledScene);
  const sources = [camera, ...cascades];
  const lists = sources.map((view): MeshDraw[] => (view !== camera || takesCamera ? view.plain.splice(0) : []));
  const chosenDraws = new Uint32Array(lists.reduce((sum, { length }) => sum + length + 1, 0));
  const runs = frame.buffer('runs', chosenDraws.length * Run.size);
  let at = 0;
  const views = lists.map((draws, index): ViewRuns => {
    const first = at;
    let mostTriangles = 0;
    for (const draw of draws) {
      chosenDraws[at++] = draw.index;
      mostTriangles += (draw.batch.slots.length * draw.mesh.indices.length) / 3;
    }
    at++;
    return { runs, clipFromWorld: sources[index].clipFromWorld, first, count: draws.length, mostTriangles };
  });
  frame.dispatch(numberTriangles, [lanes, views.length], { spans: views, chosenDraws, drawArguments, runsOut: runs });
  return views;
}

/** Takes over the plain solids, and fills the shadow map with them. */
export const castShadowsByCompute = definePass({
  name: 'shadows',
  pipelines: [numberTriangles, clear, setUpTriangles, fillBands, pack],
  run(frame) {
    const [width, height] = frame.view.size;
    const fits = 8 * pitchOf(width) * height <= frame.device.limits.maxStorageBufferBindingSize;
    const [camera, ...cascades] = takeDraws(frame, fits);
    if (fits) frame.set(cameraRuns, camera);
    const map = frame.get(shadowMap)?.texture;
    if (!map) return;

    const { size } = map.shape;
    const [side, , layers] = size;
    const canvas = createCanvas(frame, [side, side], 1);
    const bytesPerRow = 2 * canvas.pitch;
    const packed = frame.buffer('packed shadows', bytesPerRow * side * layers);
    for (const [layer, view] of cascades.entries()) {
      const job = startJob(frame, canvas, view, { casting: true, layer });
      // Packing a layer also clears the cells for the next.
      if (layer === 0) frame.dispatch(clear, [canvas.pitch / 4, side], job);
      fillTriangles(frame, canvas, view, job);
      frame.dispatch(pack, [canvas.pitch / 4, side], { ...job, packed });
    }
    frame.copy({ reads: [packed], writes: [map] }, (encoder) => {
      const source = { buffer: packed.memory.buffer, bytesPerRow, rowsPerImage: side };
      encoder.copyBufferToTexture(source, { texture: map.memory.texture }, [...size]);
    });
    for (let layer = 0; layer < layers; layer++) map.layer(layer).isWritten = true;
  },
});

/** Finds which triangle each pixel sees, and merges in by depth whatever the hardware has drawn. */
export const rasterize = definePass({
  name: 'visibility',
  pipelines: [clear, setUpTriangles, fillBands, resolve],
  run(frame) {
    const view = frame.get(cameraRuns);
    if (!view) return;
    const { size } = frame.view;
    const merges = frame.get(culledScene).opaque.length > view.count;
    const hardware = merges ? frame.get(opaqueVisibility) : undefined;
    const canvas = createCanvas(frame, size, 2);
    const jobs = [false, true].map((identifies) => startJob(frame, canvas, view, { identifies, merges }));
    frame.dispatch(clear, [canvas.pitch / 4, 2 * size[1]], jobs[0]);
    for (const job of jobs) fillTriangles(frame, canvas, view, job);
    const [triangles, depth] = [frame.texture('visibility', visibilityFormat), frame.texture('depth', 'r32float')];
    frame.dispatch(resolve, size, {
      ...jobs[0],
      hardwareVisibility: hardware?.triangles ?? null,
      hardwareDepth: hardware?.depth ?? null,
      visibilityOut: triangles,
      nearestOut: depth,
    });
    frame.set(opaqueVisibility, { triangles, depth });
  },
});
