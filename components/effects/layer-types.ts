// The types of a layer, written out so that the public declarations are short. layer.ts explains each member, and
// checks that these agree with its fields.
import type { Quat } from '../../engine/math/quat.ts';
import type { Vec2, Vec3 } from '../../engine/math/vec3.ts';
import type { decalKinds } from '../decal.ts';
import type { NumberInput, Varying, VaryingInput, VectorInput } from './values.ts';

export const layerKinds = ['sprite', 'ring', 'ribbon', 'mesh', 'volume', 'light', 'decal'] as const;
export const shapeKinds = ['point', 'sphere', 'cone', 'disc', 'torus', 'line', 'box', 'mesh'] as const;
export const layerEvents = ['start', 'end', 'birth', 'life', 'impact', 'death'] as const;
export const facings = ['camera', 'velocity', 'upright', 'fixed'] as const;
export const blends = ['additive', 'blended', 'lit'] as const;
export const looks = ['glow', 'soft', 'solid', 'star', 'puff', 'chunk', 'flame', 'jet', 'wisp'] as const;

/** A layer's values, as they are written or once their expressions have been worked out. */
interface ValueTypes {
  number: unknown;
  vector: unknown;
  varyingNumber: unknown;
  varyingVector: unknown;
  /** These take no expression. */
  pair: unknown;
  axis: unknown;
  turn: unknown;
}

interface WrittenValues {
  number: NumberInput;
  vector: VectorInput;
  varyingNumber: NumberInput | VaryingInput<NumberInput>;
  varyingVector: VectorInput | VaryingInput<VectorInput>;
  pair: readonly number[];
  axis: readonly number[];
  turn: readonly number[];
}

interface SettledValues {
  number: number;
  vector: Vec3;
  varyingNumber: Varying<number>;
  varyingVector: Varying<Vec3>;
  pair: Vec2;
  axis: Vec3;
  turn: Vec3 | Quat;
}

type Each<Names extends string, Value> = Record<Names, Value>;

/** The members of a layer that are objects. */
interface LayerParts<T extends ValueTypes> {
  shape: Each<'radius' | 'tubeRadius' | 'innerAngle' | 'arc' | 'length', T['number']> & {
    kind: (typeof shapeKinds)[number];
    thickness: number;
    angle?: T['number'];
    even: boolean;
    power: number;
    size: T['vector'];
    src?: string;
  };
  inherit: { velocity: T['number']; size: boolean; color: boolean };
  orbit?: { speed: T['varyingNumber']; axis: T['axis'] };
  noise?: { amount: T['varyingNumber']; frequency: T['number'] };
  curl?: { strength: T['varyingNumber']; size: T['number']; frequency: T['number'] };
  attractor?: { strength: T['varyingNumber']; position: T['vector']; radius: T['number']; falloff: number };
  speedLimit?: { speed: T['varyingNumber']; damping: T['number'] };
  collision?: Each<'restitution' | 'friction', T['varyingNumber']> & {
    bounces: number;
    radius: number;
    linger?: T['number'];
  };
  flicker?: { amount: T['varyingNumber']; frequency: T['number'] };
  texture?: Each<'columns' | 'rows' | 'motionScale', number> &
    Each<'repeat' | 'scroll', T['pair']> & {
      src: string;
      frame?: T['varyingNumber'];
      blendFrames: boolean;
      motion?: string;
      sixWay?: string;
    };
}

/** All its other members. */
interface LayerMembers<T extends ValueTypes>
  extends Each<
      'visible' | 'detail' | 'loop' | 'alignToParent' | 'follow' | 'tumble' | 'castsShadow' | 'mirrored',
      boolean
    >,
    Each<'jitter' | 'steps' | 'pivot' | 'noiseScale' | 'softness' | 'rim', number>,
    Each<'scale' | 'timeScale' | 'start' | 'rateByDistance' | 'wind' | 'lean' | 'churn', T['number']>,
    Each<'sortOffset' | 'burnTime' | 'reach', T['number']>,
    Each<'flameColor' | 'dustColor', T['vector']>,
    Each<'burst' | 'rate' | 'chance' | 'lifetime' | 'distance' | 'speed' | 'gravity' | 'drag', T['varyingNumber']>,
    Each<'size' | 'stretch' | 'length' | 'rotation' | 'spin' | 'thickness', T['varyingNumber']>,
    Each<'opacity' | 'heat' | 'erosion' | 'distortion', T['varyingNumber']>,
    Each<'position' | 'velocity' | 'acceleration' | 'proportions' | 'color' | 'emission', T['varyingVector']> {
  name: string;
  description?: string;
  kind: (typeof layerKinds)[number];
  at: (typeof layerEvents)[number];
  duration?: T['number'];
  bursts: readonly { time: T['number']; count: T['varyingNumber'] }[];
  hold?: number;
  fadeOut?: T['number'];
  orientation: T['turn'];
  facing: (typeof facings)[number];
  mesh: string;
  solids: 'stop' | 'shelter' | 'pass';
  blend: (typeof blends)[number];
  look: (typeof looks)[number];
  mark: (typeof decalKinds)[number];
  range?: T['number'];
  form: 'air' | 'ground' | 'water' | 'flames';
  gradient?: T['varyingVector'];
  wgsl?: string;
  inputs: readonly T['number'][];
}

type WrittenParts = { [Name in keyof LayerParts<WrittenValues>]?: Partial<LayerParts<WrittenValues>[Name]> };

/** A layer as it is written. */
export interface LayerDefinition extends Readonly<Partial<LayerMembers<WrittenValues>> & WrittenParts> {
  readonly name: string;
  readonly children?: readonly LayerDefinition[];
}

/** A layer with every default filled in and every expression worked out. Its `scale` and `timeScale` are still to apply. */
export interface Layer extends LayerMembers<SettledValues>, LayerParts<SettledValues> {}
