/** How a WGSL struct is laid out. A member's scalars come `run` at a time, one run in every `pitch`. */
export interface StructLayout {
  readonly size: number;
  readonly members: readonly {
    name: string;
    offset: number;
    scalar: 'f32' | 'u32' | 'i32';
    run: number;
    pitch: number;
  }[];
}

/** What importing a `.wesl` file gives: linked WGSL, and what the build read from it. */
export interface Shader {
  readonly label: string;
  readonly code: string;
  readonly entries: Readonly<Record<string, { bindings: Record<string, number>; workgroup: number[] }>>;
  readonly structs: Readonly<Record<string, StructLayout>>;
}

/** Where a member starts, in 32-bit words. */
export function wordOf({ members }: StructLayout, name: string): number {
  return (members.find((member) => member.name === name) as StructLayout['members'][number]).offset / 4;
}

export type StructValues = object;

type Member = number | boolean | ArrayLike<number> | undefined;

/**
 * Writes records into `bytes` from `start` on. A member that a record lacks is 0. The records of `more` all have the same
 * members, which win: merging objects would cost more than writing them.
 */
export function writeStructs(
  layout: StructLayout,
  records: readonly StructValues[],
  more: readonly StructValues[],
  bytes: ArrayBuffer,
  start: number,
): void {
  const views = { f32: new Float32Array(bytes), u32: new Uint32Array(bytes), i32: new Int32Array(bytes) };
  views.u32.fill(0, start / 4, (start + Math.max(records.length, 1) * layout.size) / 4);
  for (const { name, offset, scalar, run, pitch } of layout.members) {
    const view = views[scalar];
    const source = (more.length > 0 && name in more[0] ? more : records) as readonly Record<string, Member>[];
    for (let index = 0; index < source.length; index++) {
      const value = source[index][name];
      if (value === undefined) continue;
      const at = (start + index * layout.size + offset) / 4;
      if (typeof value !== 'object') view[at] = Number(value);
      else if (run === pitch || value.length <= run)
        for (let part = 0; part < value.length; part++) view[at + part] = value[part];
      else
        for (let part = 0; part < value.length; part++)
          view[at + Math.floor(part / run) * pitch + (part % run)] = value[part];
    }
  }
}
