import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import type { TemplateInfo } from 'wgsl_reflect/wgsl_reflect.module.js';
import type { ShaderResource, StructLayout } from '../../../gpu/core/device/shader.ts';
import { type CompiledShader, compileShaderFile, scalarConstants } from './compile.ts';
import { isKernel, kernelDeclarations } from './kernel.ts';

/** `rootDirs` in tsconfig.json lays this folder over the project's own. */
const typesFolder = 'build/shader-types';
const shaderFolders = ['gpu', 'accelerator', 'queries'];
/** The types are written again when a shader, or the code in these folders, has changed. */
const generatorFolders = ['tools/build/shaders', 'gpu/linker'];

function structType({ members }: StructLayout): string {
  const types = members.map(
    ({ name, capacity }) => `readonly ${name}: ${capacity === 1 ? 'number | boolean' : 'ArrayLike<number>'}`,
  );
  return `{ ${types.join('; ')} }`;
}

function resourceType({ reflection }: CompiledShader, resource: ShaderResource): string {
  const { name, kind, isWritten, struct, isList, sampleType } = resource;
  if (kind === 'sampler') return 'GPUSampler';
  if (kind === 'texture' && !isWritten) return `Binding.SampledTexture<'${sampleType}'>`;
  if (kind === 'texture') {
    const [{ type }] = reflection.storage.filter((variable) => variable.name === name);
    return `Binding.StorageTexture<'${(type as TemplateInfo).format?.name}'>`;
  }
  if (isWritten) return 'Binding.WrittenBuffer';
  if (!struct) return 'Binding.ReadBuffer<Float32Array | Uint32Array>';
  return `Binding.ReadBuffer<${isList ? `readonly ${structType(struct)}[] | Uint32Array` : structType(struct)}>`;
}

/** A file's own resources must be given. Those that it imports are usually provided by an earlier pass. */
function bindingsType(compiled: CompiledShader, names: readonly string[]): string {
  const members = names.map((name) => {
    const type = resourceType(compiled, compiled.shader.resources[name]);
    return `    readonly ${name}${compiled.declares(name) ? '' : '?'}: ${type};\n`;
  });
  return `{\n${members.join('')}  }`;
}

const overridesType = (names: readonly string[]): string =>
  names.length
    ? `{ ${names.map((name) => `readonly ${name}?: number | boolean`).join('; ')} }`
    : 'Record<string, never>';

function mainType(compiled: CompiledShader): string {
  const { entries, resources } = compiled.shader;
  const types = Object.entries(entries).map(
    ([name, { bindings, overrides }]) =>
      `  ${name}: { bindings: ${bindingsType(compiled, Object.keys(bindings))}; overrides: ${overridesType(overrides)} };\n`,
  );
  if (types.length > 0) return `Shader<{\n${types.join('')}}>`;
  return `ShaderModule<${bindingsType(compiled, Object.keys(resources).filter(compiled.declares))}>`;
}

async function declarationsOf(file: string): Promise<string> {
  const compiled = await compileShaderFile(file);
  const { structs, formulas, reflection, declares } = compiled;
  const core = posix.relative(posix.dirname(posix.join(typesFolder, file)), 'gpu/core');
  return [
    `import type { Shader, ShaderModule, StructLayout } from '${core}/device/shader.ts';`,
    `import type * as Binding from '${core}/graph/binding-types.ts';`,
    `declare const main: ${mainType(compiled)};`,
    'export default main;',
    `export declare const constants: { ${scalarConstants(compiled)
      .map((name) => `readonly ${name}: number`)
      .join('; ')} };`,
    `export type Overrides = ${overridesType(reflection.overrides.map(({ name }) => name).filter(declares))};`,
    ...structs.flatMap((layout) => [
      `export interface ${layout.name} ${structType(layout)}`,
      `export declare const ${layout.name}: StructLayout<${layout.name}>;`,
    ]),
    ...[...formulas]
      .filter(([name]) => declares(name))
      .map(([name, { type }]) => `export declare const ${name}: ${type};`),
  ].join('\n');
}

async function filesIn(folders: readonly string[], ending: string): Promise<string[]> {
  const lists = await Promise.all(folders.map((folder) => readdir(folder, { recursive: true })));
  const paths = lists.flatMap((names, index) => names.map((name) => `${folders[index]}/${name.replaceAll('\\', '/')}`));
  return paths.filter((path) => path.endsWith(ending)).sort();
}

/** Writes the types of every shader file, which `tsc` needs. A misspelt binding or member then fails to compile. */
export async function buildShaderTypes(): Promise<void> {
  const shaders = await filesIn(shaderFolders, '.wesl');
  const hash = createHash('sha256');
  for (const file of [...shaders, ...(await filesIn(generatorFolders, '.ts'))])
    hash.update(file).update(await readFile(file));
  const stamp = join(typesFolder, hash.digest('hex'));
  if (existsSync(stamp)) return;
  await rm(typesFolder, { recursive: true, force: true });
  for (const file of shaders) {
    const path = join(typesFolder, file.replace(/\.wesl$/, '.d.wesl.ts'));
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, await (isKernel(file) ? kernelDeclarations : declarationsOf)(file));
  }
  await writeFile(stamp, '');
}
