import { RepriseError, suggestion } from '../../../engine/error.ts';
import type { StructLayout, StructMember } from './shader.ts';

/** One block of memory, seen as each type of scalar. */
export interface ScalarViews {
  readonly f32: Float32Array;
  readonly u32: Uint32Array;
  readonly i32: Int32Array;
}

type MemberValue = number | boolean | ArrayLike<number> | undefined;

export function scalarViews(bytes: ArrayBuffer): ScalarViews {
  return { f32: new Float32Array(bytes), u32: new Uint32Array(bytes), i32: new Int32Array(bytes) };
}

/** Where a member starts, in 32-bit words. */
export function wordOf<Values>({ members }: StructLayout<Values>, name: keyof Values): number {
  return (members.find((member) => member.name === name) as StructMember).offset / 4;
}

/** The same for every member. */
export function wordsOf<Values>({ members }: StructLayout<Values>): Readonly<Record<keyof Values, number>> {
  return Object.fromEntries(members.map(({ name, offset }) => [name, offset / 4])) as Record<keyof Values, number>;
}

/** Writes records one after another, from the byte `start` on. What a list leaves unfilled is set to zeros. */
export function writeStructs<Values>(
  layout: StructLayout<Values>,
  records: readonly NoInfer<Values>[],
  views: ScalarViews,
  start = 0,
): void {
  views.u32.fill(0, start / 4, (start + Math.max(records.length, 1) * layout.size) / 4);
  for (const { name, offset, scalar, run, pitch, capacity } of layout.members) {
    const view = views[scalar];
    for (let index = 0; index < records.length; index++) {
      const record = records[index] as Record<string, MemberValue>;
      const value = record[name];
      const at = (start + index * layout.size + offset) / 4;
      if (value === undefined)
        throw new RepriseError(`${layout.name} was given no "${name}"${suggestion(name, Object.keys(record))}`);
      if (typeof value !== 'object') view[at] = Number(value);
      else if (value.length > capacity)
        throw new RepriseError(`${layout.name}.${name} holds ${capacity} numbers, and was given ${value.length}`);
      else if (run === pitch || value.length <= run)
        for (let part = 0; part < value.length; part++) view[at + part] = value[part];
      else
        for (let part = 0; part < value.length; part++)
          view[at + Math.floor(part / run) * pitch + (part % run)] = value[part];
    }
  }
}

/** The bytes of a list of records. */
export function packStructs<Values>(layout: StructLayout<Values>, records: readonly NoInfer<Values>[]): ArrayBuffer {
  const bytes = new ArrayBuffer(Math.max(records.length, 1) * layout.size);
  writeStructs(layout, records, scalarViews(bytes));
  return bytes;
}
