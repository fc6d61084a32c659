import { material } from '../../components/material.ts';
import { shape } from '../../components/shape/shape.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { axesOf } from '../core/axes.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import { definePass } from '../core/graph/pass.ts';
import { planePeriod } from '../core/scene/instance.ts';
import { grasslandSurface, highlandSurface } from '../core/scene/material.wesl';
import { meanMaterial } from '../core/scene/materials.ts';
import { pixelSize } from '../core/view.ts';
import { groundList } from '../ground/grounds.ts';
import { provideGrounds } from '../ground/terrains.ts';
import grassShader, { grassLayers } from './grass.wesl';
import plantingModule from './planting.wesl';
import sampleModule, { mostGrounds } from './samples.wesl';
import { plantSettings } from './settings.ts';
import { provideSway } from './sway.ts';
import woodsShader, { woodsLayers } from './woods.wesl';

/** `density` is the invocations along a side of a level's grid, for each pixel that a radian spans. */
const species = [
  {
    name: 'woods',
    surface: highlandSurface,
    pipeline: computePipeline(woodsShader),
    layers: woodsLayers,
    density: 0.52,
  },
  {
    name: 'grass',
    surface: grasslandSurface,
    pipeline: computePipeline(grassShader),
    layers: grassLayers,
    density: 0.33,
  },
];

/** The bytes that samples may take. A picture of over four million pixels has fewer in each, as its pixels are finer. */
const sampleBudget = 2 ** 26;
/** The most invocations along a side, which bounds the cost of a narrow view. */
const mostSide = 768;
/** A side is a multiple of this, since the shaders halve it four times. */
const sideStep = 16;

/** Draws plants into samples across each pixel. They are lit with the surfaces behind them, and leave depth alone. */
export const growPlants = definePass({
  name: 'plants',
  pipelines: species.map(({ pipeline }) => pipeline),
  run(frame) {
    const { view, reader } = frame;
    const sampleBytes = 4 * view.size[0] * view.size[1];
    const samples = Math.min(
      frame.settings(plantSettings).plantSamples,
      Math.max(Math.floor(sampleBudget / sampleBytes), 1),
      Math.floor(frame.device.limits.maxStorageBufferBindingSize / sampleBytes),
    );
    if (samples === 0 || view.orthographic) return;
    const grounds = frame
      .get(groundList)
      .filter(({ id }) => reader.view(id, shape)?.visible)
      .slice(0, mostGrounds);
    const materials = grounds.map(({ id }) => meanMaterial(reader.view(id, material), true));
    const sown = species.flatMap((kind) =>
      materials.flatMap(({ opacity, surface }, ground) =>
        opacity === 1 && surface === kind.surface ? { kind, ground } : [],
      ),
    );
    if (sown.length === 0) return;

    const plantSamples = frame.zeroedBuffer('plant samples', samples * sampleBytes);
    frame.provide(sampleModule, {
      plants: { colors: materials.flatMap(({ color }) => [...color, 0]), samples },
      plantSamples,
    });
    provideGrounds(frame, grounds, 'ownY');
    provideSway(frame);
    for (const { kind, ground } of sown) {
      const { pose, terrain } = grounds[ground];
      const eye = quat.rotate(quat.conjugate(pose.rotation), vec3.subtract(view.position, pose.position));
      const side = Math.min(Math.ceil(kind.density / pixelSize(view, 1) / sideStep) * sideStep, mostSide);
      const planting = {
        axes: axesOf(pose.rotation).flat(),
        eye: terrain ? eye : [eye[0] % planePeriod, eye[1], eye[2] % planePeriod],
        ground,
        side,
      };
      frame.section = kind.name;
      frame.provide(plantingModule, { planting, plantSamplesOut: plantSamples });
      frame.dispatch(kind.pipeline, [side, side, kind.layers], {});
    }
  },
});
