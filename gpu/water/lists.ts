import { probeGrid } from '../../components/probe-grid.ts';
import { vec3 } from '../../engine/math/index.ts';
import { bedsOf } from '../../queries/water/bed.ts';
import { type DryVolume, dryVolumesOf } from '../../queries/water/dry.ts';
import type { Shot } from '../common/shot.ts';
import { relative, sphereInView, type View } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Pipelines } from '../device/pipelines.ts';
import { uploadGrounds } from '../ground/terrains.ts';
import type { DrawnBody } from './bounds.ts';
import { sprayingOf } from './droplets.ts';
import shader from './find.wesl';
import { Grids } from './grids.ts';
import { waterRecord } from './records.ts';
import type { Tiling } from './tiles.ts';

export function hasProbes({ reader, settings }: Shot): boolean {
  return settings.indirectLight !== 'off' && reader.query(probeGrid).length > 0;
}

/** Uploads the bodies of water in view, with their grids, their beds and the hulls that keep them out. */
export class WaterLists {
  readonly #grids: Grids;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#grids = new Grids(pipelines, frame);
  }

  /** The bindings of body.wesl, current.wesl, dry.wesl and terrains.wesl. */
  upload(shot: Shot, bodies: readonly DrawnBody[], tilings: readonly Tiling[]): Bindings {
    const { frame } = this;
    const { reader, settings, view } = shot;
    const grids = bodies.flatMap(({ id, flow, ceiling }) => (flow ? [{ id, state: flow, ceiling }] : []));
    const { corners, bindings: maps } = this.#grids.survey(shot, grids);
    const [beds, hulls] = bodies.length > 0 ? [bedsOf(reader), dryVolumesOf(reader)] : [[], []];
    const isSeen = sphereInView(view);
    const dry = hulls.filter(({ center, radius }) => isSeen(relative(view, center), radius));
    const records = bodies.map((body, index) =>
      waterRecord(shot, body, tilings[index], corners[grids.findIndex(({ id }) => id === body.id)]),
    );
    const list = {
      count: bodies.length,
      bedCount: beds.length,
      dryCount: dry.length,
      reflectionSteps: settings.waterScreenSpaceReflections ? settings.waterReflectionSteps : 0,
      reflectionDistance: settings.waterReflectionMaxDistance,
      underwaterView: settings.waterUnderwaterView,
      hasOffscreen: hasProbes(shot),
      hasMist: sprayingOf(shot, bodies).length > 0,
    };
    return {
      waters: frame.uploads.structs(shader.structs.Water, bodies, records),
      waterList: frame.uploads.struct(shader.structs.Waters, list),
      dryHulls: this.#uploadHulls(view, dry),
      ...maps,
      ...uploadGrounds(frame, shot, beds),
    };
  }

  dispose(): void {
    this.#grids.dispose();
  }

  #uploadHulls(view: View, volumes: readonly DryVolume[]): GPUBufferBinding {
    const rows = volumes.reduce((sum, { planes }) => sum + 2 + planes.length, 1);
    const { binding, floats } = this.frame.uploads.words(4 * rows);
    let row = 2 * volumes.length;
    for (const [index, { center, radius, planes }] of volumes.entries()) {
      floats.set([...relative(view, center), radius, row, row + planes.length], 8 * index);
      for (const { normal, offset } of planes) {
        for (let axis = 0; axis < 3; axis++) floats[4 * row + axis] = normal[axis];
        floats[4 * row++ + 3] = offset - vec3.dot(normal, view.position);
      }
    }
    return binding;
  }
}
