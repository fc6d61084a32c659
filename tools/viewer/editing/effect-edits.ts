// Edits to an effect's definition. Each gives another definition.
import {
  defineEffect,
  type EffectDefinition,
  type EffectFieldSpec,
  effectPresets,
  type LayerDefinition,
  type PresetName,
  RepriseError,
} from 'reprise';
import { isPlain, type Plain } from '../json-text.ts';
import { freeName, type Path, valueAt, withValue } from '../json-values.ts';

export interface ListedLayer {
  readonly layer: LayerDefinition;
  readonly path: Path;
  readonly depth: number;
}

/** The parts that a varying value may have. They are multiplied. */
export type Variation = 'range' | 'curve' | 'envelope';

const sparks = { lifetime: 1.5, speed: 4, gravity: 0.5, size: 0.15, color: [6, 3, 1] };

/** What a new effect starts as. */
export const blankEffect: EffectDefinition = {
  format: 1,
  layers: [
    {
      name: 'sparks',
      rate: 60,
      shape: { angle: 25 },
      ...sparks,
      opacity: {
        curve: [
          [0, 1],
          [1, 0],
        ],
      },
    },
  ],
};

/** Every layer, each after its parent. */
export function layersOf(
  { layers }: Pick<EffectDefinition, 'layers'>,
  path: Path = ['layers'],
  depth = 0,
): ListedLayer[] {
  return layers.flatMap((layer, index) => [
    { layer, path: [...path, index], depth },
    ...layersOf({ layers: layer.children ?? [] }, [...path, index, 'children'], depth + 1),
  ]);
}

/** Sets a value, or with `undefined` clears it, together with an object or a list that this leaves empty. */
export function withField(definition: EffectDefinition, path: Path, value: unknown): EffectDefinition {
  const changed = withValue(definition, path, value);
  const holder = path.slice(0, -1);
  const isEmpty = value === undefined && holder.length > 1 && Object.keys(valueAt(changed, holder) ?? {}).length === 0;
  return isEmpty ? withField(changed, holder, undefined) : changed;
}

/**
 * An effect refuses a field or a parameter that could do nothing, and a shape without its radius, so some changes
 * cannot be made one field at a time. This drops and adds what the change at `edited` calls for, and says what.
 */
export function reconciled(given: EffectDefinition, edited: Path): { definition: EffectDefinition; notes: string[] } {
  const notes: string[] = [];
  for (let definition = given; ; ) {
    try {
      defineEffect(definition);
      return { definition, notes };
    } catch (error) {
      const { path = [], message } = error as RepriseError;
      const name = path.slice(path.findLastIndex((key) => typeof key === 'number') + 1).join('.');
      const isEdited = path.every((key, at) => at >= edited.length || key === edited[at]);
      const isThere = valueAt(definition, path) !== undefined;
      // A name that is near to a known one is followed by that, and is more likely a slip.
      const parameter = /has no parameter "(\w+)"$/.exec(message)?.[1];
      if (parameter && !definition.parameters?.[parameter]) {
        definition = withValue(definition, ['parameters', parameter], 1);
        notes.push(`"${parameter}" is a new parameter, which is 1.`);
      } else if (!isEdited && isThere && message.includes('would have no effect')) {
        definition = withField(definition, path, undefined);
        notes.push(`That leaves no use for ${name}, which went too.`);
      } else if (!isEdited && !isThere && name === 'shape.radius') definition = withValue(definition, path, 0.5);
      // Anything else is for the worker to judge, which also has the files that the effect names.
      else return { definition, notes };
    }
  }
}

/** Adds a copy of a layer after it, or a new layer at the top or as its child. Also gives the new layer's name. */
export function withNewLayer(
  definition: EffectDefinition,
  how: 'layer' | 'child' | 'copy',
  { layer, path }: ListedLayer,
): [EffectDefinition, string] {
  const taken = new Set(layersOf(definition).map((one) => one.layer.name));
  const renamed = (one: LayerDefinition): LayerDefinition => {
    const name = freeName(one.name, (other) => taken.has(other));
    taken.add(name);
    return { ...one, name, ...(one.children && { children: one.children.map(renamed) }) };
  };
  const fresh = { name: how, ...(how === 'child' ? { at: 'death' as const, burst: 6 } : { burst: 30 }), ...sparks };
  const added = renamed(how === 'copy' ? structuredClone(layer) : fresh);
  const listPath = { layer: ['layers'], child: [...path, 'children'], copy: path.slice(0, -1) }[how];
  const list = (valueAt(definition, listPath) ?? []) as LayerDefinition[];
  const at = how === 'copy' ? (path.at(-1) as number) + 1 : list.length;
  return [withValue(definition, listPath, list.toSpliced(at, 0, added)), added.name];
}

export function withoutLayer(definition: EffectDefinition, { path }: ListedLayer): EffectDefinition {
  if (path.length === 2 && definition.layers.length === 1)
    throw new RepriseError('An effect needs at least one layer.');
  return withField(definition, path, undefined);
}

export function variationsOf({ form }: EffectFieldSpec): Variation[] {
  const all = {
    never: [],
    birth: ['range', 'envelope'],
    emission: ['range', 'curve'],
    life: ['range', 'curve', 'envelope'],
  };
  return all[form?.varies ?? 'never'] as Variation[];
}

export const hasVariation = (value: unknown, part: Variation): boolean =>
  isPlain(value) && value[part === 'range' ? 'min' : part] !== undefined;

/** Gives a value a range or a curve that changes nothing yet, or takes one away. `one` is what multiplies by 1. */
export function toggledVariation(value: unknown, part: Variation, one: unknown): unknown {
  const { min, max, by, power, ...others } = (isPlain(value) ? value : {}) as Plain;
  if (!hasVariation(value, part)) {
    const start = isPlain(value) ? one : value;
    const added =
      part === 'range'
        ? { min: start, max: start }
        : {
            [part]: [
              [0, start],
              [1, start],
            ],
          };
    return { ...(isPlain(value) && value), ...added };
  }
  const left = part === 'range' ? others : withValue(value as Plain, [part], undefined);
  if (!left.curve && !left.envelope) {
    if (left.min === undefined) return part === 'range' ? max : valueAt(value, [part, 0, 1]);
    return withValue(left, ['smooth'], undefined);
  }
  return left;
}

/** The preset that a value names, in any letter case. */
export function presetNamed(value: unknown): PresetName | undefined {
  return (Object.keys(effectPresets) as PresetName[]).find((name) => name.toLowerCase() === `${value}`.toLowerCase());
}
