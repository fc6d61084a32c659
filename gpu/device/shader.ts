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

export type StructValues = object;

/** Writes records into `bytes` from `start` on. A member that a record lacks is 0. */
export function writeStructs(
  layout: StructLayout,
  records: readonly StructValues[],
  bytes: ArrayBuffer,
  start: number,
): void {
  const views = { f32: new Float32Array(bytes), u32: new Uint32Array(bytes), i32: new Int32Array(bytes) };
  views.u32.fill(0, start / 4, (start + Math.max(records.length, 1) * layout.size) / 4);
  for (const { name, offset, scalar, run, pitch } of layout.members) {
    const view = views[scalar];
    for (let index = 0; index < records.length; index++) {
      const value = (records[index] as Record<string, number | boolean | ArrayLike<number> | undefined>)[name];
      const at = (start + index * layout.size + offset) / 4;
      if (typeof value !== 'object') view[at] = Number(value ?? 0);
      else
        for (let part = 0; part < value.length; part++)
          view[at + Math.floor(part / run) * pitch + (part % run)] = value[part];
    }
  }
}
