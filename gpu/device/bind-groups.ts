import type { Program } from './pipelines.ts';

/** Resources by the names that shaders give them. A program takes those that it uses. */
export type Bindings = Readonly<Record<string, GPUBindingResource>>;

interface Kept {
  readonly resources: readonly GPUBindingResource[];
  readonly group: GPUBindGroup;
  used: number;
}

/** Frames that a group outlasts its last use: enough for a few views to take turns. */
const patience = 8;

function isSame(first: GPUBindingResource, second: GPUBindingResource): boolean {
  if (first === second) return true;
  const [one, other] = [first as GPUBufferBinding, second as GPUBufferBinding];
  return (
    one.buffer !== undefined && one.buffer === other.buffer && one.offset === other.offset && one.size === other.size
  );
}

/** Making a bind group costs more than the rest of a dispatch, and most frames bind what the last one did. */
export class BindGroups {
  readonly #programs = new Map<Program<unknown>, { names: string[]; kept: Kept[] }>();
  #frame = 0;

  /** `standing` has the resources that every program may use without being given them. */
  constructor(
    private readonly device: GPUDevice,
    private readonly standing: Bindings,
  ) {}

  /** Of several sets of bindings, the last that has a name gives it. */
  get(program: Program<unknown>, sets: readonly Bindings[]): GPUBindGroup {
    const { label, bindings, built } = program;
    const known = this.#programs.get(program) ?? { names: Object.keys(bindings), kept: [] };
    const resources = known.names.map((name) => {
      let resource: GPUBindingResource | undefined;
      for (let set = sets.length - 1; set >= 0 && !resource; set--) resource = sets[set][name];
      resource ??= this.standing[name];
      if (!resource) throw new Error(`${label} was given no "${name}"`);
      return resource;
    });
    let kept = known.kept.find((other) => resources.every((resource, at) => isSame(resource, other.resources[at])));
    if (!kept) {
      const entries = resources.map((resource, at) => ({ binding: bindings[known.names[at]], resource }));
      const group = this.device.createBindGroup({ label, layout: built?.layout as GPUBindGroupLayout, entries });
      kept = { resources, group, used: 0 };
      known.kept.push(kept);
      this.#programs.set(program, known);
    }
    kept.used = this.#frame;
    return kept.group;
  }

  /** Call after each submit. */
  age(): void {
    if (++this.#frame % patience) return;
    for (const known of this.#programs.values())
      known.kept = known.kept.filter(({ used }) => used >= this.#frame - patience);
  }
}
