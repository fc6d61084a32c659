// Packs the values of a layer that may vary, as kernel/values.wesl and kernel/groups.wesl describe.
import type { LayerPlan } from '../../components/effects/plan.ts';
import { greatestOf, type Key, type Varying } from '../../components/effects/values.ts';
import { vec3 } from '../../engine/math/index.ts';
import { constants as codes } from './kernel/values.wesl';

export const turnsInDegree = 1 / 360;

type Either = number | vec3.Vec3;

/** A value, and what it is multiplied by to be in the kernel's units. */
type Measured = readonly [value: Varying<Either> | undefined, unit?: number];

const plain = { by: 'random', power: 1, vary: 0, curve: [], envelope: [] } as const;
const one: Varying<number> = { ...plain, min: 1, max: 1 };
const threeOf = (value: Either): vec3.Vec3 => (typeof value === 'number' ? [value, value, value] : value);
const isConstant = ({ min, max, vary, curve, envelope }: Varying<Either>): boolean =>
  curve.length + envelope.length + vary === 0 && (min === max || String(min) === String(max));
const withoutCurve = ([value, unit]: Measured): Measured => [value && { ...value, curve: [] }, unit];

/** A flipbook with no `frame` plays once. With blending, it reaches its last frame as the particle dies. */
function frameOf({ layer: { texture } }: LayerPlan): Varying<number> | undefined {
  const count = (texture?.columns ?? 1) * (texture?.rows ?? 1);
  if (texture?.frame || count === 1) return texture?.frame;
  const last = texture?.blendFrames ? count - 1 : count - 1e-3;
  return { ...one, curve: [0, 1].map((at) => [at, at * last]) };
}

function measuredValues(plan: LayerPlan) {
  const { layer, scale, timeScale, chain } = plan;
  const [speed, acceleration] = [scale / timeScale, scale / (timeScale * timeScale)];
  const rate = chain.length > 1 ? greatestOf(layer.rate) : 0;
  return {
    lifetime: [layer.lifetime, timeScale],
    chance: [layer.chance],
    // The curve of a rate runs over the layer's emission, as an envelope does.
    rateShare: rate > 0 ? [{ ...layer.rate, curve: [], envelope: layer.rate.curve }, 1 / rate] : [one],
    restitution: [layer.collision?.restitution],
    friction: [layer.collision?.friction],
    rotation: [layer.rotation, turnsInDegree],
    spin: [layer.spin, turnsInDegree / timeScale],
    orbit: [layer.orbit?.speed, turnsInDegree / timeScale],
    position: [layer.position, scale],
    distance: [layer.distance, scale],
    noise: [layer.noise?.amount, scale],
    velocity: [layer.velocity, speed],
    speed: [layer.speed, speed],
    drag: [layer.drag, 1 / timeScale],
    speedLimit: [layer.speedLimit?.speed, speed],
    acceleration: [layer.acceleration, acceleration],
    gravity: [layer.gravity],
    curl: [layer.curl?.strength, acceleration],
    attraction: [layer.attractor?.strength, acceleration],
    size: [layer.size, layer.inherit.size ? 1 : scale],
    color: [layer.color],
    opacity: [layer.opacity],
    emission: [layer.emission],
    heat: [layer.heat],
    erosion: [layer.erosion],
    flicker: [layer.flicker?.amount],
    stretch: [layer.stretch, timeScale],
    length: [layer.length, scale],
    proportions: [layer.proportions],
    thickness: [layer.thickness],
    distortion: [layer.distortion, scale],
    frame: [frameOf(plan)],
  } satisfies Record<string, Measured>;
}

type Name = keyof ReturnType<typeof measuredValues>;
type VectorName = 'acceleration' | 'color' | 'emission' | 'position' | 'proportions' | 'velocity';
type Constants = { [Own in Name]: Own extends VectorName ? vec3.Vec3 : number };

const groups = {
  start: [
    'lifetime',
    'chance',
    'rateShare',
    'restitution',
    'friction',
    'rotation',
    'size',
    'spin',
    'orbit',
    'position',
    'distance',
    'velocity',
    'speed',
  ],
  step: ['velocity', 'speed', 'drag', 'speedLimit'],
  push: ['acceleration', 'gravity', 'curl', 'attraction'],
  offset: ['position', 'distance', 'noise'],
  look: [
    'size',
    'color',
    'opacity',
    'emission',
    'heat',
    'erosion',
    'flicker',
    'stretch',
    'length',
    'proportions',
    'thickness',
    'distortion',
    'frame',
  ],
} as const;

/** Gathers the entries of one effect's table. */
export class ValuePacker {
  readonly entries: number[] = [];

  /** Adds an entry for each number, and gives the place of the first. */
  addNumbers(numbers: readonly number[]): number {
    const first = this.entries.length / 4;
    for (const number of numbers) this.entries.push(number, 0, 0, 0);
    return first;
  }

  /** Adds what varies in a layer, and gives the members of its record that have to do with values. */
  addValues(plan: LayerPlan) {
    const values: Record<Name, Measured> = measuredValues(plan);
    const constants: Record<string, Either> = {};
    for (const name in values) {
      const [{ min } = { min: 0 }, unit = 1] = values[name as Name];
      constants[name] = typeof min === 'number' ? min * unit : vec3.scale(min, unit);
    }
    const [size, spin, orbit] = [values.size, values.spin, values.orbit].map(withoutCurve);
    return Object.assign(constants as Constants, {
      givenCount: [plan.layer.velocity, plan.layer.speed].filter((value) => !isConstant(value)).length,
      startList: this.#addList(groups.start, { ...values, size, spin, orbit }),
      stepList: this.#addList(groups.step, values),
      pushList: this.#addList(groups.push, values),
      offsetList: this.#addList(groups.offset, values),
      lookList: this.#addList(groups.look, values),
      spinCurve: this.#addKeys(plan.layer.spin.curve),
      orbitCurve: this.#addKeys(plan.layer.orbit?.speed.curve ?? []),
    });
  }

  #addKeys(keys: readonly Key<Either>[]): [first: number, count: number] {
    const first = this.entries.length / 4;
    for (const [at, value] of keys) this.entries.push(...threeOf(value), at);
    return [first, keys.length];
  }

  #addList(names: readonly Name[], values: Record<Name, Measured>): [first: number, count: number] {
    const list: number[] = [];
    for (const name of names) {
      const [value, unit = 1] = values[name];
      if (!value || isConstant(value)) continue;
      const { min, max, by, power, vary, curve, envelope } = value;
      const hasParts = by === 'random' && typeof min !== 'number' && name !== 'color' && name !== 'emission';
      const [firstKey] = this.#addKeys([...curve, ...envelope]);
      list.push(...vec3.scale(threeOf(min), unit), power, ...vec3.scale(threeOf(max), unit), vary);
      list.push(
        codes[name === 'rateShare' ? 'rateChannel' : (`${name}Channel` as const)],
        codes[`${hasParts ? 'vector' : by}Source`],
      );
      list.push(firstKey, curve.length + codes.envelopeKey * envelope.length);
    }
    const first = this.entries.length / 4;
    this.entries.push(...list);
    return [first, list.length / 4 / codes.valueEntries];
  }
}
