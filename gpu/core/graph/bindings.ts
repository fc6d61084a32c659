import { RepriseError, unknownName } from '../../../engine/error.ts';
import type { DeviceResource } from '../device/bind-groups.ts';
import type { Pipeline } from '../device/pipelines.ts';
import { BufferRange } from '../device/resources.ts';
import type { ShaderModule, ShaderResource } from '../device/shader.ts';
import type { Uploads } from '../device/uploads.ts';
import type { StandingResources } from './standing.ts';
import { Transient, type TransientBuffer, TransientLayer, type TransientTexture } from './transient.ts';

/** What a resource is bound to, while the frame is being recorded. */
export type Bound = DeviceResource | TransientTexture | TransientLayer | TransientBuffer;

type Given = Readonly<Record<string, unknown>>;

/** The resources that a frame's passes have provided so far, and the lookup of those that a pipeline uses. */
export class FrameBindings {
  #provided = new Map<string, Bound>();
  /** The optional resources that have been read as zeros, with the pipeline that read each. */
  readonly #readAsZeros = new Map<string, string>();

  constructor(
    private readonly uploads: Uploads,
    private readonly standing: StandingResources,
  ) {}

  provide<Bindings>({ label, resources }: ShaderModule<Bindings>, given: Bindings): void {
    for (const name in resources) {
      const { key } = resources[name];
      const reader = this.#readAsZeros.get(key);
      if (reader) throw new RepriseError(`${reader} read ${label} before the pass that provides it had run`);
      this.#provided.set(key, this.#bind(label, resources[name], (given as Given)[name]));
    }
  }

  provided({ key }: ShaderResource): Bound | undefined {
    return this.#provided.get(key);
  }

  /** Runs `work`, and then takes back whatever it provided. */
  scoped(work: () => void): void {
    const before = new Map(this.#provided);
    work();
    this.#provided = before;
  }

  /** What a pipeline's resources are bound to, in the order of its `bindings`. What is `given` comes first. */
  resolve({ label, resources, shader }: Pipeline, given: Given): Bound[] {
    const named = new Map<ShaderResource, unknown>();
    for (const name in given) {
      const resource = shader.resources[name];
      if (!resource) throw unknownName(`binding of ${label}`, name, Object.keys(shader.resources), [name]);
      named.set(resource, given[name]);
    }
    return resources.map((resource) => {
      const value = named.get(resource);
      if (value !== undefined) return this.#bind(label, resource, value);
      const found = this.#provided.get(resource.key) ?? this.standing.sampler(resource);
      if (found || !resource.isOptional) return found ?? this.#bind(label, resource, undefined);
      this.#readAsZeros.set(resource.key, label);
      return this.standing.zeros(resource);
    });
  }

  /** Uploads plain values. Anything that is already a resource is bound as it is. */
  #bind(label: string, resource: ShaderResource, value: unknown): Bound {
    if (value === undefined)
      throw new RepriseError(`${label} was given no "${resource.name}", and no earlier pass has provided it`);
    if (value === null) return this.standing.zeros(resource);
    const isResource = value instanceof Transient || value instanceof TransientLayer || value instanceof BufferRange;
    if (isResource || resource.kind !== 'buffer' || value instanceof GPUBuffer) return value as Bound;
    if (value instanceof Float32Array || value instanceof Uint32Array || value instanceof Int32Array)
      return this.uploads.numbers(value);
    if (!resource.struct || typeof value !== 'object' || Array.isArray(value) !== resource.isList) {
      const plain = resource.struct ? `, or ${resource.isList ? 'a list of objects' : 'an object'}` : '';
      const allowed = resource.isWritten ? 'a buffer' : `a buffer, or a typed array of 32-bit numbers${plain}`;
      throw new RepriseError(`"${resource.name}" of ${label} must be given ${allowed}`);
    }
    return this.uploads.structs(resource.struct, (resource.isList ? value : [value]) as never[]);
  }
}
