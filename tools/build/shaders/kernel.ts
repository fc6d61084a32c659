// A shader file under queries/ is a kernel: the GPU links it as any other, and TypeScript imports it as JavaScript.
import { dirname, join, relative, sep } from 'node:path';
import { linkShader } from '../../../gpu/linker/link.ts';
import { declaredIn, readShaderSources } from './compile.ts';
import { type Node, Translator, typeName } from './javascript.ts';
import { partsOfType } from './operations.ts';

/** What a kernel reads on the GPU. On the CPU, it is given something under each name that this file declares. */
const sourceFile = 'particles/sources.wesl';

export const isKernel = (file: string): boolean => /(^|[\\/])queries[\\/]effects[\\/]kernel[\\/]/.test(file);

async function translate(file: string): Promise<{ translator: Translator; own: Node[]; root: string }> {
  const { label, sources, root } = await readShaderSources(file);
  const given = declaredIn(sources[sourceFile] ?? '');
  const translator = new Translator((await linkShader(label, sources)).shader.code, (name) => given.has(name));
  const own = [...declaredIn(sources[label])].map((name) => translator.declarations.get(name) as Node);
  for (const { astNodeType, name } of own) if (astNodeType === 'function') translator.addFunction(name);
  return { translator, own, root };
}

const ofKind = (nodes: readonly Node[], kind: string): Node[] =>
  nodes.filter(({ astNodeType }) => astNodeType === kind);

/** It exports its constants by name and as `constants`, and `createKernel`, which binds its functions to their sources. */
export async function kernelModuleText(file: string): Promise<string> {
  const { translator, own, root } = await translate(file);
  const maths = relative(dirname(file), join(root, '../engine/math/scalar.ts')).replaceAll(sep, '/');
  const [constants, functions] = ['const', 'function'].map((kind) => ofKind(own, kind).map(({ name }) => name));
  return [
    `import { cos, exp, pow, sin } from '${maths}';`,
    ...constants.map((name) => `export const ${name} = ${translator.constant(name).parts[0]};`),
    `export const constants = { ${constants} };`,
    `export function createKernel(sources) {\n${[...translator.translated.values()].join('\n')}\nreturn { ${functions} };\n}`,
  ].join('\n');
}

function typeScriptOf(node: Node): string {
  const type = typeName(node);
  const { size, scalar } = partsOfType(type.replace('[]', ''));
  const single = size > 1 ? 'ArrayLike<number>' : ({ f32: 'number', u32: 'number', bool: 'boolean' }[scalar] ?? scalar);
  return type.endsWith('[]') ? `readonly ${single}[]` : single;
}

function memberOf({ name, args, type, returnType }: Node): string {
  if (!args) return `${name}: ${typeScriptOf(type)};`;
  return `${name}(${args.map((one) => `${one.name}: ${typeScriptOf(one.type)}`).join(', ')}): ${typeScriptOf(returnType)};`;
}

export async function kernelDeclarations(file: string): Promise<string> {
  const { translator, own } = await translate(file);
  const constants = ofKind(own, 'const').map(({ name }) => name);
  const sources = [...translator.sources].map((name) => translator.declarations.get(name) as Node);
  const members = (nodes: readonly Node[]): string => `{ ${nodes.map(memberOf).join(' ')} }`;
  return [
    ...ofKind([...translator.declarations.values()], 'struct').map(
      (struct) => `export interface ${struct.name} ${members(struct.members)}`,
    ),
    ...constants.map((name) => `export declare const ${name}: number;`),
    `export declare const constants: { ${constants.map((name) => `readonly ${name}: number;`).join(' ')} };`,
    `export interface Sources ${members(sources)}`,
    `export declare function createKernel(sources: Sources): ${members(ofKind(own, 'function'))};`,
  ].join('\n');
}
