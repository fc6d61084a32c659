import { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { pixelSize, sphereInView } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import { depthFormat, type Kernel, type Pipelines, type Raster } from '../device/pipelines.ts';
import type { Opaque } from '../effects/opaque.ts';
import type { Cascade } from '../shadows/cascades.ts';
import { boxGeometry } from '../stage/primitives.ts';
import type { Ball } from './ball.ts';
import rasterShader from './raster.wesl';
import shadeShader from './shade.wesl';

/** Squares along a side of each face of the cube sphere, from the coarsest mesh to the finest. */
const levels = [2, 3, 5, 8, 14, 24, 44];
/** The side of a square, in pixels or in shadow texels, past which a finer mesh is taken. */
const coarsestSquare = 6;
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
  #uploaded: { readonly list: readonly Ball[]; readonly balls: GPUBufferBinding } | undefined;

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
    const square = (3 * coarsestSquare * 2 * cascade.radius) / settings.shadowResolution;
    this.#drawBalls(
      pass,
      this.#shadow,
      balls,
      cascade.clipFromWorld,
      (ball) => (cascade.reaches(ball) ? square : 0),
      noise,
    );
  }

  /** The scene with the balls in it, and `ballIds`, which is 1 × 1 and 0 if there are none. */
  draw({ view }: Shot, all: readonly Ball[], scene: Opaque, lighting: Bindings): Opaque & { ballIds: GPUTextureView } {
    const { frame } = this;
    const { size } = view;
    const isSeen = sphereInView(view);
    const inView = all.filter(({ center, radius }) => isSeen(center, radius));
    frame.counts.stylized = inView.length;
    if (inView.length === 0)
      return { ...scene, ballIds: frame.scratch.target('no balls', { format: 'r32uint', size: [1, 1] }).view };
    const ballSeen = frame.scratch.target('balls seen', { format: seenFormat, size, attachment: true }).view;
    const ballDepth = frame.scratch.target('ball depth', { format: depthFormat, size, attachment: true }).view;
    const squareAt = ({ center, radius }: Ball): number =>
      isSeen(center, radius) ? coarsestSquare * pixelSize(view, vec3.length(center)) : 0;
    frame.rasterise('stylized', ballDepth, ballSeen, (pass) =>
      this.#drawBalls(pass, this.#mark, all, view.clipFromWorld, squareAt, lighting),
    );
    const target = (label: string, format: GPUTextureFormat): GPUTextureView =>
      frame.scratch.target(label, { format, size }).view;
    const [radianceOut, depthOut, idOut] = [
      target('radiance with balls', 'rgba16float'),
      target('depth with balls', 'r32float'),
      target('ball ids', 'r32uint'),
    ];
    frame.dispatch('stylized', this.#shade, size, lighting, this.#upload(all), {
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

  /** The list is uploaded once, for the view and all its shadows. */
  #upload(list: readonly Ball[]): Bindings {
    if (this.#uploaded?.list !== list)
      this.#uploaded = { list, balls: this.frame.uploads.structs(rasterShader.structs.Ball, list) };
    return { balls: this.#uploaded.balls };
  }

  /** One instanced draw for each mesh. `squareAt` is the widest square for a ball in metres, or 0 to leave it out. */
  #drawBalls(
    pass: GPURenderPassEncoder,
    raster: Raster,
    list: readonly Ball[],
    clipFromWorld: ArrayLike<number>,
    squareAt: (ball: Ball) => number,
    noise: Bindings,
  ): void {
    const { frame } = this;
    const groups = levels.map((): number[] => []);
    for (const [number, ball] of list.entries()) {
      const square = squareAt(ball);
      if (square === 0) continue;
      let level = 0;
      while (level < levels.length - 1 && levels[level] * square < (ball.size * Math.PI) / 2) level++;
      groups[level].push(number);
    }
    const drawn = frame.uploads.words(list.length);
    const bindings = {
      ...this.#upload(list),
      drawn: drawn.binding,
      projection: frame.uploads.struct(rasterShader.structs.Projection, { clipFromWorld }),
    };
    let first = 0;
    for (const [level, group] of groups.entries()) {
      if (group.length === 0) continue;
      drawn.integers.set(group, first);
      const { points, indices } = this.#meshes[level];
      frame.use(pass, raster, noise, bindings, { cubePoints: { buffer: points } });
      pass.setIndexBuffer(indices, 'uint32');
      pass.drawIndexed(indices.size / 4, group.length, 0, 0, first);
      first += group.length;
    }
  }
}
