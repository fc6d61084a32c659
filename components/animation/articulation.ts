import { defineComponent } from '../../engine/component.ts';
import { field } from '../../engine/fields/field.ts';

export const articulation = defineComponent({
  name: 'articulation',
  description: "Moves one node of its parent's model, such as a turret, on top of any clip",
  fields: {
    node: field.string({ description: "The node's name" }),
    position: field.vec3({
      default: [0, 0, 0],
      min: -1e6,
      max: 1e6,
      interpolate: true,
      description: "Along the node's own axes",
    }),
    rotation: field.quaternion({ interpolate: true, description: "About the node's own axes" }),
    scale: field.vec3({ default: [1, 1, 1], min: -1e6, max: 1e6, interpolate: true, description: '0 hides it' }),
    weights: field.list(field.number({ min: -1e3, max: 1e3 }), {
      default: [],
      maxLength: 1024,
      description: "Added to the weights of its mesh's morph targets",
    }),
  },
});
