import type { Bindings, Frame } from '../device/frame.ts';
import type { Pipelines, Raster } from '../device/pipelines.ts';
import type { Scenery } from './scenery.ts';
import type { Solid } from './solids.ts';
import shader from './visibility.wesl';

type Stencil = 'mark' | 'markCut' | 'peelFirst' | 'peel';

export const visibilityFormat = 'rg32uint';

/** Draws solids with the GPU's own rasteriser. */
export class Drawing {
  /** Single-sided, then double-sided. */
  readonly #stencils: Record<Stencil, Raster[]>;
  readonly #casters: Record<'whole' | 'cut', Raster>;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    const sided = (vertex: string, fragment: Stencil): Raster[] =>
      (['back', 'none'] as const).map((cullMode) =>
        pipelines.raster(shader, { vertex, fragment, cullMode, format: visibilityFormat }),
      );
    this.#stencils = {
      mark: sided('place', 'mark'),
      markCut: sided('placeCut', 'markCut'),
      peelFirst: sided('place', 'peelFirst'),
      peel: sided('place', 'peel'),
    };
    const caster = { cullMode: 'none', depth: pipelines.shadowFormat } as const;
    this.#casters = {
      whole: pipelines.raster(shader, { ...caster, vertex: 'placeCaster' }),
      cut: pipelines.raster(shader, { ...caster, vertex: 'placeCutCaster', fragment: 'castCut' }),
    };
  }

  cast(pass: GPURenderPassEncoder, scenery: Scenery, list: readonly number[], clipFromWorld: ArrayLike<number>): void {
    pass.setIndexBuffer(scenery.indexBuffer, 'uint32');
    const rasterOf = ({ transparent, cut }: Solid): Raster => this.#casters[transparent || cut ? 'cut' : 'whole'];
    this.#draw(pass, scenery, list, clipFromWorld, rasterOf, {}, ({ mesh }, count, first) =>
      pass.drawIndexed(mesh.indices.length, count, mesh.firstIndex, mesh.baseVertex, first),
    );
  }

  /** Writes which triangle is nearest, or with `peeling`, which is that many transparent layers back. */
  mark(
    pass: GPURenderPassEncoder,
    scenery: Scenery,
    list: readonly number[],
    clipFromWorld: ArrayLike<number>,
    peeling?: { readonly layer: number; readonly depths: Bindings },
  ): void {
    const rasterOf = ({ cut, doubleSided }: Solid): Raster =>
      this.#stencils[peeling ? (peeling.layer ? 'peel' : 'peelFirst') : cut ? 'markCut' : 'mark'][Number(doubleSided)];
    this.#draw(pass, scenery, list, clipFromWorld, rasterOf, peeling?.depths ?? {}, ({ mesh }, count, first) =>
      pass.draw(mesh.indices.length, count, 0, first),
    );
  }

  /** One instanced draw for each pipeline, set of textures and mesh. */
  #draw(
    pass: GPURenderPassEncoder,
    { solids, textureSets, textureSetOf, bindings }: Scenery,
    list: readonly number[],
    clipFromWorld: ArrayLike<number>,
    rasterOf: (solid: Solid) => Raster,
    more: Bindings,
    draw: (solid: Solid, count: number, first: number) => void,
  ): void {
    const groups = new Map<Raster, number[][]>();
    for (const index of list) {
      const raster = rasterOf(solids[index]);
      const byTextures = groups.get(raster) ?? [];
      if (byTextures.length === 0) groups.set(raster, byTextures);
      const set = 'baseColorMap' in raster.bindings ? textureSetOf[index] : 0;
      byTextures[set] ??= [];
      byTextures[set].push(index);
    }
    const { frame } = this;
    const projection = frame.uploads.struct(shader.structs.Projection, { clipFromWorld });
    for (const [raster, byTextures] of groups) {
      for (const [set, members] of byTextures.entries()) {
        if (!members) continue;
        // As long as it could be, so that the bind group outlasts a turn of the camera.
        const { binding: drawn, integers } = frame.uploads.words(solids.length);
        integers.set(members);
        frame.use(pass, raster, bindings, textureSets[set], more, { projection, drawn });
        for (let [first, end] = [0, 1]; end <= members.length; end++) {
          const solid = solids[members[first]];
          if (end < members.length && solids[members[end]].mesh === solid.mesh) continue;
          draw(solid, end - first, first);
          first = end;
        }
      }
    }
  }
}
