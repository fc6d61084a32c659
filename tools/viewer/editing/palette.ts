import { type FieldSpec, math, type Vec3 } from 'reprise';
import type { Plain } from '../json-text.ts';
import { rounded } from '../json-values.ts';
import type { ComponentSpec } from '../protocol.ts';

/** Something that can be added to a scene. */
export interface PaletteEntry {
  readonly component: ComponentSpec;
  /** The preset or the kind, for a component that has them. */
  readonly variant?: string;
  /** What the component starts with. */
  readonly fields: Plain;
  /** It happens at a time, as an explosion does, and so is added at the playhead. */
  readonly isEvent: boolean;
  /** It is made from a file, which the user must give. */
  readonly needsFile: boolean;
  /** The field that takes that file, unless it is placed as a dropped one is. */
  readonly fileField?: string;
}

const box = { shape: { kind: 'box' } };
const pool = { water: { shape: 'rectangle', halfExtents: [5, 5], depth: 1 } };

/** These are accepted alone, but would then do nothing. */
const companions: Readonly<Record<string, Plain>> = {
  ...Object.fromEntries(['material', 'body', 'breakable', 'flammable', 'blastTarget'].map((name) => [name, box])),
  character: { shape: { kind: 'capsule' } },
  vehicle: { ...box, body: {} },
  flow: pool,
};

/** How far above a surface each is put, in metres. A solid stands on it. */
const heights: Readonly<Record<string, number>> = { light: 2, camera: 2, projectile: 1, water: 0.6, explosion: 0.1 };
const solidHeights: Readonly<Record<string, number>> = { box: 0.5, sphere: 0.5, cylinder: 0.5, capsule: 1 };

/** Level ground, with a hollow 12 m across and 1 m deep that can hold a pond. */
function hollowGround(): Plain {
  const steps = Array.from({ length: 25 }, (_, at) => 2 * at - 24);
  const heightAt = (x: number, z: number): number => math.smoothstep(2, 7, Math.hypot(x, z)) - 1;
  return {
    size: [48, 48],
    heights: rounded(
      steps.map((z) => steps.map((x) => heightAt(x, z))),
      2,
    ),
  };
}

/** What makes a variant worth looking at, where its defaults do not. */
const extras: Readonly<Record<string, () => Plain>> = {
  'shape terrain': hollowGround,
  'water murkyPond': () => ({ shape: 'rectangle', halfExtents: [7, 7], depth: 1.5 }),
};
const madeFromFiles = ['shape mesh', 'sky map'];

const isRequired = (spec: FieldSpec): boolean => spec.default === undefined && !spec.optional && !spec.derived;

/** A value that a field takes: its default, or else the plainest one. */
export function starterValue(spec: FieldSpec): unknown {
  if (spec.default !== undefined) return spec.default;
  const within = (value: number, { min = -Infinity, max = Infinity }): number => math.clamp(value, min, max);
  switch (spec.kind) {
    case 'number':
      return within(1, spec);
    case 'vector':
      return Array.from({ length: spec.size }, () => within(spec.nonZero ? 1 : 0, spec));
    case 'color':
      return [1, 1, 1];
    case 'quaternion':
      return [0, 0, 0, 1];
    case 'boolean':
      return false;
    case 'choice':
      return spec.choices[0];
    case 'list':
      return Array.from({ length: spec.minLength ?? 0 }, () => starterValue(spec.item));
    case 'object':
      return requiredFields(spec.fields);
    case 'record':
      return {};
    case 'either':
      return starterValue(spec.options[0]);
    default:
      return '';
  }
}

export function requiredFields(fields: ComponentSpec['fields']): Plain {
  const required = Object.entries(fields).filter(([, spec]) => isRequired(spec));
  return Object.fromEntries(required.map(([key, spec]) => [key, starterValue(spec)]));
}

/** The field that a component must be given a file in, if it has one. */
export function requiredFile({ fields }: ComponentSpec): string | undefined {
  return Object.keys(fields).find((key) => fields[key].kind === 'asset' && isRequired(fields[key]));
}

function entriesOf(component: ComponentSpec): PaletteEntry[] {
  const { name, fields } = component;
  const key = ['preset', 'kind'].find((key) => fields[key]?.kind === 'choice');
  const variants = key ? (fields[key] as FieldSpec & { kind: 'choice' }).choices : [undefined];
  const fileField = requiredFile(component);
  return variants.map((variant) => ({
    component,
    variant,
    fields: { ...requiredFields(fields), ...(key && { [key]: variant }), ...extras[`${name} ${variant}`]?.() },
    isEvent: fields.startTime !== undefined,
    needsFile: fileField !== undefined || madeFromFiles.includes(`${name} ${variant}`),
    fileField,
  }));
}

/** An entry for each component, or for each of its presets or kinds. */
export const paletteOf = (components: readonly ComponentSpec[]): PaletteEntry[] => components.flatMap(entriesOf);

/** Names an entity, and stands it at a point. What is endless, or is no thing, has no place. */
function placed({ component, variant }: PaletteEntry, { transform: _, ...entity }: Plain, point: Vec3): Plain {
  const byVariant = ['shape', 'effect', 'water'].includes(component.name);
  const name = component.name === 'transform' ? 'group' : byVariant ? variant : component.name;
  const kind = `${(entity.shape as Plain | undefined)?.kind}`;
  if (component.unique || entity.parent || kind === 'plane' || kind === 'terrain') return { name, ...entity };
  const height = solidHeights[kind] ?? heights[entity.water ? 'water' : component.name] ?? 0;
  return { name, transform: { position: rounded(math.vec3.add(point, [0, height, 0]), 2) }, ...entity };
}

/**
 * The entities to try in turn for an entry, since a definition does not say what else it needs: other components, the
 * `chosen` entities in its fields, or one of them as its parent.
 */
export function candidatesOf(entry: PaletteEntry, point: Vec3, chosen: readonly number[]): Plain[] {
  const { name, fields } = entry.component;
  const links = Object.keys(fields).filter((key) => fields[key].kind === 'entity');
  const linked = Object.fromEntries(links.slice(0, chosen.length).map((key, at) => [key, chosen[at]]));
  const own = { [name]: entry.fields };
  const alone = [companions[name] ?? {}, box, { ...box, body: {} }, pool].map((others) => ({ ...others, ...own }));
  const onChosen = chosen.length ? [{ [name]: { ...entry.fields, ...linked } }, { parent: chosen.at(-1), ...own }] : [];
  return [...alone, ...onChosen].map((entity) => placed(entry, entity, point));
}
