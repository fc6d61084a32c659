import type { Component } from '../component.ts';
import { describeField } from '../fields/describe.ts';
import type { FieldSpec, Fields, Range } from '../fields/field.ts';
import { sceneFields, sceneFormat, timeField } from './scene.ts';

/** JSON Schema, draft 7: the newest that editors read whole. */
export type JsonSchema = { readonly [keyword: string]: unknown };

const nothing = { type: 'null' };
const entityName = { type: 'string', minLength: 1 };

const numberIn = ({ min, max }: Range, type = 'number'): JsonSchema => ({ type, minimum: min, maximum: max });
export const listOf = (items: JsonSchema, minItems?: number, maxItems = minItems): JsonSchema => ({
  type: 'array',
  items,
  minItems,
  maxItems,
});
export const objectOf = (properties: object, required: readonly string[] = []): JsonSchema => ({
  type: 'object',
  properties,
  required: required.length ? required : undefined,
  additionalProperties: false,
});
export const reference = (name: string): JsonSchema => ({ $ref: `#/definitions/${name}` });

/** A schema's patterns take no flags, so each letter is given in both cases. */
function anyCase(word: string): string {
  return word
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
}

function valueSchema(spec: FieldSpec): JsonSchema {
  const notAllZero = { contains: { not: { const: 0 } } };
  switch (spec.kind) {
    case 'number':
      return numberIn(spec, spec.integer ? 'integer' : 'number');
    case 'vector': {
      const part = { ...numberIn(spec), not: spec.nonZero === 'each' ? { const: 0 } : undefined };
      return { ...listOf(part, spec.size), ...(spec.nonZero === 'any' && notAllZero) };
    }
    case 'color':
      return { anyOf: [listOf(numberIn(spec), 3), { type: 'string', pattern: '^#[0-9a-fA-F]{6}$' }] };
    case 'quaternion':
      return { ...listOf(numberIn({}), 4), ...notAllZero };
    case 'boolean':
      return { type: 'boolean' };
    case 'string':
    case 'asset':
      return { type: 'string' };
    case 'entity':
      return { anyOf: [{ type: 'string' }, numberIn({ min: 0, max: 0xffffffff }, 'integer')] };
    case 'choice':
      // The first is for completion, and the second allows what loading allows.
      return {
        anyOf: [{ enum: spec.choices }, { type: 'string', pattern: `^(${spec.choices.map(anyCase).join('|')})$` }],
      };
    case 'grid':
      return listOf(listOf(numberIn(spec), spec.minSide, spec.maxSide), spec.minSide, spec.maxSide);
    case 'list':
      return listOf(fieldSchema(spec.item), spec.minLength, spec.maxLength);
    case 'object': {
      const isRequired = ([, inner]: [string, FieldSpec]): boolean =>
        inner.default === undefined && !inner.optional && !inner.derived;
      const required = Object.entries(spec.fields).filter(isRequired);
      return objectOf(
        propertiesOf(spec.fields),
        required.map(([name]) => name),
      );
    }
    case 'record':
      return { type: 'object', additionalProperties: valueSchema(spec.item), maxProperties: spec.maxLength };
    case 'either':
      return { anyOf: spec.options.map(valueSchema) };
  }
}

function fieldSchema(spec: FieldSpec): JsonSchema {
  const accepts = describeField(spec);
  const unit = spec.unit && !accepts.includes(` ${spec.unit}`) ? ` (${spec.unit})` : '';
  return {
    description: `${spec.description ? `${spec.description}. ` : ''}It must be ${accepts}${unit}.`,
    default: spec.default,
    ...(spec.optional ? { anyOf: [valueSchema(spec), nothing] } : valueSchema(spec)),
  };
}

export function propertiesOf(fields: Fields): Record<string, JsonSchema> {
  return Object.fromEntries(Object.entries(fields).map(([name, spec]) => [name, fieldSchema(spec)]));
}

/** The schema of a whole file, which may have comments and trailing commas. */
export function schemaOfFile(title: string, body: JsonSchema): JsonSchema {
  // Visual Studio Code reads these two, and would otherwise mark both in a .json file.
  const leniency = { allowComments: true, allowTrailingCommas: true };
  // This drops the keywords that are `undefined`.
  return JSON.parse(
    JSON.stringify({ $schema: 'http://json-schema.org/draft-07/schema#', title, ...leniency, ...body }),
  );
}

/**
 * What each field of a scene file may hold. It refuses nothing that loads. So it requires none of a component's
 * fields, which `defaults` may give or `set` leave as they are.
 */
export function schemaOfScenes(components: readonly Component[]): JsonSchema {
  const byName = (make: (component: Component) => JsonSchema, prefix = ''): Record<string, JsonSchema> =>
    Object.fromEntries(components.map((component) => [prefix + component.name, make(component)]));
  const members = byName(({ name, description }) => ({
    description,
    anyOf: [reference(`component.${name}`), nothing],
  }));
  const entity = objectOf({
    name: { description: 'Unique in the world', anyOf: [entityName, nothing] },
    parent: fieldSchema({ kind: 'entity', optional: true, description: 'What it moves with, and is removed with' }),
    ...members,
  });
  const actions = {
    spawn: reference('entity'),
    set: { allOf: [reference('entity'), { type: 'object', properties: { name: entityName }, required: ['name'] }] },
    remove: { type: 'string', description: "An entity's name" },
  };
  const entry = {
    ...objectOf({ time: fieldSchema(timeField), ...actions }, ['time']),
    oneOf: Object.keys(actions).map((action) => ({ required: [action] })),
  };
  return schemaOfFile('Reprise scene', {
    ...objectOf(
      {
        ...propertiesOf({ ...sceneFields, format: { kind: 'number', integer: true, min: 1, max: sceneFormat } }),
        defaults: { description: 'Fields that every component of a kind starts from', ...objectOf(members) },
        entities: listOf(reference('entity')),
        timeline: listOf(entry),
      },
      ['entities'],
    ),
    definitions: { entity, ...byName(({ fields }) => objectOf(propertiesOf(fields)), 'component.') },
  });
}
