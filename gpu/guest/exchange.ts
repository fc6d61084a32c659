import type { Bindings, Frame } from '../device/frame.ts';
import type { Kernel, Pipelines, Raster } from '../device/pipelines.ts';
import giveShader from './give.wesl';
import type { Placement } from './host-view.ts';
import settleShader from './settle.wesl';
import takeShader from './take.wesl';
import type { HostFrame } from './types.ts';

const oneLevel = { label: 'host', dimension: '2d', mipLevelCount: 1 } as const;

/** A host's picture in our own textures, as `take.wesl` leaves it. */
type Taken = Readonly<Record<'hostRadiance' | 'hostMetres' | 'hostEdges', GPUTextureView>>;

/** Takes a picture out of a host's textures, and gives back what has changed. Neither needs them to be storage. */
export class Exchange {
  readonly #kernels: Record<'single' | 'several' | 'settle', Kernel>;
  readonly #module: GPUShaderModule;
  /** These depend on the host's formats, so each is built when they are first seen. */
  readonly #rasters = new Map<string, Raster>();

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#kernels = {
      single: pipelines.kernel(takeShader, 'single'),
      several: pipelines.kernel(takeShader, 'several'),
      settle: pipelines.kernel(settleShader),
    };
    this.#module = pipelines.device.createShaderModule({ label: giveShader.label, code: giveShader.code });
  }

  get rasterCount(): number {
    return this.#rasters.size;
  }

  /** The pipelines for a host's textures. Asked for in every frame, they are there before the first effect is. */
  rastersFor({ color, depth }: HostFrame, { reversed }: Placement): Record<'color' | 'depth', Raster> {
    const depthCompare = reversed ? 'greater' : 'less';
    return {
      color: this.#raster('color', color, [{ format: color.format }]),
      depth: this.#raster('depth', depth, [], { format: depth.format, depthWriteEnabled: true, depthCompare }),
    };
  }

  place({ viewport: { x, y, width, height }, ...placement }: Placement): Bindings {
    const values = { ...placement, first: [x, y], last: [x + width - 1, y + height - 1] };
    return { placement: this.frame.uploads.struct(takeShader.structs.Placement, values) };
  }

  take({ color, depth }: HostFrame, size: readonly number[], common: Bindings): Taken {
    const radianceOut = this.#target('host radiance', 'rgba16float', size);
    const metresOut = this.#target('host depth', 'r32float', size);
    const [colorView, depthView] = [
      color.createView(oneLevel),
      depth.createView({ ...oneLevel, aspect: 'depth-only' }),
    ];
    const isSingle = color.sampleCount === 1;
    const edgesOut = this.#target('host edges', 'rg32uint', size);
    const given: Bindings = isSingle
      ? { singleColor: colorView, singleDepth: depthView }
      : { sampledColor: colorView, sampledDepth: depthView };
    const kernel = this.#kernels[isSingle ? 'single' : 'several'];
    this.frame.dispatch('from host', kernel, size, common, given, { radianceOut, metresOut, edgesOut });
    return { hostRadiance: radianceOut, hostMetres: metresOut, hostEdges: edgesOut };
  }

  /** `drawn` has what `take` gave, `finished`, and the bindings that say where smoke and water are seen. */
  give(host: HostFrame, placement: Placement, size: readonly number[], drawn: Bindings): void {
    const { frame } = this;
    const givenColors = this.#target('given colours', 'rgba32uint', size);
    const givenMarks = this.#target('given marks', 'rg32uint', size);
    frame.dispatch('to host', this.#kernels.settle, size, drawn, { colorsOut: givenColors, marksOut: givenMarks });
    const rasters = this.rastersFor(host, placement);
    const { x, y, width, height } = placement.viewport;
    const cover = (raster: Raster, layers: number, attachments: GPURenderPassDescriptor): void => {
      const { encoder } = frame;
      const timestampWrites = frame.timer.writesFor('to host');
      const pass = encoder.beginRenderPass({ label: 'to host', timestampWrites, ...attachments });
      pass.setScissorRect(x, y, width, height);
      frame.use(pass, raster, drawn, { givenColors, givenMarks });
      pass.draw(3, layers);
      pass.end();
    };
    const { color, depth, resolveTarget } = host;
    const view = color.createView(oneLevel);
    cover(rasters.color, color.sampleCount === 1 ? 1 : 2, {
      colorAttachments: [
        { view, resolveTarget: resolveTarget?.createView(oneLevel), loadOp: 'load', storeOp: 'store' },
      ],
    });
    if (!host.writeDepth) return;
    cover(rasters.depth, 1, {
      colorAttachments: [],
      depthStencilAttachment: {
        view: depth.createView(oneLevel),
        depthLoadOp: 'load',
        depthStoreOp: 'store',
        stencilReadOnly: depth.format.includes('stencil'),
      },
    });
  }

  #target(label: string, format: GPUTextureFormat, size: readonly number[]): GPUTextureView {
    return this.frame.scratch.target(label, { format, size }).view;
  }

  #raster(
    entryPoint: string,
    { format, sampleCount }: GPUTexture,
    targets: GPUColorTargetState[],
    depthStencil?: GPUDepthStencilState,
  ): Raster {
    const label = `${giveShader.label} ${format} × ${sampleCount} ${depthStencil?.depthCompare ?? ''}`;
    const known = this.#rasters.get(label);
    if (known) return known;
    const module = this.#module;
    const pipeline = this.frame.device.createRenderPipeline({
      label,
      layout: 'auto',
      vertex: { module, entryPoint: 'cover' },
      fragment: { module, entryPoint, targets },
      depthStencil,
      multisample: { count: sampleCount },
    });
    const built = { pipeline, layout: pipeline.getBindGroupLayout(0) };
    const raster = { label, ...giveShader.entries[entryPoint], built };
    this.#rasters.set(label, raster);
    return raster;
  }
}
