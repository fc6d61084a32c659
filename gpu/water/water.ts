import { bedsOf } from '../../components/water/bed.ts';
import { DryHulls } from '../../components/water/dry.ts';
import { watersOf } from '../../components/water/waters.ts';
import type { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { relative, sphereOnScreen } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import { depthFormat, type Kernel, type Pipelines, type Raster } from '../device/pipelines.ts';
import { Cache } from '../device/scratch.ts';
import type { Opaque } from '../effects/opaque.ts';
import { TerrainHeights } from '../ground/terrains.ts';
import type { WaterDiagnostics } from '../types.ts';
import bottomShader from './bottom.wesl';
import { drawnBodies, isInView } from './bounds.ts';
import findShader from './find.wesl';
import { Grids } from './grids.ts';
import meshShader from './mesh.wesl';
import { dryRows, waterRecord } from './records.ts';
import shadeShader from './shade.wesl';
import { type Tile, tileIndices, tileSide, tilingOf } from './tiles.ts';

const seenFormat = 'r16uint';

/** One frame's water, uploaded. */
export interface Waterscape {
  readonly inView: boolean;
  readonly tiles: readonly (Tile & { body: number })[];
  /** For a camera under water: the height of the surface over it, and the water's index of refraction. */
  readonly overhead: vec3.Vec2 | undefined;
  readonly bindings: Bindings;
}

const noWater: WaterDiagnostics = {
  bodyCount: 0,
  bodiesDrawn: 0,
  tilesDrawn: 0,
  trianglesDrawn: 0,
  sceneCaptured: false,
  screenSpaceReflections: false,
  cameraUnderwater: false,
  underwaterFogDrawn: false,
  skyCaptureFaceSize: 0,
  timeSeconds: 0,
  flowBodies: 0,
};

/** Seas, lakes, pools and floods. */
export class Water {
  diagnostics = noWater;
  readonly #mesh: Raster;
  readonly #kernels: Record<'bottom' | 'find' | 'shade', Kernel>;
  readonly #grids: Grids;
  readonly #heights = new TerrainHeights();
  readonly #hulls = new DryHulls();
  readonly #indices = new Cache<GPUBuffer>((buffer) => buffer.destroy());

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#grids = new Grids(pipelines, frame);
    this.#mesh = pipelines.raster(meshShader, {
      vertex: 'place',
      fragment: 'mark',
      cullMode: 'none',
      format: seenFormat,
    });
    this.#kernels = {
      bottom: pipelines.kernel(bottomShader),
      find: pipelines.kernel(findShader),
      shade: pipelines.kernel(shadeShader),
    };
  }

  prepare(shot: Shot, isSeen: boolean): Waterscape {
    const { frame } = this;
    const { reader, snapshot, settings, view } = shot;
    const all = drawnBodies(shot);
    const bodies = isSeen && settings.waterEnabled ? all.filter((body) => isInView(shot, body)) : [];
    const inView = bodies.length > 0;
    const tilings = bodies.map((body) => tilingOf(shot, body));
    const tiles = tilings.flatMap((tiling, body) => tiling.tiles.map((tile) => ({ ...tile, body })));
    const grids = bodies.flatMap(({ id, flow, ceiling }) => (flow ? [{ id, state: flow, ceiling }] : []));
    const surveyed = this.#grids.survey(shot, grids);
    const beds = inView ? bedsOf(reader) : [];
    const dry = inView
      ? this.#hulls.volumes(reader).filter(({ center, radius }) => sphereOnScreen(view, relative(view, center), radius))
      : [];
    const sheets = inView ? watersOf(reader) : undefined;
    const around = sheets?.around(view.position);
    const holding = bodies.find(({ id }) => id === around?.id);

    this.diagnostics = { ...noWater, bodyCount: all.length };
    if (inView)
      this.diagnostics = {
        ...this.diagnostics,
        bodiesDrawn: bodies.length,
        tilesDrawn: tiles.length,
        trianglesDrawn: tiles.length * 2 * tileSide(shot) ** 2,
        sceneCaptured: true,
        screenSpaceReflections: settings.waterScreenSpaceReflections,
        cameraUnderwater: Boolean(holding),
        underwaterFogDrawn: Boolean(holding) && settings.waterUnderwaterView,
        skyCaptureFaceSize: settings.waterSkyCaptureResolution,
        timeSeconds: snapshot.time,
        flowBodies: grids.length,
      };
    const { structs } = findShader;
    const list = {
      count: bodies.length,
      bedCount: beds.length,
      dryCount: dry.length,
      reflectionSteps: settings.waterScreenSpaceReflections ? settings.waterReflectionSteps : 0,
      reflectionDistance: settings.waterReflectionMaxDistance,
      underwaterView: settings.waterUnderwaterView,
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
    return { inView, tiles, overhead, bindings };
  }

  /** The bindings of soaking.wesl, for the solids at `sceneDepth`. */
  soak({ view }: Shot, { inView, bindings }: Waterscape, common: Bindings): Bindings {
    const soakingMap = this.#target('soaking', 'rgba32uint', inView && view.size);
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
      sightSecond: this.#target('water sight, second', 'rgba32uint', size),
      waterSheen: this.#target('water sheen', 'rgba16float', size),
    };
    if (!size) return { ...sight, sceneRadiance: scene.sceneRadiance, sightDepth: scene.sceneDepth };
    const { frame } = this;
    const common = { ...lighting, ...scape.bindings, ...scene, ...sight };
    const [depthOut, radianceOut] = [
      this.#target('depth with water', 'r32float', size),
      this.#target('radiance with water', 'rgba16float', size),
    ];
    const mesh = this.#rasterise(shot, scape.tiles, common);
    frame.dispatch('water surface', this.#kernels.find, size, common, mesh, {
      firstOut: sight.sightFirst,
      secondOut: sight.sightSecond,
      depthOut,
    });
    frame.dispatch('water shading', this.#kernels.shade, size, common, { radianceOut, sheenOut: sight.waterSheen });
    return { ...sight, sceneRadiance: radianceOut, sightDepth: depthOut };
  }

  dispose(): void {
    this.#grids.dispose();
    this.#heights.dispose();
    this.#indices.clear();
  }

  /** With no size, one that is never written, and so says that there is no water. */
  #target(
    label: string,
    format: GPUTextureFormat,
    size: readonly number[] | false,
    attachment = false,
  ): GPUTextureView {
    return this.frame.scratch.target(size ? label : `no ${label}`, { format, size: size || [1, 1], attachment }).view;
  }

  #rasterise(shot: Shot, tiles: Waterscape['tiles'], common: Bindings): Bindings {
    const { frame } = this;
    const size = tiles.length > 0 && shot.view.size;
    const meshSeen = this.#target('water mesh', seenFormat, size, true);
    const meshDepth = this.#target('water mesh depth', depthFormat, size, true);
    if (!size) return { meshSeen, meshDepth };
    const side = tileSide(shot);
    this.#indices.age();
    const indices = this.#indices.get(String(side), () =>
      frame.uploads.lasting('water tile', tileIndices(side), GPUBufferUsage.INDEX),
    );
    frame.rasterise('water mesh', meshDepth, meshSeen, (pass) => {
      frame.use(pass, this.#mesh, common, { tiles: frame.uploads.structs(meshShader.structs.Tile, tiles) });
      pass.setIndexBuffer(indices, 'uint32');
      pass.drawIndexed(indices.size / 4, tiles.length);
    });
    return { meshSeen, meshDepth };
  }
}
