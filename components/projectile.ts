import { type Component, defineComponent, type ViewOf } from '../engine/component.ts';
import { RepriseError } from '../engine/error.ts';
import { field } from '../engine/fields/field.ts';
import { body } from './body.ts';
import { effectFields } from './effects/common.ts';
import { chargeFields } from './explosion/explosion.ts';
import { maskField } from './layers.ts';
import { transform } from './transform.ts';

const fields = {
  velocity: field.vec3({ default: [0, 0, 0], min: -1e6, max: 1e6, unit: 'm/s', description: 'In the world' }),
  mass: field.number({ default: 0.046, min: 1e-9, max: 1e9, unit: 'kg' }),
  diameter: field.number({ default: 0.0127, min: 0, max: 100, unit: 'm', description: 'Gives the area that drags' }),
  dragCoefficient: field.number({ default: 0.3, min: 0, max: 100 }),
  explosion: field.optional(field.object(chargeFields, { description: 'What goes off where it hits; none is inert' })),
  tracer: field.boolean({ default: true, description: 'A glowing streak shows behind it' }),
  owner: field.entity({ cause: true, description: 'Who fired: not struck at launch, and passed on to what it causes' }),
  mask: maskField,
  lifetime: field.optional(
    field.number({
      min: 0,
      max: 1e6,
      unit: 's',
      description: 'Until it expires. By default it flies while it may yet land',
    }),
  ),
  nose: field.derived(
    field.vec3({
      nonZero: 'any',
      description:
        'Its own direction that it keeps along its path: −Z, or as it lies if it is launched with a rotation',
    }),
  ),
  ...effectFields,
  origin: field.derived(field.vec3({ unit: 'm', description: 'Where in the world it was launched' })),
  inWater: field.derived(field.boolean({ description: 'Water drags it in place of air' })),
  launched: field.boolean({ default: false, description: 'Its launch has been made' }),
};

export const projectile: Component<'projectile', typeof fields> = defineComponent({
  name: 'projectile',
  description: 'A round in flight from `startTime` on. The entity is removed when it hits or expires',
  fields,
  checkEntity(view) {
    if (view(body)) throw new RepriseError('a projectile flies by itself, and cannot also be a body');
    if (!view(transform) && view(projectile)?.launched)
      throw new RepriseError('a projectile that has been launched needs a transform');
  },
});

export type Projectile = ViewOf<typeof projectile>;
