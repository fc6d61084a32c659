import type { FlowState, Tiles } from '../../components/flow/state.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { tileSide } from '../../engine/tiled-grid.ts';
import type { Shot } from '../common/shot.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import { Cache, createTarget, type Target } from '../device/scratch.ts';
import shader from './survey.wesl';

/** In the order of survey.wesl. */
const planes = ['bed', 'depth', 'depthBefore', 'displaced', 'velocityX', 'velocityZ', 'foam', 'wetUntil'] as const;
const tileCells = tileSide * tileSide;
/** WebGPU's default limit. */
const widestMap = 8192;

/** A grid on the GPU, and the tiles that it was last given. */
interface Held extends Target {
  readonly tiles: Tiles[];
}

export interface Flowing {
  readonly id: number;
  readonly state: FlowState;
  readonly ceiling: number;
}

/** Where each grid lies in the maps, side by side on shelves. */
function shelve(grids: readonly Flowing[]): { corners: vec3.Vec2[]; size: vec3.Vec2 } {
  const size: vec3.Vec2 = [1, 1];
  let next: vec3.Vec2 = [0, 0];
  const corners = grids.map(({ state: { columns, rows } }) => {
    const corner: vec3.Vec2 = next[0] + columns > widestMap ? [0, size[1]] : next;
    next = [corner[0] + columns, corner[1]];
    size[0] = Math.max(size[0], next[0]);
    size[1] = Math.max(size[1], corner[1] + rows);
    return corner;
  });
  return { corners, size };
}

/** Uploads what has changed of flowing bodies' grids, and makes the maps that they are drawn from. */
export class Grids {
  readonly #survey: Kernel;
  readonly #held = new Cache<Held>(({ texture }) => texture.destroy());

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#survey = pipelines.kernel(shader);
  }

  /** The bindings of current.wesl, and the corner of each grid in them. */
  survey({ snapshot }: Shot, grids: readonly Flowing[]): { corners: vec3.Vec2[]; bindings: Bindings } {
    const { frame } = this;
    this.#held.age();
    const { corners, size } = shelve(grids);
    const levelMap = frame.scratch.target('flow levels', { format: 'rgba32float', size }).view;
    const currentMap = frame.scratch.target('flow currents', { format: 'rgba16float', size }).view;
    for (const [index, grid] of grids.entries()) {
      const { columns, rows } = grid.state;
      const values = {
        ...grid.state,
        ceiling: grid.ceiling,
        corner: corners[index],
        size: [columns, rows],
        alpha: snapshot.alpha,
        time: snapshot.time,
      };
      const own = { survey: frame.uploads.struct(shader.structs.Survey, values), gridPlanes: this.#upload(grid) };
      frame.dispatch('water grid', this.#survey, [columns, rows], own, { levelOut: levelMap, currentOut: currentMap });
    }
    return { corners, bindings: { levelMap, currentMap } };
  }

  dispose(): void {
    this.#held.clear();
  }

  /** Each plane is written once, from its first changed tile to its last. */
  #upload({ id, state }: Flowing): GPUTextureView {
    const { device } = this.frame;
    const count = state.tiles.depth.length;
    const held = this.#held.get(`${id} ${count}`, () => ({
      ...createTarget(device, 'flow grid', {
        format: 'r32float',
        size: [tileCells, count, planes.length],
        dimension: '2d-array',
      }),
      tiles: planes.map(() => []),
    }));
    for (const [layer, plane] of planes.entries()) {
      const tiles = state.tiles[plane];
      const isNew = (tile: Tiles[number], index: number): boolean => tile !== held.tiles[layer][index];
      const [first, end] = [tiles.findIndex(isNew), tiles.findLastIndex(isNew) + 1];
      held.tiles[layer] = tiles;
      if (first < 0) continue;
      const values = new Float32Array((end - first) * tileCells);
      for (let index = first; index < end; index++) values.set(tiles[index] ?? [], (index - first) * tileCells);
      const layout = { bytesPerRow: tileCells * values.BYTES_PER_ELEMENT };
      device.queue.writeTexture({ texture: held.texture, origin: [0, first, layer] }, values, layout, [
        tileCells,
        end - first,
      ]);
    }
    return held.view;
  }
}
