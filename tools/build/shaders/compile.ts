import { readFile } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { StructLayout } from '../../../gpu/core/device/shader.ts';
import { type LinkedShader, linkShader } from '../../../gpu/linker/link.ts';
import { structLayoutOf } from '../../../gpu/linker/reflect.ts';
import { type Translation, translateFormulas } from './formulas.ts';

/** Shader imports are written from this folder: `package::core::view` is `gpu/core/view.wesl`. */
const shaderFolder = 'gpu';

/** A shader file, with what TypeScript can import from it. */
export interface CompiledShader extends LinkedShader {
  /** The structs that the file itself declares. */
  readonly structs: readonly StructLayout[];
  readonly formulas: ReadonlyMap<string, Translation>;
  /** Whether the file itself declares a name, and does not only import it. */
  declares(name: string): boolean;
}

/** A kernel's name is its path from the project's root, as in `package::queries::effects::kernel::flight`. */
const pathOf = (root: string, name: string): string => join(root, name.startsWith('queries/') ? '..' : '.', name);

async function readWithImports(root: string, name: string, sources: Record<string, string>): Promise<void> {
  if (name in sources) return;
  sources[name] = await readFile(pathOf(root, name), 'utf8');
  for (const [, path] of sources[name].matchAll(/^import package::([\w:]+)::(?:\w+|\{[^}]*\});/gm))
    await readWithImports(root, `${path.replaceAll('::', '/')}.wesl`, sources);
}

/** The text of a shader file and of all that it imports, by name. `label` is its own name, and `root` the shaders' folder. */
export async function readShaderSources(file: string) {
  let home = dirname(file);
  while (![shaderFolder, 'queries'].includes(basename(home)) && home !== dirname(home)) home = dirname(home);
  const isKernel = basename(home) === 'queries';
  const root = isKernel ? join(home, '..', shaderFolder) : basename(home) === shaderFolder ? home : dirname(file);
  const label = relative(isKernel ? dirname(home) : root, file).replaceAll(sep, '/');
  const sources: Record<string, string> = {};
  await readWithImports(root, label, sources);
  return { label, sources, root };
}

export const declaredIn = (text: string): Set<string> =>
  new Set(text.match(/(?<=^(?:const|fn|struct|override|var(?:<.*>)?) )\w+/gm));

export async function compileShaderFile(file: string): Promise<CompiledShader> {
  const { label, sources } = await readShaderSources(file);
  const linked = await linkShader(label, sources).catch((cause) => {
    throw new Error(`${file}: ${cause.message}`, { cause });
  });
  const own = declaredIn(sources[label]);
  return {
    ...linked,
    structs: linked.reflection.structs.flatMap((struct) => (own.has(struct.name) && structLayoutOf(struct)) || []),
    formulas: translateFormulas(linked.shader.code),
    declares: (name) => own.has(name),
  };
}

/** The names of the file's own constants that are numbers. */
export function scalarConstants({ formulas, declares }: CompiledShader): string[] {
  return [...formulas].filter(([name, { type }]) => declares(name) && type === 'number').map(([name]) => name);
}

/**
 * The JavaScript that importing a shader file gives. Its default export is a `Shader` if it has entry points, and
 * otherwise a `ShaderModule`. Its structs, constants and scalar formulas are exported by name. `constants` also holds
 * those that are numbers, for looking one up by a name that is put together, such as a kind and a suffix.
 */
export async function shaderModuleText(file: string): Promise<string> {
  const compiled = await compileShaderFile(file);
  const { shader, structs, formulas, declares } = compiled;
  const resources = Object.fromEntries(Object.entries(shader.resources).filter(([name]) => declares(name)));
  const main = Object.keys(shader.entries).length > 0 ? shader : { label: shader.label, resources };
  return [
    `export default ${JSON.stringify(main)};`,
    ...structs.map((layout) => `export const ${layout.name} = ${JSON.stringify(layout)};`),
    ...Array.from(formulas, ([name, { code }]) => (declares(name) ? `export ${code}` : code)),
    `export const constants = { ${scalarConstants(compiled).join(', ')} };`,
  ].join('\n');
}
