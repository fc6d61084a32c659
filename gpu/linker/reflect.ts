import {
  type ArrayInfo,
  ResourceType,
  type StructInfo,
  type TemplateInfo,
  type TypeInfo,
  type VariableInfo,
} from 'wgsl_reflect/wgsl_reflect.module.js';
import type { ShaderResource, StructLayout, StructMember } from '../core/device/shader.ts';

type Scalars = Omit<StructMember, 'name' | 'offset'>;

/** How a type's scalars are spaced, or `undefined` if it is not made of a fixed number of 32-bit ones. */
function scalarsOf(type: TypeInfo): Scalars | undefined {
  if (type.name === 'atomic') return scalarsOf((type as TemplateInfo).format as TypeInfo);
  if (type.isArray) {
    const { format, count } = type as ArrayInfo;
    const item = count > 0 ? scalarsOf(format) : undefined;
    return item && { ...item, capacity: item.capacity * count };
  }
  const parts = /^(?:(?:vec|mat(\d)x)(\d))?([fiu])(?:32)?$/.exec(type.getTypeName());
  if (!parts) return undefined;
  const [columns, run] = [Number(parts[1] ?? 1), Number(parts[2] ?? 1)];
  return { scalar: `${parts[3]}32` as Scalars['scalar'], run, pitch: run === 3 ? 4 : run, capacity: columns * run };
}

/** `undefined` for anything but a struct of numbers, vectors, matrices and fixed arrays of those. */
export function structLayoutOf(type: TypeInfo): StructLayout | undefined {
  if (!type.isStruct) return undefined;
  const members: StructMember[] = [];
  for (const member of (type as StructInfo).members) {
    const scalars = scalarsOf(member.type);
    if (!scalars) return undefined;
    members.push({ name: member.name, offset: member.offset, ...scalars });
  }
  return { name: type.name, size: type.size, members };
}

/** What the frame graph must know of a variable in order to bind it. */
export function describeResource(variable: VariableInfo): Omit<ShaderResource, 'key'> {
  const { name, type, resourceType, access } = variable;
  if (resourceType === ResourceType.Sampler) return { name, kind: 'sampler' };
  if (resourceType === ResourceType.StorageTexture) return { name, kind: 'texture', isWritten: true };
  if (resourceType === ResourceType.Texture) {
    const dimension = /(\dd|cube)(_array)?$/.exec(type.name)?.[0].replace('_', '-') as GPUTextureViewDimension;
    const sampleType = ((type as TemplateInfo).format?.name ?? 'depth') as ShaderResource['sampleType'];
    return { name, kind: 'texture', dimension, sampleType };
  }
  if (access === 'read_write') return { name, kind: 'buffer', isWritten: true };
  const { format, count, stride } = type as ArrayInfo;
  const isList = type.isArray && count === 0;
  return {
    name,
    kind: 'buffer',
    size: isList ? stride : type.size,
    struct: structLayoutOf(isList ? format : type),
    isList,
  };
}

/**
 * The module-level names that a function uses, itself or through those that it calls. wgsl_reflect misses some, such
 * as an override in a called function. This misses only a name that a function both uses and hides with a local one.
 */
export function namesReachedFrom(entryPoint: string, code: string): Set<string> {
  const functions = new Map<string, string>();
  for (const start of code.matchAll(/((?:@\w+\s*(?:\([^)]*\))?\s*)*)\bfn\s+(\w+)[^{]*\{/g)) {
    let end = start.index + start[0].length;
    for (let depth = 1; depth > 0 && end < code.length; end++)
      depth += Number(code[end] === '{') - Number(code[end] === '}');
    // Of the attributes, only a workgroup's size can name anything.
    functions.set(start[2], code.slice(start.index, end).replace(/@(?!workgroup_size)\w+\s*(?:\([^)]*\))?/g, ''));
  }
  const reached = new Set([entryPoint]);
  for (const name of reached) {
    const text = functions.get(name) ?? '';
    const locals = new Set(text.match(/(?<=\b(?:let|var|const)\s+)\w+|(?<=[(,]\s*)\w+(?=\s*:)/g));
    for (const used of text.match(/(?<![.\w])[a-z_]\w*/gi) ?? []) if (!locals.has(used)) reached.add(used);
  }
  return reached;
}

/** WGSL may use a constant before it is declared, but wgsl_reflect then gets the length of an array wrong. */
export function withConstantsFirst(code: string): string {
  const declaration = /^const (\w+)[^;]*;/gm;
  const waiting = new Map(Array.from(code.matchAll(declaration), ([text, name]) => [name, text]));
  let ordered = '';
  const place = (name: string): void => {
    const text = waiting.get(name);
    if (!text) return;
    waiting.delete(name);
    for (const used of text.match(/\w+/g) ?? []) place(used);
    ordered += `${text}\n`;
  };
  for (const name of waiting.keys()) place(name);
  return ordered + code.replace(declaration, '');
}
