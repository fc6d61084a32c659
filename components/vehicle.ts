import { type Component, defineComponent, type ViewOf } from '../engine/component.ts';
import { field, type Values } from '../engine/fields/field.ts';

const control = { default: 0, min: -1, max: 1 };

const wheelFields = {
  position: field.vec3({ min: -1e3, max: 1e3, unit: 'm', description: "Of its hub at rest, in the vehicle's frame" }),
  radius: field.number({ default: 0.35, min: 1e-3, max: 100, unit: 'm' }),
  steers: field.optional(field.boolean({ description: 'By default, the wheels ahead of the middle do' })),
  driven: field.boolean({ default: true }),
  entity: field.entity({
    description: 'A child to move and turn with it, whose own Y is the axle. Its shape should not collide',
  }),
};

const fields = {
  wheels: field.derived(
    field.list(field.object(wheelFields), {
      minLength: 1,
      maxLength: 64,
      description: 'By default, one under each corner of its shape',
    }),
  ),
  tracks: field.boolean({ default: false, description: 'It steers by running its two sides at different speeds' }),
  throttle: field.number({ ...control, description: 'Positive drives it along its own −Z' }),
  steer: field.number({ ...control, description: 'Positive turns it right' }),
  brake: field.number({ ...control, min: 0 }),
  acceleration: field.number({
    default: 4,
    min: 0,
    max: 1000,
    unit: 'm/s²',
    description: 'From rest, at full throttle',
  }),
  topSpeed: field.number({ default: 30, min: 0.01, max: 1000, unit: 'm/s' }),
  maxSteer: field.number({ default: 0.6, min: 0, max: 1.5, unit: 'rad', description: 'Of wheels that steer' }),
  turnRate: field.number({ default: 1, min: 0, max: 100, unit: 'rad/s', description: 'Of a vehicle on tracks' }),
  friction: field.number({
    default: 1,
    min: 0,
    max: 100,
    description: 'Of its tyres or tracks. On a shape with a lower `friction`, that holds',
  }),
  travel: field.number({ default: 0.2, min: 0.001, max: 100, unit: 'm', description: 'How far a wheel can rise' }),
  frequency: field.number({ default: 1.5, min: 0.1, max: 30, unit: 'Hz', description: 'Of its bounce on its springs' }),
  damping: field.number({ default: 0.5, min: 0, max: 10, description: 'Of its springs, as a share of critical' }),
  speed: field.number({ default: 0, unit: 'm/s', description: 'Forwards over the ground, kept by the world' }),
  wheelsOnGround: field.integer({ default: 0, min: 0, description: 'Kept by the world' }),
  rolled: field.vec2({
    default: [0, 0],
    unit: 'm',
    description: 'How far its left and right wheels have rolled, kept by the world',
  }),
};

export const vehicle: Component<'vehicle', typeof fields> = defineComponent({
  name: 'vehicle',
  description: 'Carries a body on sprung wheels or tracks',
  fields,
  watches: { fields: ['wheels'], components: [] },
});

export type Vehicle = ViewOf<typeof vehicle>;
export type Wheel = Values<typeof wheelFields>;
