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
  /** The paths of the files that it imports, directly or not. */
  readonly imported: readonly string[];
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
  const { label, sources, root } = await readShaderSources(file);
  const linked = await linkShader(label, sources).catch((cause) => {
    throw new Error(`${file}: ${cause.message}`, { cause });
  });
  const own = declaredIn(sources[label]);
  return {
    ...linked,
    structs: linked.reflection.structs.flatMap((struct) => (own.has(struct.name) && structLayoutOf(struct)) || []),
    formulas: translateFormulas(linked.shader.code),
    imported: Object.keys(sources).flatMap((name) => (name === label ? [] : pathOf(root, name))),
    declares: (name) => own.has(name),
  };
}

/** The names of the file's own constants that are numbers. */
export function scalarConstants({ formulas, declares }: CompiledShader): string[] {
  return [...formulas].filter(([name, { type }]) => declares(name) && type === 'number').map(([name]) => name);
}
