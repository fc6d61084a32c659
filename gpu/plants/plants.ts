import { material, type Surface, surfaces } from '../../components/material.ts';
import { shape } from '../../components/shape/shape.ts';
import { terrainOf } from '../../components/shape/terrain.ts';
import { worldPose } from '../../components/transform.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { axesOf } from '../common/axes.ts';
import type { Shot } from '../common/shot.ts';
import { pixelSize } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import { type Ground, shapesOfKind, uploadGrounds } from '../ground/terrains.ts';
import { type Look, lookOf } from '../stage/looks.ts';
import { planePeriod } from '../stage/solids.ts';
import grassShader from './grass.wesl';
import woodsShader from './woods.wesl';

interface Species {
  readonly name: string;
  readonly surface: Surface;
  readonly kernel: Kernel;
  /** Its shader's levels, times the layers of the dispatch that share each. */
  readonly layers: number;
  /** Invocations along a side of a level's grid, for each pixel that a radian spans. */
  readonly density: number;
}

/** `seen.wesl` has room for as many colours. */
const mostGrounds = 8;
/** Invocations along a side, which bounds the cost of a narrow view. The shaders halve the step four times. */
const [mostSide, sideStep] = [768, 16];

function groundsIn(shot: Shot): (Ground & { look: Look })[] {
  const { reader } = shot;
  return shapesOfKind(shot, 'terrain', 'plane').flatMap((id) => {
    if (!reader.view(id, shape)?.visible) return [];
    return {
      terrain: terrainOf(reader, id),
      pose: worldPose(reader, id),
      look: lookOf(reader.view(id, material), true),
    };
  });
}

/** Blades on grassland and trees on highland. They are lit with the surfaces behind them, and leave depth alone. */
export class Plants {
  readonly #species: readonly Species[];

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#species = [
      { name: 'woods', surface: 'highland', kernel: pipelines.kernel(woodsShader), layers: 8, density: 0.52 },
      { name: 'grass', surface: 'grassland', kernel: pipelines.kernel(grassShader), layers: 20, density: 0.33 },
    ];
  }

  /** The bindings of seen.wesl, with no plants. */
  none(): Bindings {
    const { uploads } = this.frame;
    return { plants: uploads.struct(grassShader.structs.Plants, {}), plantSamples: uploads.array(new Uint32Array()) };
  }

  /** The bindings of seen.wesl. `bindings` hold the surfaces and the decals. */
  grow(shot: Shot, bindings: Bindings): Bindings {
    const { frame } = this;
    const { view, settings } = shot;
    const pixelBytes = 4 * view.size[0] * view.size[1];
    const samples = Math.min(
      settings.plantSamples,
      Math.floor(frame.device.limits.maxStorageBufferBindingSize / pixelBytes),
    );
    const grounds = samples && !view.orthographic ? groundsIn(shot).slice(0, mostGrounds) : [];
    const sown = this.#species.flatMap((species) =>
      grounds.flatMap(({ look }, ground) =>
        look.opacity === 1 && surfaces[look.surface] === species.surface ? { ...species, ground } : [],
      ),
    );
    if (sown.length === 0) return this.none();

    const plantSamples = frame.scratch.passing(0, samples * pixelBytes);
    frame.encoder.clearBuffer(plantSamples.buffer, 0, plantSamples.size);
    const colors = grounds.flatMap(({ look }) => [...look.color, 0]);
    const plants = frame.uploads.struct(grassShader.structs.Plants, { colors, samples });
    const shared = { ...uploadGrounds(frame, shot, grounds, 'ownY'), plants, plantSamplesOut: plantSamples };
    for (const { name, kernel, layers, density, ground } of sown) {
      const { pose, terrain } = grounds[ground];
      const eye = quat.rotate(quat.conjugate(pose.rotation), vec3.subtract(view.position, pose.position));
      const side = Math.min(Math.ceil(density / pixelSize(view, 1) / sideStep) * sideStep, mostSide);
      const planting = frame.uploads.struct(grassShader.structs.Planting, {
        axes: axesOf(pose.rotation).flat(),
        eye: terrain ? eye : [eye[0] % planePeriod, eye[1], eye[2] % planePeriod],
        ground,
        side,
      });
      frame.dispatch(name, kernel, [side, side, layers], bindings, shared, { planting });
    }
    return { plants, plantSamples };
  }
}
