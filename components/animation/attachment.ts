import { defineComponent } from '../../engine/component.ts';
import { field } from '../../engine/fields/field.ts';

export const attachment = defineComponent({
  name: 'attachment',
  description:
    "Keeps an entity at one node of its parent's model, such as a hand, by setting the position and the rotation of its `transform`",
  fields: {
    node: field.string({ description: "The node's name" }),
    position: field.vec3({
      default: [0, 0, 0],
      min: -1e6,
      max: 1e6,
      unit: 'm',
      description: 'From the node, along its axes',
    }),
    rotation: field.quaternion({ description: "From the node's" }),
  },
});
