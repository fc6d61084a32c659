import { type Body, body, bodyOf } from '../../../components/body.ts';
import { character } from '../../../components/character.ts';
import { pointToLocal, transform, worldPose } from '../../../components/transform.ts';
import type { Component } from '../../../engine/component.ts';
import type { Context, Peek } from '../../../engine/context.ts';
import { type Box, layoutOf } from '../../../engine/fields/layout.ts';
import { quat, type vec3 } from '../../../engine/math/index.ts';
import { parentIn } from '../../../engine/storage/identity.ts';

const { stride, offsets } = layoutOf(body.fields);

/** What follows a body's row in its mirror, and how many numbers each takes. */
const extras = {
  /** In the world. */
  position: 3,
  rotation: 4,
  /** A bit for each axis along which it cannot move, and then for each about which it cannot turn. */
  locks: 1,
  /** −1 unless it is a character. */
  stepHeight: 1,
  /** The rest is the solver's own. */
  fatBounds: 6,
  surveyedAt: 3,
  /** Where it was when it last moved enough to stay awake, and the seconds since. */
  restPose: 7,
  stillTime: 1,
  /** For a fragment, the seconds for which it has been touching something since it was last loosened. */
  looseTime: 1,
  /** It is a fragment that has been set firm. */
  firm: 1,
  /** How many times its own weight presses on it. */
  load: 1,
  handle: 1,
  id: 1,
  length: 0,
};

function layOut(): Record<string, number> {
  let next = stride;
  const numeric = Object.entries(offsets).filter(([name]) => !name.startsWith('lock'));
  const more = Object.entries(extras).map(([name, width]) => {
    next += width;
    return [name, next - width];
  });
  return Object.fromEntries([...numeric, ...more]);
}

/** Where each thing is in a mirror. In the body's row, settings come before `velocity`. */
export const slots = layOut() as Readonly<
  Record<Exclude<keyof typeof body.fields, 'lockPosition' | 'lockRotation'> | keyof typeof extras, number>
>;

/** What an edit has changed, as bits. */
export const edit = { settings: 1, pose: 2, motion: 4, sleep: 8, other: 16, all: 31 } as const;

export const vectorIn = (numbers: ArrayLike<number>, at: number): vec3.Vec3 => [
  numbers[at],
  numbers[at + 1],
  numbers[at + 2],
];

export const rotationIn = (numbers: ArrayLike<number>, at: number): quat.Quat => [
  numbers[at],
  numbers[at + 1],
  numbers[at + 2],
  numbers[at + 3],
];

export function isZero(numbers: Float64Array, from: number, count: number): boolean {
  for (let cell = from; cell < from + count; cell++) if (numbers[cell] !== 0) return false;
  return true;
}

/** Copies numbers, and says whether any differed. */
function take(to: Float64Array, toAt: number, from: ArrayLike<number>, fromAt: number, count: number): boolean {
  let differed = false;
  for (let cell = 0; cell < count; cell++) {
    differed ||= to[toAt + cell] !== from[fromAt + cell];
    to[toAt + cell] = from[fromAt + cell];
  }
  return differed;
}

function lockBits(box: Box | undefined): number {
  const lock = box?.value as boolean | readonly boolean[] | undefined;
  if (typeof lock !== 'object') return lock ? 7 : 0;
  return Number(lock[0]) + 2 * Number(lock[1]) + 4 * Number(lock[2]);
}

/** Sets to 0 the velocities that a body's locks forbid. */
export function applyLocks(mirror: Float64Array): void {
  for (let locks = mirror[slots.locks], at = slots.velocity; locks; locks >>= 1, at++) if (locks & 1) mirror[at] = 0;
}

/**
 * The tables that bodies are kept in, valid until an entity is next spawned, set or removed. A mirror holds an entity
 * as it was when the solver last agreed with it, so any edit shows as a difference, however it was made.
 */
export class BodyTables {
  readonly #bodies: Peek<typeof body>;
  readonly #places: Peek<typeof transform>;
  readonly #identities: Peek<Component>;
  readonly #characters: Peek<typeof character>;

  constructor(private readonly context: Context<Component>) {
    this.#bodies = context.peek(body);
    this.#places = context.peek(transform);
    this.#identities = context.peek('identity');
    this.#characters = context.peek(character);
  }

  /** `undefined` unless the entity has a body that is not part of another. */
  typeOf(id: number): Body['type'] | undefined {
    const row = this.#bodies.rowOf(id);
    if (row < 0 || (parentIn(this.#identities, row) && bodyOf(this.context, id) !== id)) return undefined;
    return this.#bodies.numbers[row * stride + slots.type] ? 'kinematic' : 'dynamic';
  }

  /** Brings a mirror up to date with its entity, and gives the `edit` bits of what differed. */
  read(id: number, mirror: Float64Array): number {
    const { numbers, boxes, boxStride, rowOf } = this.#bodies;
    const { velocity, force, asleep, locks, stepHeight, position } = slots;
    const row = rowOf(id);
    const at = row * stride;
    let edits = take(mirror, 0, numbers, at, velocity) ? edit.settings : 0;
    if (take(mirror, velocity, numbers, at + velocity, 6)) edits |= edit.motion;
    if (take(mirror, asleep, numbers, at + asleep, 1)) edits |= edit.sleep;
    if (take(mirror, force, numbers, at + force, stride - force)) edits |= edit.other;
    const characters = this.#characters;
    const isCharacter = characters.count > 0 && characters.rowOf(id) >= 0;
    const step = isCharacter ? characters.numbers[row * characters.stride + characters.offsets.stepHeight] : -1;
    const turns = isCharacter ? 7 : lockBits(boxes[row * boxStride + offsets.lockRotation]);
    const locked = lockBits(boxes[row * boxStride + offsets.lockPosition]) + 8 * turns;
    if (mirror[locks] !== locked || mirror[stepHeight] !== step) edits |= edit.settings;
    mirror[locks] = locked;
    mirror[stepHeight] = step;
    const hasMoved = parentIn(this.#identities, row)
      ? take(mirror, position, this.#worldPose(id), 0, 7)
      : take(mirror, position, this.#places.numbers, row * this.#places.stride, 7);
    return hasMoved ? edits | edit.pose : edits;
  }

  /** Writes a mirror's motion to its entity. */
  writeMotion(id: number, mirror: Float64Array): void {
    const { velocity } = slots;
    take(this.#bodies.numbers, this.context.write(body, id) + velocity, mirror, velocity, stride - velocity);
  }

  writePose(id: number, mirror: Float64Array): void {
    const { context } = this;
    const { numbers, stride: placeStride } = this.#places;
    const at = context.write(transform, id);
    const parentId = parentIn(this.#identities, at / placeStride);
    if (!parentId) {
      take(numbers, at, mirror, slots.position, 7);
      return;
    }
    const parent = worldPose(context, parentId);
    const [i, j, k, w] = quat.multiply(quat.conjugate(parent.rotation), rotationIn(mirror, slots.rotation));
    const [x, y, z] = parent.scale.map(Math.sign);
    const local = [...pointToLocal(parent, vectorIn(mirror, slots.position)), i * y * z, j * x * z, k * x * y, w];
    // Adding 0 turns −0 into 0, as `set` would.
    numbers.set(
      local.map((part) => part + 0),
      at,
    );
    // The way through the parent's frame and back rounds, and that must not look like an edit.
    mirror.set(this.#worldPose(id), slots.position);
  }

  #worldPose(id: number): number[] {
    const { position, rotation } = worldPose(this.context, id);
    return [...position, ...rotation];
  }
}
