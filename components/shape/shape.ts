import { defineComponent, type ViewOf } from '../../engine/component.ts';
import { RepriseError, refuseValue } from '../../engine/error.ts';
import { field } from '../../engine/fields/field.ts';
import type { ImageAsset } from '../image.ts';
import { layerField, maskField } from '../layers.ts';
import { type HeightMap, largestTerrain, largestWrittenTerrain } from './height-map.ts';
import type { Model } from './model.ts';
import { piecesField } from './pieces.ts';

const size = { min: 1e-6, max: 1e6, unit: 'm' };

export const breakableKinds: readonly string[] = ['box', 'cylinder', 'mesh'];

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
      field.asset<Model | ImageAsset>(['model', 'image'], {
        description: "A mesh's glTF file, or a terrain's PNG, `.r16` or `.raw`",
      }),
    ),
    size: field.vec2({ ...size, default: [100, 100], description: 'Terrain, along X and Z' }),
    heights: field.optional(
      field.grid({
        minSide: 2,
        maxSide: largestWrittenTerrain,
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
      description: "Multiplies a terrain's heights; white in an image is 1 m",
    }),
    pieces: piecesField,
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
  check({ kind, src, heights, pieces }) {
    if (pieces && !breakableKinds.includes(kind))
      throw refuseValue(['shape', 'kind'], kind, 'a box, a cylinder or a mesh, unless shape.pieces is set to null');
    if (kind === 'mesh' && src?.type !== 'model')
      throw refuseValue(['shape', 'src'], src && 'an image', 'the path of a .glb or .gltf file when kind is "mesh"');
    if (kind !== 'terrain') return;
    if (src?.type === 'model')
      throw refuseValue(['shape', 'src'], 'a model', 'the path of a .png, .r16 or .raw file when kind is "terrain"');
    if (src && [src.rows, src.columns].some((side) => side < 2 || side > largestTerrain))
      throw new RepriseError(
        `shape.src is an image of ${src.columns} × ${src.rows}; a height map needs at least 2 a side, and at most ${largestTerrain}`,
        { path: ['shape', 'src'] },
      );
    if (!src === !heights)
      throw new RepriseError(
        `a terrain needs one of shape.heights and shape.src, and this has ${src ? 'both' : 'neither'}`,
        { path: ['shape'] },
      );
  },
});

export type Shape = ViewOf<typeof shape>;

/** The model of a mesh; `undefined` for any other shape. */
export function modelOf(solid: Shape | undefined): Model | undefined {
  return solid?.kind === 'mesh' ? (solid.src as Model) : undefined;
}

/** A terrain's heights before `heightScale` and craters; `undefined` for any other shape. */
export function terrainGrid(solid: Shape | undefined): HeightMap | undefined {
  return solid?.kind === 'terrain' ? (solid.heights ?? (solid.src as ImageAsset)) : undefined;
}
