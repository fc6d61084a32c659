import { type Component, defineComponent, type ViewOf } from '../engine/component.ts';
import { field } from '../engine/fields/field.ts';
import { chargeFields } from './explosion/explosion.ts';

const fields = {
  fuel: field.number({ default: 20, min: 0, max: 1e6, unit: 's', description: 'How long it burns' }),
  resistance: field.number({
    default: 4,
    min: 0.01,
    max: 1e9,
    unit: 's',
    description: 'How long it takes to catch in flames. Over level ground in still air, fire takes this for a metre',
  }),
  explosion: field.optional(field.object(chargeFields, { description: 'What goes off when its fuel is spent' })),
  cellSize: field.number({ default: 0.5, min: 0.01, max: 1e3, unit: 'm', description: 'For a terrain or a plane' }),
  burning: field.boolean({ default: false, description: 'Set it to light it or put it out' }),
  origin: field.vec3({ default: [0, 0, 0], unit: 'm', description: 'Where it catches, in its own frame' }),
  burnt: field.number({ default: 0, min: 0, unit: 's', description: 'The fuel that it has used' }),
  heat: field.number({ default: 0, min: 0, unit: 's', description: 'It catches when this reaches `resistance`' }),
  heatTime: field.number({ default: 0, unit: 's', description: 'When it had that heat' }),
  flames: field.entity({ description: 'Its child with `fire`, while it burns' }),
};

export const flammable: Component<'flammable', typeof fields> = defineComponent({
  name: 'flammable',
  description: 'Lets its shape, and those of its descendants, catch fire. Over a terrain or a plane, fire runs',
  fields,
});

export type Flammable = ViewOf<typeof flammable>;

/** The share of its fuel that it has used. */
export const charOf = ({ burnt, fuel }: Flammable): number => burnt && Math.min(burnt / fuel, 1);

/** How far flames have spread over a thing from its `origin`, from 0 to 1. */
export const engulfment = ({ burnt, fuel }: Flammable): number => burnt && Math.min(burnt / Math.min(fuel / 4, 3), 1);
