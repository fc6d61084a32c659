import { link } from 'wesl';
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import type { EntryPoint, Shader, ShaderResource } from '../core/device/shader.ts';
import { describeResource, namesReachedFrom, withConstantsFirst } from './reflect.ts';

/** The text of each shader file, by its path under gpu/. `package::core::view` is `core/view.wesl`. */
export type ShaderSources = Readonly<Record<string, string>>;

export interface LinkedShader {
  readonly shader: Shader;
  readonly reflection: WgslReflect;
}

/** The start of a declaration of a buffer, a texture or a sampler, up to its name. */
const resourceDeclaration = /\bvar(?:\s*<\s*(?:uniform|storage)[^>]*>\s*|\s+(?=\w+\s*:\s*(?:texture_|sampler)))(\w+)/g;

/** A file with this comment says what zeros in its resources stand for, and may go without a provider. */
const optionalMark = /^\/\/ Optional:/m;

const withoutComments = (code: string): string => code.replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, '');

/** Resources are bound by name, so shaders leave out `@group` and `@binding` and are numbered here. */
function numberBindings(code: string): string {
  let binding = 0;
  return withoutComments(code)
    .replace(/@(?:group|binding)\s*\([^)]*\)\s*/g, '')
    .replace(resourceDeclaration, (declaration) => `@group(0) @binding(${binding++}) ${declaration}`);
}

/** The file that declares a resource of the linked code. */
function homeOf(name: string, root: string, sources: ShaderSources): string {
  const homes = Object.keys(sources).filter((path) =>
    [...withoutComments(sources[path]).matchAll(resourceDeclaration)].some(([, declared]) => declared === name),
  );
  if (homes.includes(root)) return root;
  // The linker renames one of two resources that have the same name, and then no file declares it.
  if (homes.length !== 1) throw new Error(`two of the resources that it uses are named "${name.replace(/\d+$/, '')}"`);
  return homes[0];
}

/** Links the file `root` with what it imports from `sources`, and reads its resources and entry points. */
export async function linkShader(root: string, sources: ShaderSources): Promise<LinkedShader> {
  const numbered = numberBindings((await link({ weslSrc: sources, rootModuleName: root })).dest);
  const reflection = new WgslReflect(withConstantsFirst(numbered));
  const code = numbered.replace(/[ \t]*\n\s*/g, '\n').trim();
  const resources: Record<string, ShaderResource> = {};
  const variables = reflection.getBindGroups().flat();
  for (const variable of variables) {
    const home = homeOf(variable.name, root, sources);
    const isOptional = optionalMark.test(sources[home]) || undefined;
    resources[variable.name] = { ...describeResource(variable), key: `${home} ${variable.name}`, isOptional };
  }
  const entries: Record<string, EntryPoint> = {};
  for (const entry of [...reflection.entry.compute, ...reflection.entry.vertex, ...reflection.entry.fragment]) {
    const reached = namesReachedFrom(entry.name, code);
    const used = variables.filter((variable) => reached.has(variable.name) || entry.resources.includes(variable));
    entries[entry.name] = {
      bindings: Object.fromEntries(used.map(({ name, binding }) => [name, binding])),
      overrides: reflection.overrides.map(({ name }) => name).filter((name) => reached.has(name)),
      workgroup: entry.workgroupSize ?? [],
    };
  }
  return { shader: { label: root, code, resources, entries }, reflection };
}
