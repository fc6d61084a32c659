import type { Explosion } from '../../components/explosion/explosion.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import type { Moment } from '../effects/moment.ts';
import { blockSide, layBricks } from './bricks.ts';
import formShader from './form.wesl';
import lightShader from './light.wesl';
import lobesShader from './lobes.wesl';
import marchShader from './march.wesl';
import { binShade, type Plume } from './shadow.ts';
import { defaultSteps, type Volume, volumeOf } from './volume.ts';

/** A cloud's number takes eight bits in the march. Past this, those that look smallest are left out. */
const mostVolumes = 256;
/** The optical depth of a stride through the thick of a cloud, with the default steps. */
const stepDepth = 0.75;

/** One frame's clouds, with their bricks filled. */
export interface Volumes {
  readonly inView: boolean;
  /** The least depth that any may be at. */
  readonly nearest: number;
  readonly bindings: Bindings;
}

const smallness = ({ center, halfSides }: Volume): number => vec3.length(center) / vec3.length(halfSides);

/** Fire and smoke that is marched. */
export class Smoke {
  readonly #kernels: Record<'layOut' | 'form' | 'gather' | 'combine' | 'march', Kernel>;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#kernels = {
      layOut: pipelines.kernel(lobesShader),
      form: pipelines.kernel(formShader),
      gather: pipelines.kernel(lightShader, 'gather'),
      combine: pipelines.kernel(lightShader, 'combine'),
      march: pipelines.kernel(marchShader),
    };
  }

  /** `lighting` holds daylight, the shadow map and the noise. */
  prepare(
    shot: Shot,
    explosions: readonly Moment<Explosion>[],
    plumes: readonly Plume[],
    sunDirection: vec3.Vec3 | undefined,
    lighting: Bindings,
  ): Volumes {
    const { frame } = this;
    const all = explosions.flatMap((moment) => volumeOf(shot, moment, sunDirection) ?? []);
    const kept = all.length > mostVolumes ? all.sort((a, b) => smallness(a) - smallness(b)).slice(0, mostVolumes) : all;
    kept.sort((a, b) => a.nearest - b.nearest);
    const count = kept.length;
    const { bricks, size, blocks } = layBricks(kept);
    Object.assign(frame.counts, {
      volumes: count,
      volumesLeftOut: all.length - count,
      voxels: blocks * blockSide ** 3,
    });

    const atlas = (label: string): GPUTextureView =>
      frame.scratch.target(label, { format: 'rgba16float', size, dimension: '3d' }).view;
    const { structs } = lightShader;
    const bindings = {
      volumes: frame.uploads.structs(structs.Volume, kept, bricks),
      volumeList: frame.uploads.struct(structs.Volumes, { count }),
      smokeShade: frame.uploads.struct(structs.Shade, {
        ...binShade(sunDirection, kept, plumes),
        reachesScene: shot.settings.smokeShadows && count + plumes.length > 0,
      }),
      formAtlas: atlas('smoke form'),
      flowAtlas: atlas('smoke flow'),
      mediumAtlas: atlas('smoke medium'),
      ownLightAtlas: atlas('smoke own light'),
      lightAtlas: atlas('smoke light'),
    };
    if (count > 0) {
      const { layOut, form, gather, combine } = this.#kernels;
      const lobes = {
        buffer: frame.scratch.buffer('lobes', count * layOut.workgroup[0] * lobesShader.structs.Lobe.size),
      };
      const voxels = [blocks * blockSide];
      frame.dispatch('smoke grids', layOut, [1, count], bindings, { lobesOut: lobes });
      frame.dispatch('smoke grids', form, voxels, lighting, bindings, {
        lobes,
        formOut: bindings.formAtlas,
        flowOut: bindings.flowAtlas,
        mediumOut: bindings.mediumAtlas,
      });
      frame.dispatch('smoke grids', gather, voxels, lighting, bindings, { brickOut: bindings.ownLightAtlas });
      frame.dispatch('smoke grids', combine, voxels, lighting, bindings, { brickOut: bindings.lightAtlas });
    }
    const nearest = kept.find(({ area }) => area)?.nearest;
    return { inView: nearest !== undefined, nearest: Math.max(nearest ?? 0, shot.view.near), bindings };
  }

  /** Marches as far as `sceneDepth` in `bindings`, and gives the bindings of profile.wesl. */
  march({ view, settings }: Shot, { inView, nearest }: Volumes, bindings: Bindings): Bindings {
    const { frame } = this;
    const downsample = settings.volumeDownsample;
    const size = view.size.map((pixels) => (inView ? Math.ceil(pixels / downsample) : 1));
    const target = (label: string, format: GPUTextureFormat = 'rgba32uint'): GPUTextureView =>
      frame.scratch.target(label, { format, size }).view;
    const profile = {
      marching: frame.uploads.struct(marchShader.structs.Marching, {
        downsample,
        marched: inView,
        nearest,
        stepDepth: (stepDepth * defaultSteps) / settings.marchSteps,
      }),
      smokeTotal: target('smoke total', 'rgba16float'),
      smokeExtent: target('smoke extent'),
      smokeNearKnots: target('smoke near knots'),
      smokeFarKnots: target('smoke far knots'),
    };
    if (inView)
      frame.dispatch('smoke march', this.#kernels.march, size, bindings, {
        marching: profile.marching,
        totalOut: profile.smokeTotal,
        extentOut: profile.smokeExtent,
        nearKnotsOut: profile.smokeNearKnots,
        farKnotsOut: profile.smokeFarKnots,
      });
    return profile;
  }
}
