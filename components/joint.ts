import { type Component, defineComponent, type ViewOf } from '../engine/component.ts';
import { RepriseError, refuseValue } from '../engine/error.ts';
import { field } from '../engine/fields/field.ts';
import { fastestSpin, strongest } from './body.ts';
import { worldExtent } from './transform.ts';

const place = { min: -worldExtent, max: worldExtent, unit: 'm' };
const travel = { min: -1e6, max: 1e6 };

const frame = field.object({ entity: field.entity(), position: field.vec3(), rotation: field.quaternion() });

const fields = {
  kind: field.choice(['fixed', 'hinge', 'slider', 'ball', 'rope', 'spring'], { default: 'fixed' }),
  a: field.entity({ cause: true, description: 'A body, a part of one, or a fixed entity; none is the world' }),
  b: field.entity({ cause: true, description: 'Likewise' }),
  anchor: field.optional(
    field.vec3({
      ...place,
      description: "In the world, when it is set. By default the origin of `a`; a rope's or a spring's is on `b`",
    }),
  ),
  end: field.optional(
    field.vec3({ ...place, description: 'Where a rope or a spring is tied to `a`, likewise. By default its origin' }),
  ),
  axis: field.vec3({
    default: [0, 1, 0],
    nonZero: 'any',
    description: 'What a hinge turns about or a slider runs along, in the world, when it is set',
  }),
  limits: field.optional(
    field.vec2({ ...travel, description: 'The least and the most `position`; for a ball, radians about each axis' }),
  ),
  motor: field.optional(
    field.object(
      {
        speed: field.optional(
          field.number({ min: -fastestSpin, max: fastestSpin, description: 'rad/s or m/s. With a target, the most' }),
        ),
        target: field.optional(field.number({ ...travel, description: 'The `position` to go to and hold' })),
        maxForce: field.optional(field.number({ min: 0, max: strongest, description: 'N·m or N' })),
      },
      { description: 'Drives a hinge or a slider. With neither a speed nor a target it is a brake' },
    ),
  ),
  length: field.derived(
    field.number({ min: 0, max: 1e6, unit: 'm', description: 'Of a rope, or of a spring at rest. By default as tied' }),
  ),
  stiffness: field.number({ default: 1000, min: 1e-6, max: 1e12, unit: 'N/m', description: 'Spring' }),
  damping: field.number({ default: 0, min: 0, max: 1e12, unit: 'N·s/m', description: 'Spring' }),
  breakForce: field.optional(
    field.number({ min: 0, max: strongest, unit: 'N', description: 'It parts when `force` is more than this' }),
  ),
  collides: field.derived(
    field.boolean({ description: 'Its two bodies still collide. By default only those of a rope or a spring do' }),
  ),
  frames: field.derived(
    field.object(
      { a: frame, b: frame, source: field.string() },
      { description: 'Where it is fixed in each entity, with its axis along X, and the values that this follows from' },
    ),
  ),
  position: field.number({
    default: 0,
    description: "A hinge's angle, a slider's travel, or the span of a rope or a spring, kept by the world",
  }),
  force: field.number({ default: 0, min: 0, unit: 'N', description: 'The load on it, kept by the world' }),
};

/** Whether a joint ties two separate points, and not one point of both bodies. */
export const isLine = (kind: Joint['kind']): boolean => kind === 'rope' || kind === 'spring';

export const hasAxis = (kind: Joint['kind']): boolean => kind === 'hinge' || kind === 'slider';

function checkLimits(kind: Joint['kind'], limits: readonly number[]): void {
  const [least, most] = limits;
  const refuse = (expected: string): RepriseError => refuseValue(['joint', 'limits'], limits, expected);
  if (kind === 'fixed') throw refuse('left out for a fixed joint');
  if (least > most) throw refuse('the least and then the most');
  if (isLine(kind) && least !== 0) throw refuse(`0 and the greatest length for a ${kind}`);
  if ((kind === 'hinge' || kind === 'ball') && Math.max(-least, most) > Math.PI)
    throw refuse(`radians from −π to π for a ${kind}`);
}

export const joint: Component<'joint', typeof fields> = defineComponent({
  name: 'joint',
  description: 'Ties two bodies together, or one to the world. It goes when it breaks, or when `a` or `b` goes',
  fields,
  check({ kind, a, b, limits, motor }) {
    if (a === b) throw new RepriseError('a joint needs joint.a or joint.b, and they must differ', { path: ['joint'] });
    if (limits) checkLimits(kind, limits);
    if (motor && !hasAxis(kind))
      throw refuseValue(['joint', 'kind'], kind, '"hinge" or "slider" for a joint with a motor');
  },
});

export type Joint = ViewOf<typeof joint>;
