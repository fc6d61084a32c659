import { type Path, RepriseError, refuseValue, showPath, showValue } from '../../engine/error.ts';
import { type Field, field } from '../../engine/fields/field.ts';
import { isPlain, type Plain, parseField, parseFields } from '../../engine/fields/parse.ts';
import {
  type CompiledLayer,
  definitionFields,
  type EffectAsset,
  type EffectDefinition,
  type EffectFiles,
  effectFormat,
} from './definition.ts';
import { type Expression, isReservedName, namesIn, parseExpression, type Quantity } from './expressions.ts';
import { layerFields } from './layer.ts';
import type { Layer } from './layer-types.ts';
import { effectLimits } from './limits.ts';
import { isBuiltInMesh } from './meshes.ts';
import { limitFault, planEffect } from './plan.ts';
import { resolveFields, type Scope } from './resolve.ts';
import { checkLayer, type Judged } from './rules.ts';
import { checkShader, isShaderPath } from './shader.ts';

export type CompiledEffect = Omit<EffectAsset, 'hash'>;

/** Stands for a list of layers among the known fields, so that a misspelling of its name gets a hint. */
const childrenField = field.optional(field.boolean());

function parameterField(name: string, given: unknown, written: unknown): Field<unknown> {
  const path = ['parameters', name];
  if (!/^[a-z_]\w*$/i.test(name) || isReservedName(name))
    throw new RepriseError(`${showValue(name)} cannot name a parameter; use a word that names no function`, { path });
  const { kind: chosen, ...details } = isPlain(given) ? given : { default: given, kind: undefined };
  const isColor = /colou?r$/i.test(name) || typeof (isPlain(written) ? written.default : written) === 'string';
  const kind = chosen ?? (Array.isArray(details.default) ? (isColor ? 'color' : 'vector') : typeof details.default);
  const makers = { number: field.number, boolean: field.boolean, vector: field.vec3, color: field.color };
  const spec = makers[kind as 'number']({ ...(kind === 'color' && { max: 60_000 }), ...details });
  parseField(spec, details.default, path);
  return spec;
}

/** The defaults that depend on a layer's other fields. */
function withOwnDefaults(parsed: Plain, given: Plain, isChild: boolean): Plain {
  const { kind } = parsed;
  const blend = parsed.blend ?? (kind === 'mesh' || kind === 'volume' || kind === 'decal' ? 'lit' : 'additive');
  const facing = parsed.facing ?? (kind === 'sprite' || kind === 'ribbon' ? 'camera' : 'fixed');
  const shade = kind === 'decal' ? (given.texture ? 1 : 0.02) : Number(blend === 'lit' || given.heat === undefined);
  return {
    at: isChild ? (given.rate === undefined ? 'birth' : 'life') : 'start',
    look: kind === 'mesh' ? 'solid' : blend === 'additive' ? 'glow' : 'soft',
    softness: facing === 'fixed' || kind === 'mesh' ? 0 : 0.8,
    color: [shade, shade, shade],
    blend,
    facing,
    ...parsed,
  };
}

/** Checks a definition, layer by layer. */
class Compiler {
  readonly layers: CompiledLayer[] = [];
  readonly expressions = new Map<string, Expression>();
  readonly #scope: Scope;
  /** How many expressions have been met so far, counting repeats. */
  #met = 0;

  constructor(
    defaults: Readonly<Record<string, Quantity>>,
    private readonly effectEnds: boolean,
  ) {
    const expressionOf = (text: string, path: Path): Expression => {
      this.#met++;
      if (!this.expressions.has(text)) this.expressions.set(text, parseExpression(text, Object.keys(defaults), path));
      return this.expressions.get(text) as Expression;
    };
    this.#scope = { values: defaults, expressionOf, isStrict: true };
  }

