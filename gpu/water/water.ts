import { probeGrid } from '../../components/probe-grid.ts';
import { bedsOf } from '../../components/water/bed.ts';
import { type SettingsMemory, settingsMemoryOf } from '../../components/water/bodies.ts';
import { DryHulls } from '../../components/water/dry.ts';
import { watersOf } from '../../components/water/waters.ts';
import type { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { relative, sphereOnScreen } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines } from '../device/pipelines.ts';
import type { Opaque } from '../effects/opaque.ts';
import { TerrainHeights } from '../ground/terrains.ts';
import bottomShader from './bottom.wesl';
import { type DrawnBody, drawnBodies, isInView } from './bounds.ts';
import { diagnosticsOf, noWater } from './diagnostics.ts';
import { Droplets, sprayingOf } from './droplets.ts';
import findShader from './find.wesl';
import { Grids } from './grids.ts';
import { Mesh } from './mesh.ts';
import offscreenShader from './offscreen.wesl';
import { dryRows, waterRecord } from './records.ts';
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

function hasProbes({ reader, settings }: Shot): boolean {
  return settings.indirectLight !== 'off' && reader.query(probeGrid).length > 0;
}

/** Seas, lakes, pools and floods. */
export class Water {
  diagnostics = noWater;
  readonly #mesh: Mesh;
  readonly #droplets: Droplets;
  readonly #kernels: Record<'bottom' | 'find' | 'offscreen' | 'shade', Kernel>;
  readonly #grids: Grids;
  readonly #heights = new TerrainHeights();
  readonly #hulls = new DryHulls();
  #memory: SettingsMemory | undefined;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#grids = new Grids(pipelines, frame);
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
    const { frame } = this;
    const { reader, settings, view } = shot;
    this.#memory = settingsMemoryOf(reader, this.#memory);
    const all = drawnBodies(shot);
    const bodies = isSeen && settings.waterEnabled ? all.filter((body) => isInView(shot, body)) : [];
    const inView = bodies.length > 0;
    const tilings = bodies.map((body) => tilingOf(shot, body));
    const grids = bodies.flatMap(({ id, flow, ceiling }) => (flow ? [{ id, state: flow, ceiling }] : []));
    const surveyed = this.#grids.survey(shot, grids);
    const beds = inView ? bedsOf(reader) : [];
    const dry = inView
      ? this.#hulls.volumes(reader).filter(({ center, radius }) => sphereOnScreen(view, relative(view, center), radius))
      : [];
    const sheets = bodies.some(({ center, crest }) => view.position[1] < center[1] + crest)
      ? watersOf(reader)
      : undefined;
    const around = sheets?.around(view.position);
    const holding = bodies.find(({ id }) => id === around?.id);

    this.diagnostics = diagnosticsOf(shot, all.length, bodies, tilings, Boolean(holding));
    const { structs } = findShader;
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
    const bindings = {
      waters: frame.uploads.structs(
        structs.Water,
        bodies.map((body, index) => ({
          ...waterRecord(shot, body),
          ...tilings[index],
          gridCorner: surveyed.corners[grids.findIndex(({ id }) => id === body.id)],
        })),
      ),
      waterList: frame.uploads.struct(structs.Waters, list),
      ...surveyed.bindings,
      dryHulls: frame.uploads.array(dryRows(view, dry)),
      ...this.#heights.upload(frame, shot, beds),
    };
    const overhead: vec3.Vec2 | undefined = holding &&
      sheets && [sheets.found.height - view.position[1], holding.indexOfRefraction];
    return { inView, bodies, tilings, overhead, bindings };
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
    this.#grids.dispose();
    this.#heights.dispose();
  }

  /** With no size, one that is never written, and so says that there is no water. */
  #target(label: string, format: GPUTextureFormat, size: readonly number[] | false): GPUTextureView {
    return this.frame.scratch.target(size ? label : `no ${label}`, { format, size: size || [1, 1] }).view;
  }
}
