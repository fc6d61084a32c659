import { type Component, defineComponent, type ViewOf } from '../engine/component.ts';
import type { Reader } from '../engine/context.ts';
import { refuseValue } from '../engine/error.ts';
import { field } from '../engine/fields/field.ts';
import { shape } from './shape/shape.ts';
import { transform } from './transform.ts';

/** The most that any part of a velocity may be, in m/s. A body meets all that lies within a tick's travel of it. */
export const fastest = 1e4;

/** The most that any part of an angular velocity may be, in rad/s. The solver takes a step for each eighth of a turn. */
export const fastestSpin = 5e3;

/** The most that any part of a force, a torque or an impulse may be. It is well within the solver's f32. */
export const strongest = 1e18;

const motion = (limit: number) => ({ default: [0, 0, 0], min: -limit, max: limit, storedLimit: 1e6 });
const load = { default: [0, 0, 0], min: -strongest, max: strongest };

const lock = (what: string) =>
  field.optional(
    field.either([field.boolean(), field.list(field.boolean(), { minLength: 3, maxLength: 3 })], {
      description: `Stops it ${what} the world's X, Y and Z: all of them, or each`,
    }),
  );

const fields = {
  type: field.choice(['dynamic', 'kinematic'], {
    default: 'dynamic',
    description: 'A kinematic body keeps its velocities, whatever it meets',
  }),
  density: field.number({ default: 1000, min: 0.001, max: 1e6, unit: 'kg/m³' }),
  mass: field.optional(field.number({ min: 1e-6, max: 1e12, unit: 'kg', description: 'Wins over `density`' })),
  centerOfMass: field.optional(
    field.vec3({ min: -1e6, max: 1e6, unit: 'm', description: 'In its own frame; by default, that of its shapes' }),
  ),
  friction: field.number({ default: 0.5, min: 0, max: 100 }),
  restitution: field.number({ default: 0, min: 0, max: 1 }),
  linearDamping: field.number({ default: 0, min: 0, max: 1e4, unit: '1/s' }),
  angularDamping: field.number({ default: 0, min: 0, max: 1e4, unit: '1/s' }),
  gravityScale: field.number({ default: 1, min: -1000, max: 1000, description: "Multiplies the world's gravity" }),
  lockPosition: lock('moving along'),
  lockRotation: lock('turning about'),
  buoyancy: field.number({ default: 1, min: 0, max: 1000, description: 'Multiplies the lift of water' }),
  waterDrag: field.vec3({
    default: [1, 1, 1],
    min: 0,
    max: 1000,
    description: 'Multiplies the drag of water along each of its own axes',
  }),
  dryInside: field.boolean({ default: false, description: 'Keeps water out of the convex hull of its shapes' }),
  addedMass: field.number({
    default: 0,
    min: 0,
    unit: 'kg',
    description: 'Water that moves with a very light body, kept by the world',
  }),
  velocity: field.vec3({ ...motion(fastest), unit: 'm/s', description: 'Of its centre of mass, in the world' }),
  angularVelocity: field.vec3({ ...motion(fastestSpin), unit: 'rad/s', description: 'In the world' }),
  force: field.vec3({ ...load, unit: 'N', description: 'Acts through the next step, and is then cleared' }),
  torque: field.vec3({ ...load, unit: 'N·m', description: 'Acts through the next step, and is then cleared' }),
  asleep: field.boolean({ default: false, description: 'At rest, and not simulated until something disturbs it' }),
  submerged: field.number({
    default: 0,
    min: 0,
    max: 1,
    description: 'Share of its volume under water, kept by the world',
  }),
};

export const body: Component<'body', typeof fields> = defineComponent({
  name: 'body',
  description: "Makes a rigid body of the entity's shape and those of its descendants",
  fields,
  watches: { fields: ['type'], components: [shape] },
  checkEntity(view) {
    const kind = view(shape)?.kind;
    if ((kind === 'plane' || kind === 'terrain') && view(body)?.type === 'dynamic')
      throw refuseValue(['body', 'type'], 'dynamic', `"kinematic" for a ${kind}, which has no volume`);
  },
  settle(context, id) {
    if (!context.has(id, transform)) context.set(id, { transform: {} });
  },
});

export type Body = ViewOf<typeof body>;

type Family = Pick<Reader<Component>, 'has' | 'parentOf'>;

/** An entity, its parent, and so on outward. */
export function lineageOf(reader: Family, id: number): number[] {
  const lineage = [id];
  for (let parent = reader.parentOf(id); parent; parent = reader.parentOf(parent)) lineage.push(parent);
  return lineage;
}

/** The body that an entity moves with: the outermost in its lineage, or 0 if there is none. */
export function bodyOf(reader: Family, id: number): number {
  return lineageOf(reader, id).findLast((member) => reader.has(member, body)) ?? 0;
}
