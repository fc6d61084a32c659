import type { Shot } from '../common/shot.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import meshShader from './mesh.wesl';
import rasterShader from './raster.wesl';
import { type Tiling, tileSide } from './tiles.ts';

/** Bounds the memory that the finest settings take. */
const quadsInBatch = 2 ** 19;
/** raster.wesl's. */
const mostLanes = 4096;
const pixelsForThread = 4;

/** Draws the surface roughly, for which side of which body each pixel sees. */
export class Mesh {
  readonly #kernels: Record<'place' | 'sift' | 'fill', Kernel>;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#kernels = {
      place: pipelines.kernel(meshShader),
      sift: pipelines.kernel(rasterShader, 'sift'),
      fill: pipelines.kernel(rasterShader, 'fill'),
    };
  }

  /** Gives the buffer that marks.wesl explains. There is one tiling for each body. */
  draw(shot: Shot, tilings: readonly Tiling[], common: Bindings): GPUBufferBinding {
    const { frame } = this;
    const { scratch, uploads } = frame;
    const pixels = shot.view.size[0] * shot.view.size[1];
    const marks = scratch.passing(0, 4 * pixels);
    frame.encoder.clearBuffer(marks.buffer, 0, 4 * pixels);
    const all: number[] = [];
    for (const [body, { tiles }] of tilings.entries()) for (const tile of tiles) all.push(...tile, body);
    const side = tileSide(shot);
    const most = Math.min(Math.floor(quadsInBatch / side ** 2), all.length / 4);
    const vertices = scratch.passing(1, 16 * most * (side + 1) ** 2);
    const backlog = scratch.passing(2, 8 + 4 * most * side ** 2);
    const threads = Math.min(Math.ceil(pixels / pixelsForThread / mostLanes), 128) * mostLanes;
    const lattices = uploads.structs(
      meshShader.structs.Lattice,
      tilings.map(({ lattice }) => lattice),
    );
    for (let first = 0; first < all.length; first += 4 * most) {
      const tiles = Float32Array.from(all.slice(first, first + 4 * most));
      const quads = (tiles.length / 4) * side ** 2;
      const own = {
        lattices,
        tiles: uploads.array(tiles),
        batch: uploads.struct(rasterShader.structs.Batch, { side, quads, threads }),
        verticesOut: vertices,
        vertices,
        backlog,
        marksOut: marks,
      };
      frame.encoder.clearBuffer(backlog.buffer, 0, 8);
      frame.dispatch('water mesh', this.#kernels.place, [(side + 1) ** 2, tiles.length / 4], common, own);
      frame.dispatch('water mesh', this.#kernels.sift, [quads], common, own);
      frame.dispatch('water mesh', this.#kernels.fill, [threads], common, own);
    }
    return marks;
  }
}
