import { vec3 } from '../../engine/math/index.ts';
import { bedsOf } from '../../queries/water/bed.ts';
import { type DryVolume, dryVolumesOf } from '../../queries/water/dry.ts';
import { type Shore, shoresOf } from '../../queries/water/surf/shores.ts';
import { FrameCache } from '../core/device/cache.ts';
import { createFilledBuffer } from '../core/device/resources.ts';
import { sphereInFrustum } from '../core/frustum.ts';
import { defineChannel } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import { relative, type View } from '../core/view.ts';
import { provideGrounds } from '../ground/terrains.ts';
import bodyModule, { cascadeCount } from './body.wesl';
import dryModule from './dry.wesl';
import type { VisibleWater } from './feature.ts';
import { waterRecord } from './records.ts';
import { WaterRows } from './rows.ts';
import { windOf } from './seas.ts';
import { waterSettings } from './settings.ts';
import surfModule from './surf.wesl';

/** Where each flowing body's cells are in the maps of current.wesl, by its entity. */
export const gridCorners = defineChannel('flow grid corners', (): ReadonlyMap<number, vec3.Vec2> => new Map());

/** The rows of `dryHulls` in dry.wesl. */
function hullRows(view: View, volumes: readonly DryVolume[]): Float32Array {
  const floats = new Float32Array(4 * volumes.reduce((sum, { planes }) => sum + 2 + planes.length, 0));
  let row = 2 * volumes.length;
  for (const [index, { center, radius, planes }] of volumes.entries()) {
    floats.set([...relative(view, center), radius, row, row + planes.length], 8 * index);
    for (const { normal, offset } of planes) {
      for (let axis = 0; axis < 3; axis++) floats[4 * row + axis] = normal[axis];
      floats[4 * row++ + 3] = offset - vec3.dot(normal, view.position);
    }
  }
  return floats;
}

class ShoreBuffers extends FrameCache<GPUBuffer> {
  constructor() {
    super((buffer) => buffer.destroy());
  }

  dispose(): void {
    this.clear();
  }
}

function provideShores(frame: Frame, shores: readonly Shore[]): void {
  if (shores.length === 0) return;
  const create = (): GPUBuffer =>
    createFilledBuffer(frame.device, 'shores', Float32Array.from(shores.flatMap(({ values }) => [...values])));
  frame.provide(surfModule, { shoreValues: frame.state(ShoreBuffers).get(`${shores.map(({ key }) => key)}`, create) });
}

/** Provides the bodies of water in view, their beds, and the hulls that keep them out. */
export function provideWater(frame: Frame, { bodies, tilings }: VisibleWater): void {
  const { reader, view } = frame;
  const settings = frame.settings(waterSettings);
  const beds = frame.get(bedList);
  const hulls = dryVolumesOf(reader);
  const dry = hulls.filter(({ center, radius }) => sphereInFrustum(view.frustum, relative(view, center), radius));
  const corners = frame.get(gridCorners);
  const rows = new WaterRows(view);
  const waters = bodies.map((body, index) =>
    waterRecord(frame, body, tilings[index], {
      gridCorner: corners.get(body.id) ?? [0, 0],
      shoreRows: rows.addShores(shoresOf(reader, body)),
      wakeRows: rows.addWakes(body.wakes),
      firstCascade: cascadeCount * bodies.slice(0, index).filter(windOf).length,
    }),
  );
  provideShores(frame, rows.shores);
  frame.provide(bodyModule, {
    waters,
    waterRows: Float32Array.from(rows.numbers),
    waterList: {
      count: bodies.length,
      bedCount: beds.length,
      dryCount: dry.length,
      reflectionSteps: settings.waterScreenSpaceReflections ? settings.waterReflectionSteps : 0,
      refractionSteps: Math.ceil(settings.waterReflectionSteps / 2),
      reflectionDistance: settings.waterReflectionMaxDistance,
      underwaterView: settings.waterUnderwaterView,
    },
  });
  frame.provide(dryModule, { dryHulls: hullRows(view, dry) });
}

const bedList = defineChannel('beds', ({ reader }) => bedsOf(reader));

/** Other features provide other grounds, so a pass that reads the water's calls this first. */
export function provideBeds(frame: Frame): void {
  provideGrounds(frame, frame.get(bedList));
}
