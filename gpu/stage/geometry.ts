import type { Shot } from '../common/shot.ts';
import { type Rectangle, sphereOnScreen, type View } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import { depthFormat, type Kernel, type Pipelines } from '../device/pipelines.ts';
import type { Target } from '../device/scratch.ts';
import type { Cascade } from '../shadows/cascades.ts';
import { Drawing, visibilityFormat } from './drawing.ts';
import { type Marks, Scan } from './scan.ts';
import type { Scenery } from './scenery.ts';
import surfacesShader from './surfaces.wesl';

/** Rasterises solids, and works out the surface that each pixel sees. */
export class GeometryPasses {
  readonly #surfaces: Kernel;
  readonly #drawing: Drawing;
  readonly #scan: Scan | undefined;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#surfaces = pipelines.kernel(surfacesShader);
    this.#drawing = new Drawing(pipelines, frame);
    this.#scan = pipelines.rasterizer === 'compute' ? new Scan(pipelines, frame) : undefined;
  }

  /** Fills each layer of `map` with the `casters` that reach its cascade, and with what `others` has for it, if anything. */
  castShadows(
    map: Target,
    cascades: readonly Cascade[],
    scenery: Scenery,
    casters: readonly number[],
    others: (cascade: Cascade) => ((pass: GPURenderPassEncoder) => void) | undefined,
  ): void {
    const { solids } = scenery;
    const isScanned = (index: number): boolean => !!this.#scan && !solids[index].cut && !solids[index].transparent;
    const reaching = (list: readonly number[]): { list: number[]; clipFromWorld: ArrayLike<number> }[] =>
      cascades.map(({ reaches, clipFromWorld }) => ({
        list: list.filter((index) => reaches(solids[index])),
        clipFromWorld,
      }));
    this.#scan?.cast(map.texture, scenery, reaching(casters.filter(isScanned)));
    for (const [layer, { list, clipFromWorld }] of reaching(casters.filter((index) => !isScanned(index))).entries()) {
      const drawOthers = others(cascades[layer]);
      if (this.#scan && list.length === 0 && !drawOthers) continue;
      const draw = (pass: GPURenderPassEncoder): void => {
        this.#drawing.cast(pass, scenery, list, clipFromWorld);
        drawOthers?.(pass);
      };
      this.frame.rasterise('shadows', map.layers[layer], undefined, draw, this.#scan ? 'load' : 'clear');
    }
  }

  /** The surfaces of `list` that are nearest to the camera, as the bindings of surface.wesl, and `opaqueDepth`. */
  findSurfaces({ view }: Shot, scenery: Scenery, list: readonly number[], common: Bindings): Bindings {
    const scan = this.#scan?.fits(view.size) ? this.#scan : undefined;
    const isDrawn = (index: number): boolean => !scan || scenery.solids[index].cut;
    const drawn = list.filter(isDrawn);
    const marks =
      scan && drawn.length === 0
        ? undefined
        : this.#rasterise('visibility', 'depth', view, (pass) =>
            this.#drawing.mark(pass, scenery, drawn, view.clipFromWorld),
          );
    const scanned = list.filter((index) => !isDrawn(index));
    const { visibility, depth } = scan?.mark(scenery, scanned, view, marks) ?? (marks as Marks);
    return { ...this.#resolve('surfaces', view, scenery, list, { ...common, visibility }), opaqueDepth: depth };
  }

  /** The same for the transparent surfaces that are `layer` back, and in front of `common.opaqueDepth`. */
  peelSurfaces({ view }: Shot, scenery: Scenery, list: readonly number[], common: Bindings, layer: number): Bindings {
    const depths = { ...common, peeledDepth: this.#attachment(`peeled depth ${(layer + 1) % 2}`, depthFormat, view) };
    const { visibility } = this.#rasterise('transparency', `peeled depth ${layer % 2}`, view, (pass) =>
      this.#drawing.mark(pass, scenery, list, view.clipFromWorld, { layer, depths }),
    );
    return this.#resolve('transparency', view, scenery, list, { ...common, visibility });
  }

  #attachment(label: string, format: GPUTextureFormat, { size }: View): GPUTextureView {
    return this.frame.scratch.target(label, { format, size, attachment: true }).view;
  }

  #rasterise(name: string, depthLabel: string, view: View, draw: (pass: GPURenderPassEncoder) => void): Marks {
    const depth = this.#attachment(depthLabel, depthFormat, view);
    const visibility = this.#attachment('visibility', visibilityFormat, view);
    this.frame.rasterise(name, depth, visibility, draw);
    return { visibility, depth };
  }

  /** Runs once over the picture, and once for each set of textures, over the pixels where that may be seen. */
  #resolve(name: string, view: View, scenery: Scenery, list: readonly number[], common: Bindings): Bindings {
    const { frame } = this;
    const { size } = view;
    const firstOut = frame.scratch.target('surface, first', { format: 'rgba32uint', size }).view;
    const secondOut = frame.scratch.target('surface, second', { format: 'rgba32uint', size }).view;
    const depthOut = frame.scratch.target(`${name} depth`, { format: 'r32float', size }).view;
    const areas = new Map<number, Rectangle>([[0, [0, 0, ...size]]]);
    for (const index of list) {
      const set = scenery.textureSetOf[index];
      const seen = set && sphereOnScreen(view, scenery.solids[index].center, scenery.solids[index].radius);
      if (!seen) continue;
      const others = areas.get(set) ?? seen;
      areas.set(set, seen.map((edge, at) => (at < 2 ? Math.min : Math.max)(edge, others[at])) as Rectangle);
    }
    for (const [textureSet, [left, top, right, bottom]] of areas) {
      const batch = frame.uploads.struct(surfacesShader.structs.Batch, { corner: [left, top], textureSet });
      frame.dispatch(
        name,
        this.#surfaces,
        [right - left + 2, bottom - top + 2],
        common,
        scenery.bindings,
        scenery.textureSets[textureSet],
        { batch, firstOut, secondOut, depthOut },
      );
    }
    return { surfaceFirst: firstOut, surfaceSecond: secondOut, sceneDepth: depthOut };
  }
}
