import { type Component, defineComponent, type ViewOf } from '../engine/component.ts';
import { refuseValue } from '../engine/error.ts';
import { field } from '../engine/fields/field.ts';
import { body } from './body.ts';
import { shape } from './shape/shape.ts';

const fields = {
  velocity: field.vec3({
    default: [0, 0, 0],
    min: -1000,
    max: 1000,
    unit: 'm/s',
    description: 'What it wishes, relative to what it stands on. A rising one jumps, or swims up',
  }),
  stepHeight: field.number({ default: 0.35, min: 0, max: 100, unit: 'm', description: 'The most that it steps onto' }),
  maxSlope: field.number({
    default: Math.PI / 4,
    min: 0,
    max: Math.PI / 2,
    unit: 'rad',
    description: 'It slides on steeper ground',
  }),
  acceleration: field.number({
    default: 25,
    min: 0,
    max: 1e4,
    unit: 'm/s²',
    description: 'On the ground. Times its mass, this is how hard it can push',
  }),
  airControl: field.number({ default: 0.15, min: 0, max: 1, description: 'The share of that which it has in the air' }),
  swimSpeed: field.number({
    default: 0.5,
    min: 0,
    max: 10,
    description: 'The share of its speed that it has in water',
  }),
  grounded: field.boolean({
    default: false,
    description: 'It stands on ground that it can walk on; kept by the world',
  }),
  ground: field.entity({ description: 'The shape that it stands on, kept by the world' }),
  swimming: field.boolean({ default: false, description: 'Kept by the world' }),
  thrown: field.boolean({
    default: false,
    description: 'A blast or a blow has knocked it off its feet; kept by the world',
  }),
  pace: field.optional(field.vec3({ unit: 'm/s', description: 'The velocity that it last took, kept by the world' })),
};

/** What a character without a shape or a body of its own is given: an adult, 1.8 m tall. */
const adult = { shape: { kind: 'capsule', radius: 0.3, halfHeight: 0.6 }, body: { mass: 80 } };

export const character: Component<'character', typeof fields> = defineComponent({
  name: 'character',
  description: 'Makes an upright body that walks, climbs steps, rides, pushes and swims. Up is +Y',
  fields,
  watches: { fields: [], components: [body] },
  checkEntity(view) {
    if (view(body)?.type === 'kinematic') throw refuseValue(['body', 'type'], 'kinematic', '"dynamic" for a character');
  },
  settle(context, id) {
    if (!context.has(id, shape)) context.set(id, { shape: adult.shape });
    if (!context.has(id, body)) context.set(id, { body: adult.body });
  },
});

export type Character = ViewOf<typeof character>;
