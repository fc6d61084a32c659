import type { Explosion } from '../../components/explosion/explosion.ts';
import { vec3 } from '../../engine/math/index.ts';
import { randomFrom } from '../../engine/random.ts';
import type { Shot } from '../common/shot.ts';
import { sphereOnScreen } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import type { Moment } from '../effects/moment.ts';
import { type Cloud, cloudOf, groundLevel, sprayColor, textureOf } from './cloud.ts';
import formShader from './form.wesl';
import lightShader from './light.wesl';
import marchShader from './march.wesl';

/** Voxels along a side of a brick; volume.wesl has the same. */
const formSide = 48;
const lightSide = 32;
/** At 1.7 MB each. Past this, those that look smallest are left out. */
const mostVolumes = 256;
/** Rays skip empty space, and a cloud fills about this share of the width of its box. */
const filledShare = 0.62;

type Volume = Cloud & {
  readonly center: vec3.Vec3;
  readonly reach: number;
  readonly area: readonly number[] | undefined;
};

/** One frame's clouds, with their bricks filled. */
export interface Volumes {
  readonly inView: boolean;
  readonly bindings: Bindings;
}

/** `undefined` if neither it nor its shadow can be seen. */
function volumeOf(shot: Shot, moment: Moment<Explosion>, sunDirection: vec3.Vec3 | undefined): Volume | undefined {
  const { view, settings } = shot;
  const { id, fields } = moment;
  const cloud = cloudOf(shot, moment);
  if (cloud.life >= 1) return undefined;
  const { origin, size, low, high } = cloud;
  const center = vec3.addScaled(origin, vec3.lerp(low, high, 0.5), size);
  const reach = (vec3.distance(low, high) * size) / 2;
  const area = sphereOnScreen(view, center, reach);
  if (!area) {
    if (!sunDirection || !settings.smokeShadows) return undefined;
    const half =
      Math.min((center[1] + reach - groundLevel(shot, moment)) / Math.max(sunDirection[1], 0.01), 40 * reach) / 2;
    if (!sphereOnScreen(view, vec3.addScaled(center, sunDirection, -half), reach + half)) return undefined;
  }
  const random = randomFrom(fields.seed);
  const isSpray = fields.burst === 'water';
  const look = {
    ...textureOf(cloud),
    perLength: vec3.subtract(high, low).map((side) => 1 / side),
    id,
    seed: fields.seed,
    grain: [random() * 8, random() * 8, random() * 8],
    step: (filledShare * Math.max(...vec3.subtract(high, low))) / settings.marchSteps,
    burns: !isSpray,
    smokeColor: fields.smokeColor,
    dustColor: isSpray ? sprayColor : fields.dustColor,
  };
  return { ...cloud, ...look, center, reach, area };
}

/** Fire and smoke that is marched. */
export class Smoke {
  readonly #kernels: Record<'layOut' | 'form' | 'measure' | 'gather' | 'combine' | 'march', Kernel>;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#kernels = {
      layOut: pipelines.kernel(formShader, 'layOut'),
      form: pipelines.kernel(formShader),
      measure: pipelines.kernel(lightShader, 'measure'),
      gather: pipelines.kernel(lightShader, 'gather'),
      combine: pipelines.kernel(lightShader, 'combine'),
      march: pipelines.kernel(marchShader),
    };
  }

  /** `lighting` holds daylight, the shadow map and the noise. */
  prepare(
    shot: Shot,
    explosions: readonly Moment<Explosion>[],
    sunDirection: vec3.Vec3 | undefined,
    lighting: Bindings,
  ): Volumes {
    const { frame } = this;
    const all = explosions.flatMap((moment) => volumeOf(shot, moment, sunDirection) ?? []);
    const nearness = ({ center, reach }: Volume): number => vec3.dot(center, shot.view.forward) - reach;
    const smallness = ({ center, reach }: Volume): number => vec3.length(center) / reach;
    const kept = all
      .sort((a, b) => smallness(a) - smallness(b))
      .slice(0, mostVolumes)
      .sort((a, b) => nearness(a) - nearness(b));
    const count = kept.length;
    Object.assign(frame.counts, { volumes: count, volumesLeftOut: all.length - count });

    // The atlases grow in steps, so that they are seldom made anew.
    const room = count <= 16 ? 2 ** Math.ceil(Math.log2(Math.max(count, 1))) : Math.ceil(count / 16) * 16;
    const bricks = [Math.min(room, 4), Math.min(Math.ceil(room / 4), 4), Math.ceil(room / 16)];
    const atlas = (label: string, side: number): GPUTextureView =>
      frame.scratch.target(label, {
        format: 'rgba16float',
        size: bricks.map((across) => across * side),
        dimension: '3d',
      }).view;
    const { structs } = marchShader;
    const bindings = {
      volumes: frame.uploads.structs(
        structs.Volume,
        kept.map((volume, index) => ({ ...volume, brick: [index % 4, (index >> 2) % 4, index >> 4] })),
      ),
      volumeList: frame.uploads.struct(structs.Volumes, {
        brickShare: bricks.map((across) => 1 / across),
        count,
        shading: shot.settings.smokeShadows ? count : 0,
      }),
      formAtlas: atlas('smoke form', formSide),
      mediumAtlas: atlas('smoke medium', lightSide),
      ownLightAtlas: atlas('smoke own light', lightSide),
      lightAtlas: atlas('smoke light', lightSide),
    };
    if (count > 0) {
      const { layOut, form, measure, gather, combine } = this.#kernels;
      const { formAtlas, mediumAtlas, ownLightAtlas, lightAtlas } = bindings;
      const voxels = [lightSide, lightSide, lightSide * count];
      const lobes = {
        buffer: frame.scratch.buffer('lobes', count * layOut.workgroup[0] * formShader.structs.Lobe.size),
      };
      frame.dispatch('smoke form', layOut, [1, count], bindings, { lobesOut: lobes });
      frame.dispatch('smoke form', form, [formSide, formSide, formSide * count], lighting, bindings, {
        lobes,
        formOut: formAtlas,
      });
      frame.dispatch('smoke light', measure, voxels, lighting, bindings, { brickOut: mediumAtlas });
      frame.dispatch('smoke light', gather, voxels, lighting, bindings, {
        brickOut: ownLightAtlas,
      });
      frame.dispatch('smoke light', combine, voxels, lighting, bindings, { brickOut: lightAtlas });
    }
    return { inView: kept.some(({ area }) => area), bindings };
  }

  /** Marches as far as `sceneDepth` in `bindings`, and gives the bindings of profile.wesl. */
  march({ view, settings }: Shot, { inView }: Volumes, bindings: Bindings): Bindings {
    const { frame } = this;
    const downsample = settings.volumeDownsample;
    const size = view.size.map((pixels) => (inView ? Math.ceil(pixels / downsample) : 1));
    const target = (label: string, format: GPUTextureFormat = 'rgba32uint'): GPUTextureView =>
      frame.scratch.target(label, { format, size }).view;
    const [totalOut, extentOut, knotsOut, glowsOut] = [
      target('smoke total', 'rgba16float'),
      target('smoke extent'),
      target('smoke knots'),
      target('smoke glows'),
    ];
    const marching = frame.uploads.struct(marchShader.structs.Marching, { downsample, marched: inView });
    if (inView)
      frame.dispatch('smoke march', this.#kernels.march, size, bindings, {
        marching,
        totalOut,
        extentOut,
        knotsOut,
        glowsOut,
      });
    return { marching, smokeTotal: totalOut, smokeExtent: extentOut, smokeKnots: knotsOut, smokeGlows: glowsOut };
  }
}
