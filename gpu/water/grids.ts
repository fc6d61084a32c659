import type { vec3 } from '../../engine/math/index.ts';
import type { FlowState } from '../../queries/flow/state.ts';
import type { Shot } from '../common/shot.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import { Cache } from '../device/scratch.ts';
import { CopiedGrid, residentGrid } from './drawn-grid.ts';
import shader from './survey.wesl';

/** WebGPU's default limit. */
const widestMap = 8192;

interface Flowing {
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

/** Makes the maps that flowing bodies are drawn from. */
export class Grids {
  readonly #survey: Kernel;
  readonly #held = new Cache<CopiedGrid>((copy) => copy.dispose());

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
      const { id, state } = grid;
      const { columns, rows, cellSize } = state;
      const { buffers, strides, starts } =
        residentGrid(frame.device, state) ??
        this.#held.get(`${id} ${columns} ${rows}`, () => new CopiedGrid(frame.device, state)).update(state);
      const values = {
        cellSize,
        strides,
        starts,
        ceiling: grid.ceiling,
        corner: corners[index],
        size: [columns, rows],
        alpha: snapshot.alpha,
        time: snapshot.time,
      };
      const own = {
        survey: frame.uploads.struct(shader.structs.Survey, values),
        givenCells: { buffer: buffers[0] },
        movingCells: { buffer: buffers[1] },
      };
      frame.dispatch('water grid', this.#survey, [columns, rows], own, { levelOut: levelMap, currentOut: currentMap });
    }
    return { corners, bindings: { levelMap, currentMap } };
  }

  dispose(): void {
    this.#held.clear();
  }
}
