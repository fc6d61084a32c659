import type { vec3 } from '../../engine/math/index.ts';
import { watersOf } from '../../queries/water/waters.ts';
import type { Shot } from '../common/shot.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import type { Opaque } from '../effects/opaque.ts';
import bottomShader from './bottom.wesl';
import { type DrawnBody, drawnBodies, isInView } from './bounds.ts';
import { diagnosticsOf, noWater } from './diagnostics.ts';
import { Droplets, sprayingOf } from './droplets.ts';
import findShader from './find.wesl';
import { hasProbes, WaterLists } from './lists.ts';
import { Mesh } from './mesh.ts';
import offscreenShader from './offscreen.wesl';
import shadeShader from './shade.wesl';
import { type Tiling, tilingOf } from './tiles.ts';

/** Solids are all lit before the surface is found, so one texture serves for both. */
const sharedLabel = 'soaking, then water sight';

/** One frame's water, uploaded. */
export interface Waterscape {
  readonly inView: boolean;
  readonly bodies: readonly DrawnBody[];
  readonly tilings: readonly Tiling[];
  /** For a camera under water: the height of the surface over it, and the water's index of refraction. */
  readonly overhead: vec3.Vec2 | undefined;
  readonly bindings: Bindings;
}

function overheadOf({ reader, view: { position } }: Shot, bodies: readonly DrawnBody[]): Waterscape['overhead'] {
  if (bodies.every(({ center, crest }) => position[1] > center[1] + crest)) return undefined;
  const waters = watersOf(reader);
  const around = waters.around(position);
  const holding = bodies.find(({ id }) => id === around?.id);
  return holding && [waters.found.height - position[1], holding.indexOfRefraction];
}

/** Seas, lakes, pools and floods. */
export class Water {
  diagnostics = noWater;
  readonly #mesh: Mesh;
  readonly #droplets: Droplets;
  readonly #kernels: Record<'bottom' | 'find' | 'offscreen' | 'shade', Kernel>;
  readonly #lists: WaterLists;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#lists = new WaterLists(pipelines, frame);
    this.#mesh = new Mesh(pipelines, frame);
    this.#droplets = new Droplets(pipelines, frame);
    this.#kernels = {
      bottom: pipelines.kernel(bottomShader),
      find: pipelines.kernel(findShader),
      offscreen: pipelines.kernel(offscreenShader),
      shade: pipelines.kernel(shadeShader),
    };
  }

  prepare(shot: Shot, isSeen: boolean): Waterscape {
    const all = drawnBodies(shot);
    const bodies = isSeen && shot.settings.waterEnabled ? all.filter((body) => isInView(shot, body)) : [];
    const tilings = bodies.map((body) => tilingOf(shot, body));
    const overhead = overheadOf(shot, bodies);
    this.diagnostics = diagnosticsOf(shot, all.length, bodies, tilings, overhead !== undefined);
    const bindings = this.#lists.upload(shot, bodies, tilings);
    return { inView: bodies.length > 0, bodies, tilings, overhead, bindings };
  }

  /** The bindings of soaking.wesl, for the solids at `sceneDepth`. */
  soak({ view }: Shot, { inView, bindings }: Waterscape, common: Bindings): Bindings {
    const soakingMap = this.#target(sharedLabel, 'rgba32uint', inView && view.size);
    if (inView)
      this.frame.dispatch('water light', this.#kernels.bottom, view.size, common, bindings, { soakingOut: soakingMap });
    return { soakingMap };
  }

  /** The scene with the water in it, the depth of whichever is nearer, and the bindings of through.wesl. */
  draw(
    shot: Shot,
    scape: Waterscape,
    scene: Opaque,
    lighting: Bindings,
  ): Bindings & { sceneRadiance: GPUTextureView; sightDepth: GPUTextureView } {
    const size = scape.inView && shot.view.size;
    const sight = {
      waters: scape.bindings.waters,
      sightFirst: this.#target('water sight, first', 'rgba32uint', size),
      sightSecond: this.#target(sharedLabel, 'rgba32uint', size),
      waterSheen: this.#target('water sheen', 'rgba16float', size),
    };
    if (!size) return { ...sight, sceneRadiance: scene.sceneRadiance, sightDepth: scene.sceneDepth };
    const { frame } = this;
    const solidBounds = { buffer: frame.scratch.buffer('solid bounds', 8) };
    frame.encoder.clearBuffer(solidBounds.buffer);
    const common = { ...lighting, ...scape.bindings, ...scene, ...sight, solidBounds, notedBounds: solidBounds };
    const [depthOut, radianceOut] = [
      this.#target('depth with water', 'r32float', size),
      this.#target('radiance with water', 'rgba16float', size),
    ];
    const marks = this.#mesh.draw(shot, scape.tilings, common);
    frame.dispatch('water surface', this.#kernels.find, size, common, {
      marks,
      firstOut: sight.sightFirst,
      secondOut: sight.sightSecond,
      depthOut,
    });
    const offscreen = this.#target('water offscreen', 'rgba16float', hasProbes(shot) && size);
    if (hasProbes(shot))
      frame.dispatch('water shading', this.#kernels.offscreen, size, common, { offscreenOut: offscreen });
    // The marks have been read, and their buffer now gathers the spray.
    const spraying = sprayingOf(shot, scape.bodies);
    if (spraying.length > 0) frame.encoder.clearBuffer(marks.buffer, 0, marks.size);
    for (const body of spraying)
      this.#droplets.draw(shot, body, scape.bodies[body], common, { mistOut: marks, sightDepth: depthOut });
    frame.dispatch('water shading', this.#kernels.shade, size, common, {
      mist: marks,
      offscreen,
      radianceOut,
      sheenOut: sight.waterSheen,
    });
    return { ...sight, sceneRadiance: radianceOut, sightDepth: depthOut };
  }

  dispose(): void {
    this.#lists.dispose();
  }

  /** With no size, one that is never written, and so says that there is no water. */
  #target(label: string, format: GPUTextureFormat, size: readonly number[] | false): GPUTextureView {
    return this.frame.scratch.target(size ? label : `no ${label}`, { format, size: size || [1, 1] }).view;
  }
}
