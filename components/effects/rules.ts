// A field that could have no effect is refused, since it is nearly always a mistake that would cost its author an hour.
import { type Path, RepriseError, showPath } from '../../engine/error.ts';
import type { Fields } from '../../engine/fields/field.ts';
import { isPlain, type Plain } from '../../engine/fields/parse.ts';
import { layerFields } from './layer.ts';
import type { Layer } from './layer-types.ts';
import { isStepped } from './plan.ts';
import type { EffectFieldSpec } from './values.ts';

/** A layer, as the rules see it. */
export interface Judged {
  readonly layer: Layer;
  /** Whether a field, or a field of one, was written. Its name is given as `texture.motion`. */
  has(name: string): boolean;
  readonly parent: Judged | undefined;
  readonly hasChildren: boolean;
  /** Whether the effect's definition has a `duration`. */
  readonly effectEnds: boolean;
}

/** Some fields, when they would do nothing, and what they need. */
type Rule = readonly [fields: string, isIdle: (judged: Judged) => unknown, needs: string];

const hasAny = ({ has }: Judged, names: string): boolean => names.split(' ').some(has);
const streams = (judged: Judged): boolean => hasAny(judged, 'rate rateByDistance');
const isChild = ({ parent }: Judged): boolean => parent !== undefined;
const isHeld = ({ has }: Judged): boolean => has('hold');
const isDrawnOut = ({ layer }: Judged): boolean => layer.facing === 'velocity' || layer.facing === 'upright';
const isFlipbook = ({ layer: { texture } }: Judged): boolean =>
  texture !== undefined && texture.columns * texture.rows > 1;
const isPlainLook = ({ layer, has }: Judged): boolean =>
  ['glow', 'soft', 'solid'].includes(layer.look) && !has('erosion') && !has('distortion') && !has('wgsl');
const moves = (judged: Judged): boolean =>
  hasAny(judged, 'velocity speed gravity drag acceleration curl attractor inherit.velocity');

/** Whether its births have a place from 0 to 1, for an envelope or a curve of its rate. */
function hasSpan(judged: Judged): boolean {
  const { layer, has, effectEnds } = judged;
  return (
    has('duration') || (isChild(judged) ? layer.at === 'life' : effectEnds) || !(streams(judged) || isHeld(judged))
  );
}

const rules: readonly Rule[] = [
  ['bursts loop rateByDistance hold', isChild, 'a layer of the effect itself, and not a child'],
  ['inherit.size inherit.color alignToParent', (judged) => !isChild(judged), 'a child'],
  ['burst', ({ layer }) => layer.at === 'life', 'a moment to burst at: "at" of "birth", "impact" or "death"'],
  [
    'rate',
    ({ layer, has }) => layer.at !== 'life' && layer.at !== 'start' && !has('duration'),
    'a "duration", or "at": "life"',
  ],
  ['loop', ({ has, layer }) => layer.loop && !has('duration'), 'a "duration" to repeat'],
  ['loop rateByDistance hold fadeOut', ({ layer }) => layer.at === 'end', 'a layer that starts before the effect ends'],
  [
    'duration',
    (judged) => !streams(judged) && !hasAny(judged, 'loop bursts hold'),
    'a "rate", "bursts", "hold" or "loop"',
  ],
  ['jitter', (judged) => !streams(judged), 'a "rate" or a "rateByDistance"'],
  [
    'rate rateByDistance bursts loop collision curl attractor speedLimit gravity acceleration velocity speed drag',
    isHeld,
    'a layer with no "hold"',
  ],
  ['hold', ({ hasChildren }) => hasChildren, 'a layer with no children'],
  [
    'follow',
    ({ layer }) => layer.at === 'death' || layer.at === 'impact',
    'a parent that still moves: "at" of "birth" or "life"',
  ],
  ['follow', (judged) => isChild(judged) && judged.hasChildren, 'a child that has no children of its own'],
  ['inherit.velocity', ({ layer }) => layer.follow, 'a layer that does not "follow"'],
  ['wind', (judged) => !hasAny(judged, 'drag lean'), '"drag", through which the wind acts'],
  ['steps', ({ layer }) => !isStepped(layer), '"curl", "attractor", "speedLimit" or a curve of "drag"'],
  ['collision speedLimit', (judged) => !moves(judged), 'a velocity or a force that moves the particle'],
  ['collision', ({ has }) => has('orbit'), 'a layer with no "orbit", which turns a path after it has been flown'],
  ['collision.restitution collision.friction', ({ layer }) => !layer.collision?.bounces, '"bounces" of 1 or more'],
  ['stretch length pivot lean', (judged) => !isDrawnOut(judged), '"facing" of "velocity" or "upright"'],
  ['pivot lean', ({ has }) => !has('length'), 'a "length"'],
  [
    'rotation spin proportions',
    (judged) => judged.layer.kind === 'sprite' && isDrawnOut(judged),
    'a sprite that is not drawn out',
  ],
  [
    'rotation spin',
    (judged) => judged.layer.facing === 'camera' && isPlainLook(judged) && !hasAny(judged, 'texture proportions'),
    'a look that is not round, a "texture" or "proportions"',
  ],
  ['tumble', ({ layer }) => layer.facing !== 'fixed', '"facing": "fixed"'],
  ['look mark', ({ has }) => has('texture'), 'a layer with no "texture"'],
  ['noiseScale churn', isPlainLook, 'a look with noise in it, "erosion" or "distortion"'],
  ['flameColor', ({ has }) => !has('heat'), '"heat"'],
  ['flameColor', ({ has }) => has('gradient'), 'a volume with no "gradient"'],
  ['look', ({ layer, has }) => layer.look === 'flame' && !has('heat'), '"heat", to be a flame'],
  ['castsShadow', ({ layer }) => layer.castsShadow && layer.blend === 'additive', 'a "blend" that hides light'],
  ['texture.frame texture.blendFrames texture.motion', (judged) => !isFlipbook(judged), '"columns" or "rows" above 1'],
  ['texture.motion', ({ layer }) => !layer.texture?.blendFrames, '"blendFrames"'],
  ['texture.motionScale', ({ has }) => !has('texture.motion'), '"motion"'],
  ['texture.sixWay', ({ layer }) => layer.blend !== 'lit' || layer.kind !== 'sprite', 'a sprite with "blend": "lit"'],
  [
    'texture.motion texture.repeat texture.scroll texture.blendFrames',
    ({ layer }) => layer.kind === 'decal',
    'a layer that is not a decal',
  ],
  [
    'opacity',
    ({ layer }) => layer.kind === 'volume' && layer.form !== 'flames',
    'a layer that is not a cloud, which thins by itself',
  ],
  ['color burnTime gradient', ({ layer }) => layer.form === 'flames', 'a layer that is not flames'],
  ['form', ({ layer, has }) => layer.form === 'flames' && !has('heat'), '"heat", to be flames'],
  ['gradient', ({ layer, has }) => layer.form === 'water' || !has('heat'), 'a volume with "heat", and so with fire'],
  ['heat', ({ layer }) => layer.kind === 'volume' && layer.form === 'water', 'a volume that is not a spout of water'],
  ['dustColor', ({ layer }) => layer.form !== 'ground', '"form": "ground"'],
  ['inputs reach', ({ has }) => !has('wgsl'), '"wgsl"'],
  ['shape.thickness', ({ has }) => !has('shape.radius'), 'a "radius"'],
];

