import { type FieldSpec, math, type Vec3 } from 'reprise';
import type { Plain } from '../json-text.ts';
import { rounded } from '../json-values.ts';
import type { ComponentSpec } from '../protocol.ts';

/** Something that can be added to a scene. */
export interface PaletteEntry {
  readonly component: string;
  /** The preset or the kind, for a component that has them. */
  readonly variant?: string;
  readonly description?: string;
  /** Entities to try in turn, since a definition does not say which other components it needs. */
  readonly candidates: readonly Plain[];
  /** It happens at a time, as an explosion does, and so is added at the playhead. */
  readonly isEvent: boolean;
  /** It is made from a file, which the user must give. */
  readonly needsFile: boolean;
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

function entriesOf({ name, description, fields }: ComponentSpec): PaletteEntry[] {
  const key = ['preset', 'kind'].find((key) => fields[key]?.kind === 'choice');
  const variants = key && name !== 'body' ? (fields[key] as FieldSpec & { kind: 'choice' }).choices : [undefined];
  return variants.map((variant) => {
    const title = `${name} ${variant}`;
    const own = {
      [name]: { ...requiredFields(fields), ...(variant && { [key as string]: variant }), ...extras[title]?.() },
    };
    const others = [companions[name] ?? {}, box, { ...box, body: {} }, pool];
    const candidates = others.map((other) => ({ ...other, ...own }));
    const isEvent = fields.startTime !== undefined;
    return { component: name, variant, description, candidates, isEvent, needsFile: madeFromFiles.includes(title) };
  });
}

/** An entry for each component, or for each of its presets or kinds. */
export const paletteOf = (components: readonly ComponentSpec[]): PaletteEntry[] => components.flatMap(entriesOf);

/** One of an entry's candidates, named and standing at a point. What is endless, or is no thing, has no place. */
export function placed({ component, variant }: PaletteEntry, entity: Plain, point: Vec3, isUnique = false): Plain {
  const name =
    component === 'transform' ? 'group' : ['shape', 'effect', 'water'].includes(component) ? variant : component;
  const kind = `${(entity.shape as Plain | undefined)?.kind}`;
  if (isUnique || kind === 'plane' || kind === 'terrain') return { name, ...entity };
  const height = solidHeights[kind] ?? heights[entity.water ? 'water' : component] ?? 0;
  const { transform: _, ...others } = entity;
  return { name, transform: { position: rounded(math.vec3.add(point, [0, height, 0]), 2) }, ...others };
}