  addHeader(header: Plain): void {
    resolveFields(definitionFields, header, [], this.#scope);
  }

  addLayers(given: unknown, path: Path, parent?: Judged, parentIndex = -1): void {
    if (!Array.isArray(given) || (given.length === 0 && !parent)) throw refuseValue(path, given, 'a list of layers');
    for (const [index, layer] of given.entries()) this.#addLayer(layer, [...path, index], parent, parentIndex);
  }

  #addLayer(input: unknown, path: Path, parent: Judged | undefined, parentIndex: number): void {
    const refuse = (message: string): RepriseError => new RepriseError(`${showPath(path)} ${message}`, { path });
    if (!isPlain(input)) throw refuseValue(path, input, 'a layer: an object with a "name"');
    if (this.layers.length === effectLimits.layers) throw refuse(`is past the limit of ${effectLimits.layers} layers`);
    if (path.length > 2 * effectLimits.depth)
      throw refuse(`is past the limit of ${effectLimits.depth} layers within each other`);
    const { children = [], ...given } = input;
    const parsed: Plain = parseFields({ ...layerFields, children: childrenField }, given, path);
    if (!parsed.name || this.layers.some(({ fixed }) => fixed.name === parsed.name))
      throw refuseValue([...path, 'name'], parsed.name, 'a name that no other layer has');
    const [fixed, varying]: Plain[] = [{}, {}];
    for (const [name, value] of Object.entries(withOwnDefaults(parsed, given, parent !== undefined))) {
      const before = this.#met;
      Object.assign(fixed, resolveFields(layerFields, { [name]: value }, path, this.#scope));
      if (this.#met > before) varying[name] = value;
    }
    const has = (name: string): boolean =>
      (name.split('.').reduce<unknown>((holder, key) => (holder as Plain | undefined)?.[key], given) ?? false) !==
      false;
    const hasChildren = Array.isArray(children) && children.length > 0;
    const layer = fixed as unknown as Layer;
    const judged = { layer, has, parent, hasChildren, effectEnds: this.effectEnds };
    checkLayer(judged, given, path);
    const index = this.layers.push({ path, parent: parentIndex, fixed: layer, varying }) - 1;
    this.addLayers(children, [...path, 'children'], judged, index);
  }
}

/** A file that an effect names, what it must be, and the place that names it. */
export interface NamedFile {
  readonly src: string;
  readonly holds: 'levels' | 'model' | 'text';
  readonly path: Path;
}

export function filesNamedBy({ layers }: Pick<EffectAsset, 'layers'>): NamedFile[] {
  return layers.flatMap(({ fixed: { texture, shape, mesh, wgsl }, path }) => {
    const named = (src: string | undefined | false, holds: NamedFile['holds'], ...place: string[]): NamedFile[] =>
      typeof src === 'string' ? [{ src, holds, path: [...path, ...place] }] : [];
    return [
      ...(['src', 'motion', 'sixWay'] as const).flatMap((key) => named(texture?.[key], 'levels', 'texture', key)),
      ...named(shape.src, 'model', 'shape', 'src'),
      ...named(!isBuiltInMesh(mesh) && mesh, 'model', 'mesh'),
      ...named(isShaderPath(wgsl) && wgsl, 'text', 'wgsl'),
    ];
  });
}

/** Checks all of a definition that does not depend on the files that it names. */
export function compileDefinition(definition: unknown): CompiledEffect {
  if (!isPlain(definition)) throw refuseValue(['effect'], definition, 'an object with "layers"');
  const { layers, ...rest } = definition;
  if (typeof rest.format === 'number' && rest.format > effectFormat) {
    const message = `this effect has format ${rest.format}, from a newer Reprise; this one reads up to ${effectFormat}`;
    throw new RepriseError(message, { path: ['format'] });
  }
  const header: Plain = parseFields({ ...definitionFields, layers: childrenField }, rest, []);
  const written = (rest.parameters ?? {}) as Plain;
  const parameters = Object.keys(written)
    .filter((name) => written[name] !== undefined)
    .map((name) => [name, parameterField(name, (header.parameters as Plain)[name], written[name])] as const);
  const defaults = Object.fromEntries(
    parameters.map(([name, spec]) => [name, Array.isArray(spec.default) ? spec.default : Number(spec.default)]),
  );
  const compiler = new Compiler(defaults, header.duration !== undefined);
  compiler.addHeader(header);
  compiler.addLayers(layers, ['layers']);
  const used = [...compiler.expressions.values()].flatMap(namesIn);
  const path = ['parameters', Object.keys(defaults).find((name) => !used.includes(name)) ?? ''];
  if (path[1]) throw new RepriseError(`${showPath(path)} would have no effect: no expression names it`, { path });
  return {
    type: 'effect',
    definition: definition as unknown as EffectDefinition,
    parameters: Object.fromEntries(parameters),
    defaults,
    layers: compiler.layers,
    expressions: Object.fromEntries(compiler.expressions),
    named: {},
    isFromReplay: false,
  };
}

/** Gives an effect the files that it names, and checks the rest. */
export function withFiles(effect: CompiledEffect, files: EffectFiles): CompiledEffect {
  const named = filesNamedBy(effect).map(({ src, holds, path }) => {
    if (Object.hasOwn(files, src) && files[src][holds] !== undefined) return [src, files[src]] as const;
    const message = `${showPath(path)} is ${showValue(src)}, which is not loaded: await loadEffect() in place of defineEffect()`;
    throw new RepriseError(message, { path });
  });
  const whole = { ...effect, named: Object.fromEntries(named) };
  for (const { fixed, path } of whole.layers)
    if (fixed.wgsl !== undefined) checkShader(fixed.wgsl, whole.named, [...path, 'wgsl']);
  const plan = planEffect(whole as EffectAsset, { isStrict: true });
  for (const { layer, start, duration, timeScale, index, chain } of plan.layers) {
    const { path } = whole.layers[index];
    const late = layer.bursts.findIndex(({ time }) => time * timeScale >= duration);
    const idle =
      chain.length === 1 && layer.at === 'start' && start > 0 && start >= plan.stop
        ? ['start']
        : late >= 0 && ['bursts', late];
    if (idle)
      throw new RepriseError(`${showPath([...path, ...idle])} would have no effect: it comes after the "duration"`, {
        path: [...path, ...idle],
      });
  }
  const fault = limitFault(plan);
  if (fault) throw fault;
  return whole;
}