function refuseIdle(path: Path, needs: string): never {
  throw new RepriseError(`${showPath(path)} would have no effect: it needs ${needs}`, { path });
}

function checkVarying(given: Plain, path: Path, judged: Judged): void {
  const has = (name: string): boolean => given[name] !== undefined && given[name] !== null;
  if (has('min') !== has('max')) throw new RepriseError(`${showPath(path)} needs both "min" and "max"`, { path });
  if (!['min', 'curve', 'envelope'].some(has))
    throw new RepriseError(`${showPath(path)} needs "min" and "max", a "curve" or an "envelope"`, { path });
  for (const name of ['by', 'power']) if (has(name) && !has('min')) refuseIdle([...path, name], '"min" and "max"');
  if (has('smooth') && !has('curve') && !has('envelope')) refuseIdle([...path, 'smooth'], 'a "curve" or an "envelope"');
  const overEmission = path.at(-1) === 'rate' ? 'curve' : 'envelope';
  if (has(overEmission) && !hasSpan(judged)) refuseIdle([...path, overEmission], 'a "duration" to be spread over');
}

function checkFields(fields: Fields, given: Plain, kind: string, path: Path, judged: Judged): void {
  for (const [name, value] of Object.entries(given)) {
    const spec: EffectFieldSpec | undefined = fields[name];
    if (!spec || value === undefined || value === null) continue;
    if (spec.kinds && !spec.kinds.includes(kind))
      refuseIdle([...path, name], `a "kind" of ${spec.kinds.join(', ')}, and not ${kind}`);
    if (!isPlain(value)) continue;
    if (spec.form) checkVarying(value, [...path, name], judged);
    else if (spec.kind === 'object')
      checkFields(spec.fields, value, name === 'shape' ? judged.layer.shape.kind : kind, [...path, name], judged);
  }
}

/** Refuses a layer that is at odds with itself, or that has a field which could change nothing. */
export function checkLayer(judged: Judged, given: Plain, path: Path): void {
  const { layer, parent, has } = judged;
  const refuse = (field: string, message: string): never => {
    const place = [...path, ...field.split('.')];
    throw new RepriseError(`${showPath(place)} ${message}`, { path: place });
  };
  checkFields(layerFields, given, layer.kind, path, judged);
  if (['start', 'end'].includes(layer.at) === isChild(judged))
    refuse(
      'at',
      `must be ${parent ? '"birth", "life", "impact" or "death" in a child' : '"start" or "end" outside a child'}`,
    );
  if (layer.at === 'impact' && !parent?.has('collision')) refuseIdle([...path, 'at'], 'a parent with "collision"');
  if (!hasAny(judged, 'burst bursts rate rateByDistance'))
    refuse('burst', 'is missing; a layer needs a "burst" or a "rate"');
  if (
    layer.kind === 'ribbon' &&
    streams(judged) &&
    ['burst', 'bursts', 'rate', 'rateByDistance'].filter(has).length > 1
  )
    refuse(
      'kind',
      'is "ribbon", which joins its particles in order, so it takes only one of "burst", "rate" and "rateByDistance"',
    );
  if (layer.kind !== 'sprite' && layer.facing === (layer.kind === 'mesh' ? 'camera' : 'upright'))
    refuse('facing', `cannot be "${layer.facing}" for a ${layer.kind}`);
  if (layer.shape.kind === 'mesh' && !layer.shape.src)
    refuse('shape.src', 'is missing; it must be the path of a glTF model');
  if (['sphere', 'disc', 'torus'].includes(layer.shape.kind) && !has('shape.radius'))
    refuse('shape.radius', `is missing; a ${layer.shape.kind} needs one`);
  for (const [fields, isIdle, needs] of rules) {
    const name = fields.split(' ').find(has);
    if (name && isIdle(judged)) refuseIdle([...path, ...name.split('.')], needs);
  }
}
