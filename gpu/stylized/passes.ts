import { vec3 } from '../../engine/math/index.ts';
import { ArrayStore } from '../core/device/array-store.ts';
import { computePipeline, renderPipeline } from '../core/device/pipelines.ts';
import { ceilPowerOfTwo, createFilledBuffer, depthFormat } from '../core/device/resources.ts';
import { sphereInFrustum } from '../core/frustum.ts';
import { defineChannel, defineList } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { type DrawCall, drawCall } from '../core/graph/recorder.ts';
import { Projection } from '../core/projection.wesl';
import { boxGeometry } from '../core/scene/primitives.ts';
import { pixelSize, type View } from '../core/view.ts';
import { activeExplosions } from '../effects/active.ts';
import { addGlow } from '../effects/glow.ts';
import { tethered } from '../effects/tether.ts';
import { hasShadowCasters, shadowMap } from '../shadows/cascades.ts';
import { shadowSettings } from '../shadows/settings.ts';
import { shadedSpans } from '../shadows/slabs.ts';
import { type Ball, ballsOf } from './ball.ts';
import ballModule from './ball.wesl';
import idModule from './ids.wesl';
import rasterShader from './raster.wesl';
import shadeShader from './shade.wesl';

const seenFormat = 'rg32uint';
const identify = renderPipeline(
  rasterShader,
  { vertex: 'place', fragment: 'identify' },
  { colorFormat: seenFormat, depthFormat },
);
const cast = renderPipeline(rasterShader, { vertex: 'placeCaster', fragment: 'shadow' }, ({ shadowFormat }) => ({
  depthFormat: shadowFormat,
}));
const shade = computePipeline(shadeShader);

/** The squares along a side of each face of the cube sphere, from the coarsest mesh to the finest. */
const levels = [2, 3, 5, 8, 14, 24, 44];
/** The side of a square, in pixels, past which a finer mesh is taken. */
const coarsestSquare = 6;
/** The same in texels of the shadow map. A shadow is blurred over a few, so it can do with a coarser mesh. */
const coarsestShadowSquare = 18;
/** How far the light of a burning ball reaches, in its radii. */
const glowReach = 6;

const ballList = defineList<Ball>('stylised balls');

const obstacleTable = defineChannel<GPUBuffer | null>('obstacles of balls');

class ObstacleStore extends ArrayStore {
  constructor(device: GPUDevice) {
    super(device, 'obstacles of balls');
  }
}

function provideBalls(frame: Frame): void {
  const store = frame.state(ObstacleStore);
  const listed = frame.get(ballList);
  frame.set(
    obstacleTable,
    store.hold(new Set(listed.flatMap(({ obstacles }) => (obstacles ? [obstacles.entries] : [])))),
  );
  const balls = listed.map((ball) => {
    const { obstacles, center, ownSolid = 0, landLevel = 0 } = ball;
    return {
      ...ball,
      ownSolid,
      landLevel,
      amongObstacles: vec3.subtract(vec3.add(center, frame.view.position), obstacles?.center ?? center),
      obstacleClock: frame.reader.time - (obstacles?.time ?? 0),
      obstacleTree: obstacles ? [store.firstEntryOf(obstacles.entries), obstacles.entries.length / 4] : [0, 0],
    };
  });
  frame.provide(ballModule, { balls });
}

class CubeSpheres {
  readonly meshes: readonly { readonly points: GPUBuffer; readonly indices: GPUBuffer }[];

  constructor(device: GPUDevice) {
    this.meshes = levels.map((cuts) => {
      const { positions, indices } = boxGeometry(cuts);
      const points = createFilledBuffer(device, 'cube sphere', positions);
      return { points, indices: createFilledBuffer(device, 'cube sphere', indices, GPUBufferUsage.INDEX) };
    });
  }

  dispose(): void {
    for (const buffer of this.meshes.flatMap(({ points, indices }) => [points, indices])) buffer.destroy();
  }
}

