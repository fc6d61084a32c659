import { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { pixelSize, sphereOnScreen } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import { depthFormat, type Kernel, type Pipelines, type Raster } from '../device/pipelines.ts';
import type { Opaque } from '../effects/opaque.ts';
import type { Cascade } from '../shadows/cascades.ts';
import { boxGeometry } from '../stage/primitives.ts';
import type { Ball } from './ball.ts';
import rasterShader from './raster.wesl';
import shadeShader from './shade.wesl';

/** Squares along a side of each face of the cube sphere, from the coarsest mesh to the finest. */
const levels = [3, 5, 8, 14, 24, 44];
/** The side of a square, in pixels or in shadow texels, past which a finer mesh is taken. */
const coarsestSquare = 7;
const seenFormat = 'rg32uint';

interface CubeSphere {
  readonly points: GPUBuffer;
  readonly indices: GPUBuffer;
}

/** Stylised explosions. They are opaque, so they are rasterised and merged into the scene before any smoke. */
export class Stylized {
  readonly #meshes: CubeSphere[];
  readonly #mark: Raster;
  readonly #shadow: Raster;
  readonly #shade: Kernel;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#meshes = levels
      .map((cuts) => boxGeometry(cuts))
      .map(({ positions, indices }) => ({
        points: frame.uploads.lasting('cube sphere', positions, GPUBufferUsage.STORAGE),
        indices: frame.uploads.lasting('cube sphere', indices, GPUBufferUsage.INDEX),
      }));
    this.#mark = pipelines.raster(rasterShader, {
      vertex: 'place',
      fragment: 'mark',
      cullMode: 'none',
      format: seenFormat,
    });
    this.#shadow = pipelines.raster(rasterShader, { vertex: 'placeCaster', fragment: 'shadow', cullMode: 'none' });
    this.#shade = pipelines.kernel(shadeShader);
  }

  drawCasters(
    pass: GPURenderPassEncoder,
    { settings }: Shot,
    balls: readonly Ball[],
    cascade: Cascade,
    noise: Bindings,
  ): void {
    // A shadow is blurred over a few texels, so it can do with a coarser mesh.
    const blur = (3 * 2 * cascade.radius) / settings.shadowResolution;
    this.#drawBalls(pass, this.#shadow, balls.filter(cascade.reaches), cascade.clipFromWorld, () => blur, noise);
  }

  /** The scene with the balls in it, and `ballIds`, which is 1 × 1 and 0 if there are none. */
  draw({ view }: Shot, all: readonly Ball[], scene: Opaque, lighting: Bindings): Opaque & { ballIds: GPUTextureView } {
    const { frame } = this;
    const { size } = view;
    const inView = all.filter(({ center, radius }) => sphereOnScreen(view, center, radius));
    frame.counts.stylized = inView.length;
    if (inView.length === 0)
      return { ...scene, ballIds: frame.scratch.target('no balls', { format: 'r32uint', size: [1, 1] }).view };
    const ballSeen = frame.scratch.target('balls seen', { format: seenFormat, size, attachment: true }).view;
    const ballDepth = frame.scratch.target('ball depth', { format: depthFormat, size, attachment: true }).view;
    let balls: Bindings = {};
    frame.rasterise('stylized', ballDepth, ballSeen, (pass) => {
      balls = this.#drawBalls(
        pass,
        this.#mark,
        inView,
        view.clipFromWorld,
        ({ center }) => pixelSize(view, vec3.length(center)),
        lighting,
      );
    });
    const target = (label: string, format: GPUTextureFormat): GPUTextureView =>
      frame.scratch.target(label, { format, size }).view;
    const [radianceOut, depthOut, idOut] = [
      target('radiance with balls', 'rgba16float'),
      target('depth with balls', 'r32float'),
      target('ball ids', 'r32uint'),
    ];
    frame.dispatch('stylized', this.#shade, size, lighting, balls, {
      ...scene,
      ballSeen,
      ballDepth,
      radianceOut,
      depthOut,
      idOut,
    });
    return { sceneRadiance: radianceOut, sceneDepth: depthOut, ballIds: idOut };
  }

  dispose(): void {
    for (const buffer of this.#meshes.flatMap(({ points, indices }) => [points, indices])) buffer.destroy();
  }

  /** One instanced draw for each mesh. Gives the list as it was uploaded. */
  #drawBalls(
    pass: GPURenderPassEncoder,
    raster: Raster,
    list: readonly Ball[],
    clipFromWorld: ArrayLike<number>,
    detailAt: (ball: Ball) => number,
    noise: Bindings,
  ): Bindings {
    const { frame } = this;
    const groups = levels.map((): Ball[] => []);
    for (const ball of list) {
      const squares = (ball.size * Math.PI) / 2 / detailAt(ball) / coarsestSquare;
      (groups[levels.findIndex((cuts) => cuts >= squares)] ?? groups[levels.length - 1]).push(ball);
    }
    const { structs } = rasterShader;
    const bindings = {
      balls: frame.uploads.structs(structs.Ball, groups.flat()),
      projection: frame.uploads.struct(structs.Projection, { clipFromWorld }),
    };
    let first = 0;
    for (const [level, { length }] of groups.entries()) {
      if (length === 0) continue;
      const { points, indices } = this.#meshes[level];
      frame.use(pass, raster, noise, bindings, { cubePoints: { buffer: points } });
      pass.setIndexBuffer(indices, 'uint32');
      pass.drawIndexed(indices.size / 4, length, 0, 0, first);
      first += length;
    }
    return bindings;
  }
}
