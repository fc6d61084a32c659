import { wetDepth } from '../../components/flow/planes.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { tileSide } from '../../engine/tiled-grid.ts';
import type { FlowState } from '../../queries/flow/state.ts';
import { FrameCache } from '../core/device/cache.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import { definePass } from '../core/graph/pass.ts';
import currentModule from './current.wesl';
import { CopiedGrid, drawnPlanes, residentGrid } from './drawn-grid.ts';
import dropletShader, { threadsPerSite } from './droplets.wesl';
import { visibleWater } from './feature.ts';
import flowMapShader, { constants as flowMapConstants } from './flow-maps.wesl';
import { gridCorners } from './lists.ts';
import { addSpray, showsDroplets } from './spray.ts';

export { drawFalls } from './falls.ts';

const fillMaps = computePipeline(flowMapShader, 'main', { tileSide, wetDepth });
const chooseSites = computePipeline(dropletShader, 'choose');
const scatterDroplets = computePipeline(dropletShader, 'scatter');

/** The cells along a side of each site that can throw spray. */
const siteSide = 2;
/** Spray is shared among one invocation for this many pixels of the picture, but for no more than `mostSitesAtOnce`. */
const pixelsPerInvocation = 4;
const mostSitesAtOnce = 4096;

class CopiedGrids extends FrameCache<CopiedGrid> {
  constructor() {
    super((copy) => copy.dispose());
  }

  dispose(): void {
    this.clear();
  }
}

/** Lays grids side by side on shelves, in maps that are at most `widest` texels across. */
function shelve(grids: readonly FlowState[], widest: number): { corners: vec3.Vec2[]; size: vec3.Vec2 } {
  const size: vec3.Vec2 = [1, 1];
  let next: vec3.Vec2 = [0, 0];
  const corners = grids.map(({ columns, rows }) => {
    const corner: vec3.Vec2 = next[0] + columns > widest ? [0, size[1]] : next;
    next = [corner[0] + columns, corner[1]];
    size[0] = Math.max(size[0], next[0]);
    size[1] = Math.max(size[1], corner[1] + rows);
    return corner;
  });
  return { corners, size };
}

/** Provides the maps that flowing bodies are drawn from. */
export const mapFlows = definePass({
  name: 'water grid',
  pipelines: [fillMaps],
  run(frame) {
    const { device, snapshot } = frame;
    const flowing = frame
      .get(visibleWater)
      ?.bodies.flatMap(({ id, flow, ceiling, timeScale }) => (flow ? { id, flow, ceiling, timeScale } : []));
    if (!flowing?.length) return;
    const { corners, size } = shelve(
      flowing.map(({ flow }) => flow),
      device.limits.maxTextureDimension2D,
    );
    const levelMap = frame.texture('flow levels', 'rgba32float', size);
    const currentMap = frame.texture('flow currents', 'rgba16float', size);
    for (const [index, { id, flow, ceiling, timeScale }] of flowing.entries()) {
      const { columns, rows, cellSize } = flow;
      const copied = (): CopiedGrid =>
        frame.state(CopiedGrids).get(`${id} ${columns} ${rows}`, () => new CopiedGrid(device, flow));
      const cells = residentGrid(device, flow) ?? copied().update(flow);
      const starts: number[] = [];
      for (const [at, plane] of drawnPlanes.flat().entries())
        starts[flowMapConstants[`${plane}Plane`]] = cells.starts[at];
      const { time } = snapshot;
      // Stopped water has no tick before this one.
      const alpha = timeScale > 0 ? snapshot.alpha : 1;
      frame.dispatch(fillMaps, [columns, rows], {
        grid: {
          corner: corners[index],
          size: [columns, rows],
          cellSize,
          strides: cells.strides,
          starts,
          alpha,
          time,
          ceiling,
        },
        givenCells: cells.buffers[0],
        movingCells: cells.buffers[1],
        levelOut: levelMap,
        currentOut: currentMap,
      });
    }
    frame.provide(currentModule, { levelMap, currentMap });
    frame.set(gridCorners, new Map(flowing.map(({ id }, index) => [id, corners[index]])));
  },
});

/** Throws spray where flowing water breaks. */
export const throwSpray = definePass({
  name: 'water spray',
  pipelines: [chooseSites, scatterDroplets],
  run(frame) {
    const foaming = frame
      .get(visibleWater)
      ?.bodies.flatMap(({ flow }, body) => (flow?.tiles.foam.some(Boolean) ? { flow, body } : []));
    if (!showsDroplets(frame) || !foaming?.length) return;
    const pixels = frame.view.size[0] * frame.view.size[1];
    const threads =
      Math.min(Math.ceil(pixels / pixelsPerInvocation / threadsPerSite), mostSitesAtOnce) * threadsPerSite;
    addSpray(frame, () => {
      for (const { flow, body } of foaming) {
        const sites = [flow.columns, flow.rows].map((cells) => Math.ceil(cells / siteSide));
        const spraySites = frame.zeroedBuffer('spray sites', 4 + 4 * sites[0] * sites[1], 4);
        const spraying = { body, threads, sites };
        frame.dispatch(chooseSites, sites, { spraying, spraySites });
        frame.dispatch(scatterDroplets, [threads], { spraying, spraySites });
      }
    });
  },
});
