import { vec3 } from '../../engine/math/index.ts';
import { screensOf } from '../../queries/clouds/screens.ts';
import { lobeCount } from '../../queries/effects/kernel/lobes.wesl';
import { computePipeline } from '../core/device/pipelines.ts';
import type { StructLayout } from '../core/device/shader.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { effectSettings } from '../effects/settings.ts';
import { skyDescription, sunDirectionOf } from '../sky/description.ts';
import { layBricks } from './bricks.ts';
import formShader from './form.wesl';
import lightShader from './light.wesl';
import { cloudList, smokeInView } from './lists.ts';
import lobeShader from './lobes.wesl';
import marchShader, { mostVolumes } from './march.wesl';
import profileModule from './profile.wesl';
import { smokeSettings } from './settings.ts';
import { binShade } from './shadow.ts';
import shadowModule from './shadow.wesl';
import { provideSpaces } from './spaces.ts';
import { type CloudVolume, defaultSteps, volumeOf } from './volume.ts';
import volumeModule, { blockSide } from './volume.wesl';

const layOutLobes = computePipeline(lobeShader);
const formClouds = computePipeline(formShader);
const gatherLight = computePipeline(lightShader, 'gather');
const combineLight = computePipeline(lightShader, 'combine');
const march = computePipeline(marchShader);

/** The optical depth of a stride through the thick of a cloud, with the default steps. */
const stepDepth = 0.75;

const lobeBytes = (formShader.resources.lobes.struct as StructLayout<unknown>).size;

const smallness = ({ center, halfSides }: CloudVolume): number => vec3.length(center) / vec3.length(halfSides);

/** `clouds` are in order of depth, and there is at least one. */
function fillBricks(frame: Frame, clouds: readonly CloudVolume[]): void {
  const { bricks, size, blocks } = layBricks(clouds);
  frame.counts.voxels = blocks * blockSide ** 3;
  const atlas = (name: string) => frame.texture(`smoke ${name}`, 'rgba16float', size, '3d');
  const [formAtlas, flowAtlas, mediumAtlas] = [atlas('form'), atlas('flow'), atlas('medium')];
  const [ownLightAtlas, lightAtlas] = [atlas('own light'), atlas('light')];
  const isConfined = clouds.some(({ confinement }) => confinement);
  const wallAtlas = frame.texture('smoke walls', 'rgba16float', isConfined ? size : [1, 1, 1], '3d');
  const places = provideSpaces(frame, clouds);
  const volumes = clouds.map((cloud, index) => Object.assign(cloud, bricks[index], places[index]));
  frame.provide(volumeModule, {
    volumes,
    volumeList: { count: clouds.length },
    formAtlas,
    mediumAtlas,
    ownLightAtlas,
    wallAtlas,
  });

  const lobes = frame.buffer('lobes', clouds.length * lobeCount * lobeBytes);
  const invocations = [blocks * blockSide];
  frame.dispatch(layOutLobes, [lobeCount, clouds.length], { lobesOut: lobes });
  frame.dispatch(formClouds, invocations, {
    lobes,
    formOut: formAtlas,
    flowOut: flowAtlas,
    mediumOut: mediumAtlas,
    wallOut: wallAtlas,
  });
  frame.dispatch(gatherLight, invocations, { brickOut: ownLightAtlas });
  frame.dispatch(combineLight, invocations, { brickOut: lightAtlas });
  const nearest = clouds.find(({ isInView }) => isInView)?.nearest;
  if (nearest !== undefined)
    frame.set(smokeInView, {
      nearest: Math.max(nearest, frame.view.near),
      hasWalls: isConfined,
      flowAtlas,
      lightAtlas,
    });
}

export const listScreens = definePass({
  name: 'smoke grids',
  run(frame) {
    if (!frame.shown.smoke || !frame.settings(effectSettings).enabled) return;
    for (const screen of screensOf(frame.reader)) frame.add(cloudList, screen);
  },
});

/** Gives each cloud its shape and its light, and provides the shade of all smoke. Surfaces are lit after this. */
export const buildClouds = definePass({
  name: 'smoke grids',
  pipelines: [layOutLobes, formClouds, gatherLight, combineLight],
  run(frame) {
    const sunDirection = sunDirectionOf(frame.get(skyDescription));
    const all = frame.get(cloudList).flatMap((burst) => volumeOf(frame, burst, sunDirection) ?? []);
    // Past the limit, those that look smallest are left out.
    const clouds =
      all.length > mostVolumes ? all.sort((a, b) => smallness(a) - smallness(b)).slice(0, mostVolumes) : all;
    clouds.sort((a, b) => a.nearest - b.nearest);
    Object.assign(frame.counts, { volumes: clouds.length, volumesLeftOut: all.length - clouds.length, voxels: 0 });
    if (sunDirection && clouds.length > 0) {
      const { smokeShadows } = frame.settings(smokeSettings);
      frame.provide(shadowModule, { smokeShade: binShade(sunDirection, clouds, !smokeShadows) });
    }
    if (clouds.length > 0) fillBricks(frame, clouds);
  },
});

/** Marches through the clouds as far as the picture's depth, and provides the smoke along each ray. */
export const marchClouds = definePass({
  name: 'smoke march',
  pipelines: [march],
  run(frame) {
    const smoke = frame.get(smokeInView);
    if (!smoke) return;
    const { nearest, hasWalls, flowAtlas, lightAtlas } = smoke;
    const { volumeDownsample: downsample, marchSteps } = frame.settings(smokeSettings);
    const size = frame.view.size.map((pixels) => Math.ceil(pixels / downsample));
    const totalOut = frame.texture('smoke total', 'rgba16float', size);
    const extentOut = frame.texture('smoke extent', 'rgba32uint', size);
    const nearKnotsOut = frame.texture('smoke near knots', 'rgba32uint', size);
    const farKnotsOut = frame.texture('smoke far knots', 'rgba32uint', size);
    frame.provide(profileModule, {
      marching: { downsample, marched: true, nearest, hasWalls, stepDepth: (stepDepth * defaultSteps) / marchSteps },
      smokeTotal: totalOut,
      smokeExtent: extentOut,
      smokeNearKnots: nearKnotsOut,
      smokeFarKnots: farKnotsOut,
    });
    frame.dispatch(march, size, { flowAtlas, lightAtlas, totalOut, extentOut, nearKnotsOut, farKnotsOut });
  },
});
