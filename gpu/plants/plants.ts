import { material, surfaces } from '../../components/material.ts';
import { shape } from '../../components/shape/shape.ts';
import { terrainOf } from '../../components/shape/terrain.ts';
import { worldPose } from '../../components/transform.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { pixelSize } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import { type Ground, TerrainHeights } from '../ground/terrains.ts';
import { type Look, lookOf } from '../stage/looks.ts';
import grassShader from './grass.wesl';
import woodsShader from './woods.wesl';

interface Species {
  readonly kernel: Kernel;
  readonly levels: number;
  /** Invocations along a side of a level's grid, for each pixel that a radian spans. */
  readonly density: number;
}

/** `seen.wesl` has room for as many colours. */
const mostGrounds = 8;
/** Invocations along a side, which bounds the cost of a narrow view. The woods' levels halve the step four times. */
const [mostSide, sideStep] = [768, 16];
/** Metres after which an endless plane's pattern repeats; `solids.ts` has the same. */
const planePeriod = 32768;

function groundsIn({ reader }: Shot): (Ground & { look: Look })[] {
  return reader.query(shape).flatMap((id) => {
    const solid = reader.view(id, shape);
    if (!solid?.visible || (solid.kind !== 'terrain' && solid.kind !== 'plane')) return [];
    return {
      terrain: terrainOf(reader, id),
      pose: worldPose(reader, id),
      look: lookOf(reader.view(id, material), true),
    };
  });
}

/** Blades on grassland and trees on highland. They are lit with the surfaces behind them, and leave depth alone. */
export class Plants {
  readonly #species: Partial<Record<(typeof surfaces)[number], Species>>;
  readonly #heights = new TerrainHeights();

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#species = {
      grassland: { kernel: pipelines.kernel(grassShader), levels: 5, density: 0.36 },
      highland: { kernel: pipelines.kernel(woodsShader), levels: 4, density: 0.7 },
    };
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
    const species = grounds.map(({ look }) => (look.opacity < 1 ? undefined : this.#species[surfaces[look.surface]]));
    if (!species.some(Boolean)) return this.none();

    const buffer = frame.scratch.buffer('plant samples', samples * pixelBytes);
    frame.encoder.clearBuffer(buffer, 0, samples * pixelBytes);
    const colors = grounds.flatMap(({ look }) => [...look.color, 0]);
    const plants = frame.uploads.struct(grassShader.structs.Plants, { colors, samples });
    const shared = { ...this.#heights.upload(frame, shot, grounds), plants, plantSamplesOut: { buffer } };
    for (const [ground, { pose, terrain }] of grounds.entries()) {
      const { kernel, levels, density } = species[ground] ?? {};
      if (!kernel || !levels || !density) continue;
      const eye = quat.rotate(quat.conjugate(pose.rotation), vec3.subtract(view.position, pose.position));
      const side = Math.min(Math.ceil(density / pixelSize(view, 1) / sideStep) * sideStep, mostSide);
      const planting = frame.uploads.struct(grassShader.structs.Planting, {
        axes: [0, 1, 2].flatMap((axis) => quat.rotate(pose.rotation, [+(axis === 0), +(axis === 1), +(axis === 2)])),
        eye: terrain ? eye : [eye[0] % planePeriod, eye[1], eye[2] % planePeriod],
        ground,
        side,
      });
      frame.dispatch('plants', kernel, [side, side, levels], bindings, shared, { planting });
    }
    return { plants, plantSamples: { buffer } };
  }

  dispose(): void {
    this.#heights.dispose();
  }
}
