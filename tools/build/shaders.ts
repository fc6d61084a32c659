import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { Plugin } from 'esbuild';
import { link } from 'wesl';
import { type TypeInfo, WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';

/** Shader imports are written from this folder: `package::common::view` is `gpu/common/view.wesl`. */
const shaderFolder = 'gpu';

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

interface LinkedShader {
  readonly code: string;
  readonly structs: object;
}

/** Links one `.wesl` file with its imports, and gives a JavaScript module whose default export is its `Shader`. */
export async function compileShader(file: string): Promise<{ shader: LinkedShader; module: string; files: string[] }> {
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
  return {
    shader,
    module: `export default ${JSON.stringify(shader)};`,
    files: Object.keys(weslSrc).map((name) => join(root, name)),
  };
}

/** Characters; a shorter piece costs less to repeat than to name. */
const shortestShared = 60;

/**
 * Linking copies a common function or struct into every shader that uses it, too far apart for gzip to notice. So each
 * becomes a module named by its content, of which the bundler keeps one.
 */
function sharingPieces({ code, structs, ...rest }: LinkedShader, pieces: Map<string, string>): string {
  const imports = new Set<string>();
  const share = (value: unknown): string => {
    const text = JSON.stringify(value);
    if (text.length < shortestShared) return text;
    const name = `piece_${createHash('sha256').update(text).digest('hex').slice(0, 12)}`;
    pieces.set(name, text);
    imports.add(`import ${name} from 'wgsl:${name}';`);
    return name;
  };
  const declarations = code.split(/^(?=fn |struct |const |@)/m).map(share);
  const layouts = Object.entries(structs).map(([name, layout]) => `${name}: ${share(layout)}`);
  return `${[...imports].join('\n')}
export default { ${JSON.stringify(rest).slice(1, -1)}, code: /* @__PURE__ */ [${declarations}].join(''), structs: { ${layouts} } };`;
}

export const shaderPlugin: Plugin = {
  name: 'shaders',
  setup(build) {
    const pieces = new Map<string, string>();
    build.onLoad({ filter: /\.wesl$/ }, async ({ path }) => {
      const { shader, files } = await compileShader(path);
      return { contents: sharingPieces(shader, pieces), loader: 'js', watchFiles: files };
    });
    build.onResolve({ filter: /^wgsl:/ }, ({ path }) => ({ path: path.slice('wgsl:'.length), namespace: 'wgsl' }));
    build.onLoad({ filter: /./, namespace: 'wgsl' }, ({ path }) => ({
      contents: `export default ${pieces.get(path)};`,
    }));
  },
};
