import { readFile } from 'node:fs/promises';
import { dirname, relative, sep } from 'node:path';
import { type CompiledShader, compileShaderFile, scalarConstants } from './compile.ts';
import { isKernel } from './kernel.ts';

/** Linking is slow, and many shaders import the same file. An entry holds for as long as none of its sources changes. */
const compilations = new Map<string, Promise<{ shader: CompiledShader; sources: string }>>();

const textsOf = async (files: readonly string[]): Promise<string> =>
  (await Promise.all(files.map((file) => readFile(file, 'utf8')))).join('');

async function compiled(file: string): Promise<CompiledShader> {
  const known = await compilations.get(file)?.catch(() => undefined);
  if (known && known.sources === (await textsOf([file, ...known.shader.imported]))) return known.shader;
  const fresh = compileShaderFile(file).then(async (shader) => ({
    shader,
    sources: await textsOf([file, ...shader.imported]),
  }));
  compilations.set(file, fresh);
  return (await fresh).shader;
}

/** A linked shader's text, cut after each line that leaves no brace open. */
function declarationsOf({ shader }: CompiledShader): string[] {
  const declarations: string[] = [];
  let open = 0;
  for (const line of shader.code.split(/(?<=\n)/)) {
    declarations.push((open ? declarations.pop() : '') + line);
    open += line.split('{').length - line.split('}').length;
  }
  return declarations;
}

/** The functions, structs and resources that a file itself declares, as JSON, by the names under which it exports them. */
function sharedBy(file: CompiledShader): Map<string, string> {
  const functions = declarationsOf(file).flatMap((text) => {
    const name = /^(?:fn|struct) (\w+)/.exec(text)?.[1];
    return name && file.declares(name) ? [[`$text_${name}`, JSON.stringify(text)] as const] : [];
  });
  const resources = Object.entries(file.shader.resources).filter(([name]) => file.declares(name));
  return new Map([
    ...functions,
    ...resources.map(([name, resource]) => [`$resource_${name}`, JSON.stringify(resource)] as const),
  ]);
}

/**
 * The JavaScript that importing a shader file gives. Its default export is a `Shader` if it has entry points, and
 * otherwise a `ShaderModule`. Its structs, constants and scalar formulas are exported by name. `constants` also holds
 * those that are numbers, for looking one up by a name that is put together, such as a kind and a suffix.
 *
 * What a shader takes from another file it imports from that file's module, so that a bundle holds it once.
 */
export async function shaderModuleText(file: string): Promise<string> {
  const own = await compiled(file);
  const { shader, structs, formulas, declares } = own;
  const hasEntries = Object.keys(shader.entries).length > 0;
  const exported = sharedBy(own);
  const names = new Map([...exported].map(([name, json]) => [json, { name, from: '' }]));
  for (const other of hasEntries ? own.imported.filter((path) => !isKernel(path)) : []) {
    const from = `./${relative(dirname(file), other).replaceAll(sep, '/')}`;
    for (const [name, json] of sharedBy(await compiled(other))) if (!names.has(json)) names.set(json, { name, from });
  }
  const imports = new Set<string>();
  const expressionOf = (value: unknown): string => {
    const json = JSON.stringify(value);
    const { name = json, from = '' } = names.get(json) ?? {};
    if (from) imports.add(`import { ${name} } from '${from}';`);
    return name;
  };
  const resources = Object.entries(shader.resources).filter(([name]) => hasEntries || declares(name));
  const { code: _code, resources: _resources, ...rest } = shader;
  const members = [
    ...Object.entries(hasEntries ? rest : { label: shader.label }).map(
      ([name, value]) => `${name}: ${JSON.stringify(value)}`,
    ),
    `resources: { ${resources.map(([name, resource]) => `${name}: ${expressionOf(resource)}`).join(', ')} }`,
    ...(hasEntries ? [`code: /* @__PURE__ */ [${declarationsOf(own).map(expressionOf).join(', ')}].join('')`] : []),
  ];
  return [
    ...imports,
    ...Array.from(exported, ([name, json]) => `export const ${name} = ${json};`),
    `export default { ${members.join(', ')} };`,
    ...structs.map((layout) => `export const ${layout.name} = ${JSON.stringify(layout)};`),
    ...Array.from(formulas, ([name, { code }]) => (declares(name) ? `export ${code}` : code)),
    `export const constants = { ${scalarConstants(own).join(', ')} };`,
  ].join('\n');
}
