import type { Asset, Grid } from '../../engine/assets/asset.ts';
import { defineComponent, type ViewOf } from '../../engine/component.ts';
import { RepriseError, refuseValue } from '../../engine/error.ts';
import { field } from '../../engine/fields/field.ts';
import { layerField, maskField } from '../layers.ts';
import { type HeightMap, largestTerrain } from './height-map.ts';
import type { Model } from './model.ts';

const size = { min: 1e-6, max: 1e6, unit: 'm' };

export const shape = defineComponent({
  name: 'shape',
  description: 'A solid. Without a body it is fixed',
  fields: {
    kind: field.choice(['box', 'sphere', 'capsule', 'cylinder', 'plane', 'mesh', 'terrain'], {
      description: "Capsules and cylinders stand along Y. A plane is endless, and faces the entity's +Y",
    }),
    halfExtents: field.vec3({ ...size, default: [0.5, 0.5, 0.5], description: 'Box' }),
    radius: field.number({ ...size, default: 0.5, description: 'Sphere, capsule, cylinder' }),
    halfHeight: field.number({
      ...size,
      default: 0.5,
      description: 'Cylinder; for a capsule, of the part between its caps',
    }),
    src: field.optional(
      field.asset<Model | HeightMap>(['model', 'height map'], {
        description: "A mesh's glTF file, or a terrain's 8- or 16-bit PNG",
      }),
    ),
    size: field.vec2({ ...size, default: [100, 100], description: 'Terrain, along X and Z' }),
    heights: field.optional(
      field.grid({
        minSide: 2,
        maxSide: largestTerrain,
        min: -1e6,
        max: 1e6,
        unit: 'm',
        description: 'Terrain vertices, edge to edge',
      }),
    ),
    heightScale: field.number({
      default: 1,
      min: -1e6,
      max: 1e6,
      description: "Multiplies a terrain's heights; white in a PNG is 1 m",
    }),
    visible: field.boolean({ default: true }),
    castsShadow: field.boolean({ default: true }),
    collides: field.boolean({ default: true }),
    sensor: field.boolean({
      default: false,
      description: 'It is not solid, and reports the bodies that `enter` and `exit` it',
    }),
    layer: layerField,
    mask: maskField,
    friction: field.optional(field.number({ min: 0, max: 100, description: "By default, its body's" })),
    restitution: field.optional(field.number({ min: 0, max: 1, description: "By default, its body's" })),
    density: field.optional(
      field.number({ min: 0, max: 1e6, unit: 'kg/m³', description: "By default, its body's; 0 weighs nothing" }),
    ),
    formsBed: field.boolean({
      default: true,
      description: 'Flowing water runs over it; over a plane or a terrain, waves also feel the shallows',
    }),
    bouncesLight: field.boolean({ default: true, description: 'It takes part in indirect light' }),
  },
  check({ kind, src, heights }) {
    if (kind === 'mesh' && src?.type !== 'model')
      throw refuseValue(
        ['shape', 'src'],
        src && `a ${src.type}`,
        'the path of a .glb or .gltf file when kind is "mesh"',
      );
    if (kind !== 'terrain') return;
    if (src?.type === 'model')
      throw refuseValue(['shape', 'src'], 'a model', 'the path of a .png file when kind is "terrain"');
    if (!src === !heights)
      throw new RepriseError(
        `a terrain needs one of shape.heights and shape.src, and this has ${src ? 'both' : 'neither'}`,
        { path: ['shape'] },
      );
  },
});

export type Shape = ViewOf<typeof shape>;

/** A terrain's heights before `heightScale` and craters; `undefined` for any other shape. */
export function terrainGrid(solid: Shape | undefined): (Asset & Grid) | undefined {
  return solid?.kind === 'terrain' ? (solid.heights ?? (solid.src as HeightMap)) : undefined;
}