/** One instanced draw for each mesh. `squareOf` is the widest square that a ball may have, in metres. */
function ballDrawCalls(
  frame: Frame,
  pipeline: typeof identify | typeof cast,
  { clipFromWorld, frustum }: Pick<View, 'clipFromWorld' | 'frustum'>,
  squareOf: (ball: Ball) => number,
): DrawCall[] {
  const balls = frame.get(ballList);
  const groups = levels.map((): number[] => []);
  for (const [number, ball] of balls.entries()) {
    if (!sphereInFrustum(frustum, ball.center, ball.radius)) continue;
    const square = squareOf(ball);
    let level = 0;
    while (level < levels.length - 1 && levels[level] * square < (ball.size * Math.PI) / 2) level++;
    groups[level].push(number);
  }
  const effectTable = frame.get(obstacleTable) ?? null;
  const projection = frame.upload(Projection, [{ clipFromWorld }]);
  return groups.flatMap((group, level) => {
    if (group.length === 0) return [];
    const { points, indices } = frame.state(CubeSpheres).meshes[level];
    // The list is padded, so that its bind group lasts while balls come and go.
    const drawn = new Uint32Array(ceilPowerOfTwo(balls.length));
    drawn.set(group);
    return drawCall(pipeline, { projection, drawn, cubePoints: points, effectTable }, (pass) => {
      pass.setIndexBuffer(indices, 'uint32');
      pass.drawIndexed(indices.size / 4, group.length);
    });
  });
}

export const listBalls = definePass({
  name: 'stylized',
  run(frame) {
    for (const effect of activeExplosions(frame)) {
      if (effect.fields.style === 'volumetric' || effect.fields.effect) continue;
      for (const ball of ballsOf(frame, effect)) {
        const { center, size, glow } = ball;
        if (ball.burning) addGlow(frame, tethered(frame, effect.position, center, size), size, glow, glowReach);
        if (!frame.shown.smoke) continue;
        frame.add(ballList, ball);
        const depth = vec3.dot(center, frame.view.forward);
        if (frame.view.orthographic) frame.add(shadedSpans, { from: depth - size, to: depth + size, isSolid: false });
      }
    }
    if (frame.get(ballList).length > 0) frame.set(hasShadowCasters, true);
  },
});

/** Provides the balls, and draws them into the shadow map. */
export const castBallShadows = definePass({
  name: 'shadows',
  pipelines: [cast],
  when: (frame) => frame.get(ballList).length > 0,
  run(frame) {
    provideBalls(frame);
    const map = frame.get(shadowMap);
    if (!map) return;
    for (const [layer, cascade] of map.cascades.entries()) {
      const square = (coarsestShadowSquare * 2 * cascade.radius) / frame.settings(shadowSettings).shadowResolution;
      frame.render(
        { depth: map.texture.layer(layer) },
        ballDrawCalls(frame, cast, cascade, () => square),
      );
    }
  },
});

/** Balls are opaque, so they are rasterised and merged into the picture and its depth before any water or smoke. */
export const drawBalls = definePass({
  name: 'stylized',
  pipelines: [identify, shade],
  run(frame) {
    const { view } = frame;
    const inView = frame.get(ballList).filter(({ center, radius }) => sphereInFrustum(view.frustum, center, radius));
    frame.counts.stylized = inView.length;
    if (inView.length === 0) return;
    const [ballSeen, ballDepth] = [frame.texture('balls seen', seenFormat), frame.texture('ball depth', depthFormat)];
    const squareOf = ({ center }: Ball): number => coarsestSquare * pixelSize(view, vec3.length(center));
    frame.render({ color: ballSeen, depth: ballDepth }, ballDrawCalls(frame, identify, view, squareOf));
    const radianceOut = frame.texture('radiance with balls', 'rgba16float');
    const depthOut = frame.texture('depth with balls', 'r32float');
    const idOut = frame.texture('ball ids', 'r32uint');
    frame.dispatch(shade, view.size, { ballSeen, ballDepth, radianceOut, depthOut, idOut });
    frame.radiance = radianceOut;
    frame.depth = depthOut;
    frame.provide(idModule, { ballIds: idOut });
  },
});
