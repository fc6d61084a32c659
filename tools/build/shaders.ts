import { readFile } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { Plugin } from 'esbuild';
import { link } from 'wesl';
import { type TypeInfo, WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';

/** Shader imports are written from this folder: `package::common::view` is `gpu/common/view.wesl`. */
export const shaderFolder = 'gpu';

async function readWithImports(root: string, file: string, sources: Record<string, string>): Promise<void> {
  const name = relative(root, file).replaceAll(sep, '/');
  if (name in sources) return;
  sources[name] = await readFile(file, 'utf8');
  for (const [, path] of sources[name].matchAll(/^import package::([\w:]+)::(?:\w+|\{[^}]*\});/gm))
    await readWithImports(root, `${join(root, ...path.split('::'))}.wesl`, sources);
}

/** Shaders leave out `@group` and `@binding`: resources are bound by name, so the numbers are given here. */
function numberBindings(code: string): string {
  let binding = 0;
  return code.replace(
    /^\s*var(?!<(?:private|workgroup))\b(?=[^;=]*:\s*(?:texture_|sampler)|<)/gm,
    () => `\n@group(0) @binding(${binding++}) var`,
  );
}

function compact(code: string): string {
  return code
    .replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, '')
    .replace(/[ \t]*\n\s*/g, '\n')
    .trim();
}

/** The scalar type of a member, and how its scalars are spaced: `run` of them in every `pitch`. */
function memberType(type: TypeInfo & { format?: TypeInfo; stride?: number }): {
  scalar: string;
  run: number;
  pitch: number;
} {
  if (type.isArray) return memberType(type.format as TypeInfo);
  const [, rows, suffix] = /^(?:vec|mat\dx)(\d)([fiu])$/.exec(type.name) ?? [type.name, '1', type.name[0]];
  return { scalar: `${suffix}32`, run: Number(rows), pitch: rows === '3' ? 4 : Number(rows) };
}

/** A `Shader` of gpu/device/shader.ts. */
export interface LinkedShader {
  readonly label: string;
  readonly code: string;
  readonly entries: Record<string, { bindings: Record<string, number>; workgroup: number[] }>;
  readonly structs: Record<string, { size: number; members: Record<string, string | number>[] }>;
}

/** Links one `.wesl` file with its imports, and gives a JavaScript module whose default export is its `Shader`. */
export async function compileShader(file: string): Promise<{ shader: LinkedShader; module: string }> {
  let root = dirname(file);
  while (basename(root) !== shaderFolder && root !== dirname(root)) root = dirname(root);
  const weslSrc: Record<string, string> = {};
  await readWithImports(root, file, weslSrc);
  const label = Object.keys(weslSrc)[0];
  const code = numberBindings(compact((await link({ weslSrc, rootModuleName: label })).dest));
  const reflected = new WgslReflect(code);
  const { compute, vertex, fragment } = reflected.entry;
  const entries = [...compute, ...vertex, ...fragment].map(({ name, resources, attributes }) => [
    name,
    {
      bindings: Object.fromEntries(resources.map((resource) => [resource.name, resource.binding])),
      workgroup: [attributes?.find((attribute) => attribute.name === 'workgroup_size')?.value ?? []].flat().map(Number),
    },
  ]);
  const structs = reflected.structs
    .filter(({ inUse }) => inUse)
    .map(({ name, size, members }) => [
      name,
      {
        size,
        members: members.map((member) => ({ name: member.name, offset: member.offset, ...memberType(member.type) })),
      },
    ]);
  const shader = { label, code, entries: Object.fromEntries(entries), structs: Object.fromEntries(structs) };
  return { shader, module: `export default ${JSON.stringify(shader)};` };
}

/** Loads shaders as they were linked, so that a compiler's messages can be read. */
export const shaderPlugin: Plugin = {
  name: 'shaders',
  setup(build) {
    build.onLoad({ filter: /\.wesl$/ }, async ({ path }) => ({ contents: (await compileShader(path)).module }));
  },
};
