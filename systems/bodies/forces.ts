import { type Body, body, bodyOf, fastest, fastestSpin, strongest } from '../../components/body.ts';
import { worldPose } from '../../components/transform.ts';
import { type Command, defineCommand } from '../../engine/command.ts';
import type { Component } from '../../engine/component.ts';
import type { Context, Editor, EntityRef } from '../../engine/context.ts';
import { RepriseError, refuseValue, showValue } from '../../engine/error.ts';
import { field } from '../../engine/fields/field.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import { clamp, vec3 } from '../../engine/math/index.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { physics } from './bodies.ts';
import { combined, type MassProperties, shapelessLump, spinFrom } from './mass.ts';

type World = Pick<Editor<Component>, 'get' | 'has' | 'find' | 'parentOf' | 'resource' | 'perform'>;

const motions = ['velocity', 'angularVelocity'] as const;
const speedLimits = { velocity: fastest, angularVelocity: fastestSpin };
type Kick = Record<(typeof motions)[number], vec3.Vec3>;

function requireBody(world: World, entity: EntityRef): number {
  const id = typeof entity === 'string' ? world.find(entity) : entity;
  const root = id && world.has(id) ? bodyOf(world, id) : 0;
  if (!root) throw refuseValue(['id'], entity, 'the id or the name of an entity that has a body, or is part of one');
  return root;
}

/** The mass, centre of mass and inertia, in the world, of the body that an entity is or is part of. */
export function massProperties(world: World, id: EntityRef): MassProperties {
  refuseExtraArguments('massProperties', 2, arguments);
  const root = requireBody(world, id);
  const settings = world.get(root, body) as Body;
  const { position, rotation } = worldPose(world, root);
  const whole = combined(world.resource(physics)?.lumpsOf(root, settings) ?? [shapelessLump(settings)], rotation);
  return { ...whole, center: vec3.add(position, whole.center) };
}

/** Adds to a vector field of a body, within its range. */
function increase(
  context: Context<Component>,
  id: number,
  name: keyof Body,
  by: vec3.ReadonlyVec3,
  limit: number,
): void {
  const at = context.write(body, id);
  const { numbers, offsets } = context.peek(body);
  for (const [axis, part] of by.entries()) {
    const cell = at + offsets[name] + axis;
    if (!Number.isNaN(part)) numbers[cell] = clamp(numbers[cell] + part, -limit, limit) + 0;
  }
}

function isDynamic(context: Context<Component>, id: number): boolean {
  return context.view(id, body)?.type === 'dynamic';
}

/** What an impulse adds to a body's velocities. */
function kickOf(context: Context<Component>, id: number, impulse: vec3.ReadonlyVec3, moment?: vec3.ReadonlyVec3): Kick {
  const matter = massProperties(context, id);
  const turning = moment ? vec3.subtract(moment, vec3.cross(matter.center, impulse)) : ([0, 0, 0] as const);
  return { velocity: vec3.scale(impulse, 1 / matter.mass), angularVelocity: spinFrom(matter, turning) };
}

function applyKick(context: Context<Component>, id: number, kick: Kick): void {
  for (const name of motions) increase(context, id, name, kick[name], speedLimits[name]);
}

/** Gives a body an impulse, whose `moment` is about the world's origin; with none, it acts at the centre of mass. */
export function push(
  context: Context<Component>,
  id: number,
  impulse: vec3.ReadonlyVec3,
  moment?: vec3.ReadonlyVec3,
): void {
  if (isDynamic(context, id)) applyKick(context, id, kickOf(context, id, impulse, moment));
}

/** Adds a force and a torque, about the centre of mass, to those that act on a dynamic body through the next step. */
export function addLoad(
  context: Context<Component>,
  id: number,
  force: vec3.ReadonlyVec3,
  torque: vec3.ReadonlyVec3,
): void {
  increase(context, id, 'force', force, strongest);
  increase(context, id, 'torque', torque, strongest);
}

/** Pushes a body as a point mass does that strikes it and stops against it, so that nothing leaves faster than that. */
export function collide(
  context: Context<Component>,
  id: number,
  mass: number,
  velocity: vec3.ReadonlyVec3,
  point: vec3.ReadonlyVec3,
): void {
  const settings = context.view(id, body) as Body;
  const matter = massProperties(context, id);
  const arm = vec3.subtract(point, matter.center);
  const closing = vec3.subtract(velocity, vec3.add(settings.velocity, vec3.cross(settings.angularVelocity, arm)));
  const lever = vec3.cross(arm, vec3.normalize(closing));
  const impulse = vec3.scale(closing, 1 / (1 / mass + 1 / matter.mass + vec3.dot(lever, spinFrom(matter, lever))));
  push(context, id, impulse, vec3.cross(point, impulse));
}

const loadFields = {
  id: field.either([field.integer({ min: 1 }), field.string()]),
  vector: field.vec3({ min: -strongest, max: strongest }),
  point: field.optional(field.vec3({ min: -strongest, max: strongest, unit: 'm' })),
};

interface LoadArguments {
  readonly id: EntityRef;
  readonly vector: readonly number[];
  readonly point?: readonly number[];
}

function defineLoad(
  name: string,
  apply: (context: Context<Component>, root: number, vector: vec3.Vec3, point: vec3.Vec3 | undefined) => void,
): Command<LoadArguments> {
  return defineCommand({
    name,
    run(context, given) {
      const { id, vector, point } = parseFields(loadFields, given, []);
      const root = requireBody(context, id);
      if (isDynamic(context, root)) apply(context, root, vector, point);
    },
  });
}

const force = defineLoad('applyForce', (context, root, vector, point) => {
  increase(context, root, 'force', vector, strongest);
  const arm = point && vec3.subtract(point, massProperties(context, root).center);
  if (arm) increase(context, root, 'torque', vec3.cross(arm, vector), strongest);
});

const torque = defineLoad('applyTorque', (context, root, vector) =>
  increase(context, root, 'torque', vector, strongest),
);

const impulse = defineLoad('applyImpulse', (context, root, vector, point) => {
  const kick = kickOf(context, root, vector, point && vec3.cross(point, vector));
  const settings = context.view(root, body) as Body;
  for (const name of motions) {
    const result = vec3.add(settings[name], kick[name]);
    if (result.every((part) => Math.abs(part) <= speedLimits[name])) continue;
    const limit = `at most ${speedLimits[name]} ${body.fields[name].unit} along each axis`;
    const message = `this would make body.${name} ${showValue(result)}, and it can be ${limit}`;
    context.refuseUnlessStored(new RepriseError(message, { path: ['vector'] }), 'it was held to that');
  }
  applyKick(context, root, kick);
});

export const forceCommands = [force, torque, impulse];

/** Newtons, through the next step, at a point in the world or else at the centre of mass. */
export function applyForce(world: World, id: EntityRef, vector: readonly number[], point?: readonly number[]): void {
  refuseExtraArguments('applyForce', 4, arguments);
  world.perform(force, { id, vector, point });
}

/** Newton-metres, through the next step. */
export function applyTorque(world: World, id: EntityRef, vector: readonly number[]): void {
  refuseExtraArguments('applyTorque', 3, arguments);
  world.perform(torque, { id, vector });
}

/** Newton-seconds, at once, at a point in the world or else at the centre of mass. */
export function applyImpulse(world: World, id: EntityRef, vector: readonly number[], point?: readonly number[]): void {
  refuseExtraArguments('applyImpulse', 4, arguments);
  world.perform(impulse, { id, vector, point });
}
