import type { BuiltPipeline } from './pipeline-cache.ts';
import type { Pipeline } from './pipelines.ts';
import { BufferRange } from './resources.ts';

export type DeviceResource = GPUTextureView | GPUSampler | GPUBuffer | BufferRange;

interface KeptGroup {
  readonly resources: readonly DeviceResource[];
  readonly group: GPUBindGroup;
  lastFrame: number;
}

/** The frames that a group outlasts its last use. This is enough for a few views to take turns. */
const mostIdleFrames = 8;

function areSame(first: readonly DeviceResource[], second: readonly DeviceResource[]): boolean {
  for (let index = 0; index < first.length; index++) {
    const one = first[index];
    const other = second[index];
    if (one === other) continue;
    if (!(one instanceof BufferRange && other instanceof BufferRange)) return false;
    if (one.buffer !== other.buffer || one.offset !== other.offset || one.size !== other.size) return false;
  }
  return true;
}

/** Making a bind group costs more than the rest of a dispatch, and most frames bind what the last one did. */
export class BindGroups {
  readonly #kept = new Map<BuiltPipeline, KeptGroup[]>();
  #frame = 0;

  constructor(private readonly device: GPUDevice) {}

  /** `resources` are in the order of the pipeline's `bindings`. */
  get({ label, bindings }: Pipeline, built: BuiltPipeline, resources: readonly DeviceResource[]): GPUBindGroup {
    const groups = this.#kept.get(built) ?? [];
    let kept = groups.find((other) => areSame(resources, other.resources));
    if (!kept) {
      const entries = Object.values(bindings).map((binding, index) => {
        const resource = resources[index];
        return { binding, resource: 'mapState' in resource ? { buffer: resource } : resource };
      });
      kept = { resources, group: this.device.createBindGroup({ label, layout: built.layout, entries }), lastFrame: 0 };
      this.#kept.set(built, [...groups, kept]);
    }
    kept.lastFrame = this.#frame;
    return kept.group;
  }

  /** Call this once for each frame. */
  endFrame(): void {
    if (++this.#frame % mostIdleFrames) return;
    const isRecent = ({ lastFrame }: KeptGroup): boolean => lastFrame >= this.#frame - mostIdleFrames;
    for (const [built, groups] of this.#kept) this.#kept.set(built, groups.filter(isRecent));
  }
}
