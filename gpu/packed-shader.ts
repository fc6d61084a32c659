import type { Shader, StructLayout } from './device/shader.ts';

/** A name, an offset, then a scalar type and its run. */
export type PackedMember = readonly [string, number, StructLayout['members'][number]['scalar'], number];

/** Plain declarations; a resource and its name; or a struct and its layout. */
export type Piece =
  | string
  | readonly [text: string, name: string]
  | readonly [text: string, name: string, size: number, ...members: PackedMember[]];

/** An entry point's workgroup, and the numbers of the resources that it uses. */
export type PackedEntry = readonly [workgroup: number[], ...bindings: number[]];

/** Makes a shader from the form in which the package holds it. Many may share a group. Resources are numbered in order. */
export function unpackShader(
  label: string,
  groups: readonly (readonly Piece[])[],
  packed: Record<string, PackedEntry>,
): Shader {
  const resources: string[] = [];
  const structs: Record<string, StructLayout> = {};
  const declarations = groups.flat().map((piece) => {
    if (typeof piece === 'string') return piece;
    const [text, name, size, ...members] = piece;
    if (size === undefined) return `@group(0)@binding(${resources.push(name) - 1})${text}`;
    structs[name] = {
      size,
      members: members.map(([name, offset, scalar, run]) => ({
        name,
        offset,
        scalar,
        run,
        pitch: run === 3 ? 4 : run,
      })),
    };
    return text;
  });
  const entries = Object.entries(packed).map(([name, [workgroup, ...bindings]]) => [
    name,
    { workgroup, bindings: Object.fromEntries(bindings.map((binding) => [resources[binding], binding])) },
  ]);
  return { label, code: declarations.join('\n'), entries: Object.fromEntries(entries), structs };
}
