import { mat4d } from 'wgpu-matrix';
import type { Shot } from '../common/shot.ts';
import { type Rectangle, sphereOnScreen } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import { depthFormat, type Kernel, type Pipelines, type Raster } from '../device/pipelines.ts';
import type { Cascade } from '../shadows/cascades.ts';
import { type Mesh, MeshPool } from './mesh-pool.ts';
import { collectSolids, type Solid } from './solids.ts';
import surfacesShader from './surfaces.wesl';
import { type TextureSet, TextureSets } from './textures.ts';
import visibilityShader from './visibility.wesl';

/** One frame's solids, uploaded. Lists of them hold indices into `solids`. */
export interface Scenery {
  readonly solids: readonly Solid[];
  readonly opaque: readonly number[];
  readonly transparent: readonly number[];
  /** Where each solid that is in view may be seen. */
  readonly rectangles: readonly (Rectangle | undefined)[];
  readonly textureSets: readonly (TextureSet | undefined)[];
  readonly bindings: Bindings;
}

type Stencil = 'mark' | 'markCut' | 'peelFirst' | 'peel';

const visibilityFormat = 'rg32uint';

function isTransparent({ look }: Solid): boolean {
  return look.blends || look.opacity < 1;
}

function entryIn<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
}

/** Rasterises solids, and works out the surface that each pixel sees. */
export class GeometryPasses {
  readonly #pool: MeshPool;
  readonly #textures: TextureSets;
  readonly #surfaces: Kernel;
  /** Single-sided, then double-sided. */
  readonly #stencils: Record<Stencil, Raster[]>;
  readonly #casters: Record<'whole' | 'cut', Raster>;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#pool = new MeshPool(pipelines.device);
    this.#textures = new TextureSets(pipelines, frame);
    this.#surfaces = pipelines.kernel(surfacesShader);
    const sided = (vertex: string, fragment: Stencil): Raster[] =>
      (['back', 'none'] as const).map((cullMode) =>
        pipelines.raster(visibilityShader, { vertex, fragment, cullMode, format: visibilityFormat }),
      );
    this.#stencils = {
      mark: sided('place', 'mark'),
      markCut: sided('placeCut', 'markCut'),
      peelFirst: sided('place', 'peelFirst'),
      peel: sided('place', 'peel'),
    };
    this.#casters = {
      whole: pipelines.raster(visibilityShader, { vertex: 'placeCaster', cullMode: 'none' }),
      cut: pipelines.raster(visibilityShader, { vertex: 'placeCutCaster', fragment: 'castCut', cullMode: 'none' }),
    };
  }

  prepare(shot: Shot): Scenery {
    this.#textures.age();
    const solids = collectSolids(shot, this.#pool, this.#textures);
    this.#pool.upload();
    const textureSets = [...new Set([undefined, ...solids.map(({ textures }) => textures)])];
    const records = solids.map(({ matrix, patternOffset, id, kind, mesh, textures }) => ({
      matrix,
      patternOffset,
      id,
      mirrored: mat4d.determinant(matrix) < 0,
      isBox: kind === 'box',
      isTerrain: kind === 'terrain',
      textureSet: textureSets.indexOf(textures),
      hasNormals: mesh.hasNormals,
      hasTangents: mesh.hasTangents,
      firstIndex: mesh.firstIndex,
      baseVertex: mesh.baseVertex,
    }));
    const rectangles = solids.map(({ center, radius }) => sphereOnScreen(shot.view, center, radius));
    const inView = [...solids.keys()].filter((index) => rectangles[index]);
    this.frame.counts.solids = inView.length;
    const bindings = {
      instances: this.frame.uploads.structs(
        surfacesShader.structs.Instance,
        solids.map(({ look }) => look),
        records,
      ),
      vertices: { buffer: this.#pool.vertices.buffer },
      indices: { buffer: this.#pool.indices.buffer },
    };
    const [opaque, transparent] = [false, true].map((wanted) =>
      inView.filter((index) => isTransparent(solids[index]) === wanted),
    );
    return { solids, opaque, transparent, rectangles, textureSets, bindings };
  }

  drawCasters(pass: GPURenderPassEncoder, scenery: Scenery, cascade: Cascade, casters: readonly number[]): void {
    pass.setIndexBuffer(this.#pool.indices.buffer, 'uint32');
    const list = casters.filter((index) => cascade.reaches(scenery.solids[index]));
    const rasterOf = (solid: Solid): Raster =>
      this.#casters[isTransparent(solid) || solid.look.cutoff ? 'cut' : 'whole'];
    this.#draw(pass, scenery, list, cascade.clipFromWorld, rasterOf, {}, (mesh, count, first) =>
      pass.drawIndexed(mesh.indices.length, count, mesh.firstIndex, mesh.baseVertex, first),
    );
  }

  /**
   * The surfaces of `list` that are nearest to the camera, as the bindings of surface.wesl. With `layer`, they
   * are instead that many transparent surfaces back, and in front of what was last drawn without one.
   */
  findSurfaces({ view }: Shot, scenery: Scenery, list: readonly number[], common: Bindings, layer?: number): Bindings {
    const { frame } = this;
    const { size } = view;
    const depth = (label: string): GPUTextureView =>
      frame.scratch.target(label, { format: depthFormat, size, attachment: true }).view;
    const visibility = frame.scratch.target('visibility', { format: visibilityFormat, size, attachment: true }).view;
    const isPeel = layer !== undefined;
    const behind: Bindings = isPeel
      ? { opaqueDepth: depth('depth'), peeledDepth: depth(`peeled depth ${(layer + 1) % 2}`) }
      : {};
    const rasterOf = ({ look, doubleSided }: Solid): Raster =>
      this.#stencils[isPeel ? (layer ? 'peel' : 'peelFirst') : look.cutoff ? 'markCut' : 'mark'][Number(doubleSided)];
    frame.rasterise(
      isPeel ? 'transparency' : 'visibility',
      depth(isPeel ? `peeled depth ${layer % 2}` : 'depth'),
      visibility,
      (pass) =>
        this.#draw(pass, scenery, list, view.clipFromWorld, rasterOf, behind, (mesh, count, first) =>
          pass.draw(mesh.indices.length, count, 0, first),
        ),
    );

    const firstOut = frame.scratch.target('surface, first', { format: 'rgba32uint', size }).view;
    const secondOut = frame.scratch.target('surface, second', { format: 'rgba32uint', size }).view;
    const depthOut = frame.scratch.target(isPeel ? 'transparent depth' : 'scene depth', {
      format: 'r32float',
      size,
    }).view;
    const areas = new Map<TextureSet | undefined, Rectangle>([[undefined, [0, 0, ...size]]]);
    for (const index of list) {
      const seen = scenery.rectangles[index] as Rectangle;
      const area = entryIn(areas, scenery.solids[index].textures, (): Rectangle => [...seen]);
      for (const edge of [0, 1, 2, 3])
        area[edge] = edge < 2 ? Math.min(area[edge], seen[edge]) : Math.max(area[edge], seen[edge]);
    }
    for (const [textures, [left, top, right, bottom]] of areas) {
      const batch = frame.uploads.struct(surfacesShader.structs.Batch, {
        corner: [left, top],
        textureSet: scenery.textureSets.indexOf(textures),
      });
      const own = { batch, visibility, firstOut, secondOut, depthOut };
      frame.dispatch(
        isPeel ? 'transparency' : 'surfaces',
        this.#surfaces,
        [right - left + 2, bottom - top + 2],
        common,
        scenery.bindings,
        textures ?? this.#textures.plain,
        own,
      );
    }
    return { surfaceFirst: firstOut, surfaceSecond: secondOut, sceneDepth: depthOut };
  }

  dispose(): void {
    this.#pool.dispose();
    this.#textures.dispose();
  }

  /** One instanced draw for each pipeline, set of textures and mesh. */
  #draw(
    pass: GPURenderPassEncoder,
    { solids, bindings }: Scenery,
    list: readonly number[],
    clipFromWorld: ArrayLike<number>,
    rasterOf: (solid: Solid) => Raster,
    more: Bindings,
    draw: (mesh: Mesh, count: number, first: number) => void,
  ): void {
    const groups = new Map<Raster, Map<TextureSet, Map<Mesh, number[]>>>();
    for (const index of list) {
      const solid = solids[index];
      const raster = rasterOf(solid);
      const textures = ('baseColorMap' in raster.bindings && solid.textures) || this.#textures.plain;
      const byMesh = entryIn(
        entryIn(groups, raster, () => new Map()),
        textures,
        () => new Map(),
      );
      entryIn(byMesh, solid.mesh, (): number[] => []).push(index);
    }
    const { frame } = this;
    const projection = frame.uploads.struct(visibilityShader.structs.Projection, { clipFromWorld });
    for (const [raster, byTextures] of groups) {
      for (const [textures, byMesh] of byTextures) {
        frame.use(pass, raster, bindings, textures, more, {
          projection,
          drawn: frame.uploads.array(Uint32Array.from([...byMesh.values()].flat())),
        });
        let first = 0;
        for (const [mesh, members] of byMesh) {
          draw(mesh, members.length, first);
          first += members.length;
        }
      }
    }
  }
}
