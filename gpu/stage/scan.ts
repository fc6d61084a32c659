import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import { wordOf } from '../device/shader.ts';
import { visibilityFormat } from './drawing.ts';
import shader from './scan.wesl';
import type { Scenery } from './scenery.ts';

const entryPoints = ['clear', 'setUp', 'fillBands', 'pack', 'resolve'] as const;
/** As in scan.wesl: a dispatch has at most 65,535 workgroups along an axis. */
const rowOfThreads = 65536;
/** Past its room for bands, a thread fills its own triangle however large. */
const queueBytes = 2 ** 24;
/** Enough to fill any card, and a multiple of the largest team. */
const mostFillers = 2 ** 19;

/** Rows of a copy to a texture are multiples of 256 bytes. */
const pitchOf = (width: number): number => Math.ceil(width / 128) * 128;

interface Sweep {
  readonly clipFromWorld: ArrayLike<number>;
  readonly layer?: number;
}

/** Which triangle is nearest at each pixel, and its value in the depth buffer. */
export interface Marks {
  readonly visibility: GPUTextureView;
  readonly depth: GPUTextureView;
}

/** Rasterises solids that have no holes in compute passes. */
export class Scan {
  readonly #kernels: Record<string, Kernel>;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#kernels = Object.fromEntries(entryPoints.map((name) => [name, pipelines.kernel(shader, name)]));
  }

  /** Fills every layer of a 16-bit depth texture. */
  cast(
    map: GPUTexture,
    scenery: Scenery,
    layers: readonly { readonly list: readonly number[]; readonly clipFromWorld: ArrayLike<number> }[],
  ): void {
    const { frame } = this;
    const side = map.width;
    const bytesPerRow = pitchOf(side) * 2;
    const packed = frame.scratch.passing(0, bytesPerRow * side * layers.length);
    for (const [layer, { list, clipFromWorld }] of layers.entries()) {
      const sweep = { clipFromWorld, casting: true, layer };
      const bindings = this.#sweep('shadows', scenery, list, [side, side], [sweep]);
      frame.dispatch('shadows', this.#kernels.pack, [pitchOf(side) / 4, side], bindings, { packed });
    }
    frame.encoder.copyBufferToTexture({ buffer: packed.buffer, bytesPerRow, rowsPerImage: side }, { texture: map }, [
      side,
      side,
      layers.length,
    ]);
  }

  /** Whether the device can bind the depths and triangle numbers of a picture this large. */
  fits([width, height]: readonly number[]): boolean {
    return 8 * pitchOf(width) * height <= this.frame.device.limits.maxStorageBufferBindingSize;
  }

  /** `others` are merged in by depth. */
  mark(
    scenery: Scenery,
    list: readonly number[],
    { size, clipFromWorld }: { readonly size: readonly number[]; readonly clipFromWorld: ArrayLike<number> },
    others: Marks | undefined,
  ): Marks {
    const { frame } = this;
    const sweeps = [false, true].map((naming) => ({ clipFromWorld, naming, merges: !!others }));
    const bindings = this.#sweep('visibility', scenery, list, size, sweeps);
    const target = (label: string, format: GPUTextureFormat, extent = size): GPUTextureView =>
      frame.scratch.target(label, { format, size: extent }).view;
    const [visibility, depth] = [target('scanned', visibilityFormat), target('scanned depth', 'r32float')];
    frame.dispatch('visibility', this.#kernels.resolve, size, bindings, {
      marked: others?.visibility ?? target('nothing marked', visibilityFormat, [1, 1]),
      markedDepth: others?.depth ?? target('no depth marked', 'r32float', [1, 1]),
      visibilityOut: visibility,
      nearestOut: depth,
    });
    return { visibility, depth };
  }

  /** Runs each sweep on a plane of cells. Those of a later layer were cleared as the last was packed. */
  #sweep(name: string, scenery: Scenery, list: readonly number[], size: readonly number[], sweeps: Sweep[]): Bindings {
    const { frame } = this;
    const { Run } = shader.structs;
    const [stride, instance, firstTriangle] = [Run.size / 4, wordOf(Run, 'instance'), wordOf(Run, 'firstTriangle')];
    const { binding: runs, integers } = frame.uploads.words(stride * Math.max(scenery.solids.length, 1));
    let triangleCount = 0;
    for (let run = 0; run < list.length; run++) {
      integers[run * stride + instance] = list[run];
      integers[run * stride + firstTriangle] = triangleCount;
      triangleCount += scenery.solids[list[run]].mesh.indices.length / 3;
    }
    const [width, height] = size;
    const pitch = pitchOf(width);
    const cells = frame.scratch.passing(1, 4 * pitch * height * sweeps.length);
    const shared = {
      ...scenery.bindings,
      runs,
      cells,
      quads: cells,
      queue: frame.scratch.passing(2, queueBytes),
    };
    const all = sweeps.map((own) => ({
      ...shared,
      sweep: frame.uploads.structs(
        shader.structs.Sweep,
        [own],
        [{ size, pitch, runCount: list.length, triangleCount }],
      ),
    }));
    const { clear, setUp, fillBands } = this.#kernels;
    if (!sweeps[0].layer) frame.dispatch(name, clear, [pitch / 4, height * sweeps.length], all[0]);
    for (const bindings of triangleCount ? all : []) {
      frame.dispatch(name, setUp, [Math.min(triangleCount, rowOfThreads), triangleCount / rowOfThreads], bindings);
      frame.dispatch(name, fillBands, [Math.min(pitch * 256, mostFillers), 2], bindings);
    }
    return all[0];
  }
}
