import { boundsAround, boundsOverlap } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Space } from '../../queries/clouds/space.ts';
import { GrowingBuffer } from '../core/device/growing-buffer.ts';
import type { Frame } from '../core/graph/frame.ts';
import confinedModule, { type Stage } from './confined.wesl';
import holeModule, { type Hole } from './holes.wesl';
import type { CloudVolume, Places } from './volume.ts';

const nodeBytes = 16;

/** Keeps the nodes of spaces on the GPU. All are stored anew once most of them have gone out of use. */
class SpaceStore {
  readonly nodes: GrowingBuffer;
  readonly #firstNodes = new Map<Space, number>();

  constructor(device: GPUDevice) {
    this.nodes = new GrowingBuffer(device, 'nodes of spaces');
  }

  firstNodesOf(spaces: ReadonlySet<Space>): ReadonlyMap<Space, number> {
    if (this.nodes.length > 3 * [...spaces].reduce((sum, { nodes }) => sum + nodes.byteLength, 0)) {
      this.#firstNodes.clear();
      this.nodes.truncate(0);
    }
    for (const space of spaces)
      if (!this.#firstNodes.has(space)) this.#firstNodes.set(space, this.nodes.addNumbers(space.nodes) / nodeBytes);
    return this.#firstNodes;
  }

  dispose(): void {
    this.nodes.dispose();
  }
}

function holesOf({ clearings, localOf, scale, low, high }: CloudVolume): Hole[] {
  return clearings.flatMap(({ from, to, radius }) => {
    const [start, end, own] = [localOf(from), localOf(to), radius * scale];
    const box = boundsAround([start, end]).map((edge, at) => edge + (at < 3 ? -2 : 2) * own);
    const axis = vec3.subtract(end, start);
    const hole = { start, axis, radius: own, perSquare: 1 / (vec3.dot(axis, axis) + 1e-9) };
    return boundsOverlap(box, 0, [...low, ...high]) ? hole : [];
  });
}

/** Provides the spaces that clouds fill and the holes in them, and gives each cloud's places among those. */
export function provideSpaces(frame: Frame, clouds: readonly CloudVolume[]): Places[] {
  const store = frame.state(SpaceStore);
  const spaces = clouds.flatMap(({ confinement }) => confinement?.stages.map(({ space }) => space) ?? []);
  const firstNodes = store.firstNodesOf(new Set(spaces));
  const [stages, holes]: [Stage[], Hole[]] = [[], []];
  const places = clouds.map((cloud) => {
    const own = cloud.confinement?.stages ?? [];
    const [firstStage, firstHole] = [own.length ? stages.length : 0, holes.length];
    for (const { space, swell } of own.length === 1 ? [...own, ...own] : own) {
      const firstNode = firstNodes.get(space) as number;
      stages.push({ corner: cloud.localOf(space.corner), swell: swell * cloud.scale, counts: space.counts, firstNode });
    }
    holes.push(...holesOf(cloud));
    return { firstStage, firstHole, holeCount: holes.length - firstHole };
  });
  const isConfined = stages.length > 0;
  frame.provide(confinedModule, {
    stages: isConfined ? stages : null,
    spaceNodes: isConfined ? store.nodes.flush() : null,
  });
  frame.provide(holeModule, { holes: holes.length > 0 ? holes : null });
  return places;
}
