import { boundsAround, boundsOverlap } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import { ArrayStore } from '../core/device/array-store.ts';
import type { Frame } from '../core/graph/frame.ts';
import confinedModule, { type Stage } from './confined.wesl';
import holeModule, { type Hole } from './holes.wesl';
import type { CloudVolume, Places } from './volume.ts';

class SpaceStore extends ArrayStore {
  constructor(device: GPUDevice) {
    super(device, 'nodes of spaces');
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
  const spaceNodes = store.hold(
    new Set(clouds.flatMap(({ confinement }) => confinement?.stages.map(({ space }) => space.nodes) ?? [])),
  );
  const [stages, holes]: [Stage[], Hole[]] = [[], []];
  const places = clouds.map((cloud) => {
    const own = cloud.confinement?.stages ?? [];
    const [firstStage, firstHole] = [own.length ? stages.length : 0, holes.length];
    for (const { space, swell } of own.length === 1 ? [...own, ...own] : own) {
      const firstNode = store.firstEntryOf(space.nodes);
      stages.push({ corner: cloud.localOf(space.corner), swell: swell * cloud.scale, counts: space.counts, firstNode });
    }
    holes.push(...holesOf(cloud));
    return { firstStage, firstHole, holeCount: holes.length - firstHole };
  });
  frame.provide(confinedModule, { stages: spaceNodes && stages, spaceNodes });
  frame.provide(holeModule, { holes: holes.length > 0 ? holes : null });
  return places;
}
