import { mat4d } from 'wgpu-matrix';
import { excavation } from '../../../components/shape/excavation.ts';
import { type Geometry, type Model, modelKey } from '../../../components/shape/model.ts';
import type { Shape } from '../../../components/shape/shape.ts';
import { type Terrain, terrainOf } from '../../../components/shape/terrain.ts';
import type { Component } from '../../../engine/component.ts';
import type { Reader } from '../../../engine/context.ts';
import { vec3 } from '../../../engine/math/index.ts';
import { fewestSegments, mostSegments } from './placement.wesl';
import { boxGeometry, capsuleGeometry, cylinderGeometry, planeGeometry } from './primitives.ts';
import { terrainChunks } from './terrain-mesh.ts';

/** A mesh that has not been built. Its key names its content, so everything with the same key shares one mesh. */
export interface MeshSource {
  readonly key: string;
  /** For one level of detail of a curved shape, the segments round it. */
  readonly segments?: number;
  build(): Geometry;
}

/** One mesh of a shape. */
export interface ShapePart {
  /** The mesh, or for a curved shape its levels of detail. */
  readonly meshes: readonly MeshSource[];
  /** From the mesh to its entity's frame. */
  readonly matrix: readonly number[];
  /** As in placement.wesl, but before the entity's scale. */
  readonly curve?: { readonly stretch: number; readonly radius: number; readonly reach: number };
  /** For a part of a model, the model and the number of its material. */
  readonly source?: { readonly model: Model; readonly material: number };
}

/** A solid that a ray can meet exactly. It is round, and of radius 1, in axes that are scaled by `scale`. */
export interface AnalyticSolid {
  readonly form: 'box' | 'capsule' | 'cylinder';
  readonly scale: vec3.Vec3;
  readonly halfExtents: vec3.Vec3;
}

/** All that the renderer must know of one kind of shape. */
export interface DrawnKind {
  parts(solid: Shape, reader: Reader<Component>, id: number): ShapePart[];
  /** A ray meets its front at most once. */
  readonly isConvex?: boolean;
  /** Patterns such as planks are fitted to its edges. */
  readonly isBox?: boolean;
  /** Ground has two sides and grass by default, and what is thrown lands on it. A plane slides with the camera. */
  readonly ground?: 'plane' | 'terrain';
  /** For a shape whose parts depend on more than its components: gives a test of whether they still hold. */
  watch?(reader: Reader<Component>, id: number): () => boolean;
  /** What indirect light takes it for, unless it is ground: one of these two. `size` is its entity's scale. */
  analytic?(solid: Shape, size: vec3.Vec3): AnalyticSolid;
  model?(solid: Shape): Model;
}

const scaling = (size: vec3.ReadonlyVec3): number[] => mat4d.scaling(size as vec3.Vec3, new Array<number>(16));
const unscaled = scaling([1, 1, 1]);

function levelsOf(name: string, build: (segments: number) => Geometry): MeshSource[] {
  const levels: MeshSource[] = [];
  for (let segments = fewestSegments; segments <= mostSegments; segments *= 2)
    levels.push({ key: `${name} ${segments}`, segments, build: () => build(segments) });
  return levels;
}

const boxMeshes = [{ key: 'box', build: boxGeometry }];
const sphereMeshes = levelsOf('sphere', (segments) => capsuleGeometry(0, segments));
const capsuleMeshes = levelsOf('capsule', (segments) => capsuleGeometry(1, segments));
const cylinderMeshes = levelsOf('cylinder', cylinderGeometry);

/** A kind of shape that supplies its own triangles, as a model. */
function fromModel(modelOf: (solid: Shape) => Model): DrawnKind {
  return {
    model: modelOf,
    parts(solid) {
      const model = modelOf(solid);
      return model.parts.map(({ geometry, material, matrix }) => ({
        meshes: [{ key: `${modelKey(model)} ${geometry}`, build: () => model.geometries[geometry] }],
        matrix,
        source: { model, material },
      }));
    },
  };
}

function round(form: 'capsule' | 'cylinder', radius: number, height: number, size: vec3.Vec3): AnalyticSolid {
  return { form, scale: vec3.scale(size, radius), halfExtents: [1, height, 1] };
}

/** How each kind of shape is drawn. Nothing else in the renderer asks what kind a shape is. */
export const drawnKinds: Readonly<Record<Shape['kind'], DrawnKind>> = {
  box: {
    isConvex: true,
    isBox: true,
    parts: ({ halfExtents }) => [{ meshes: boxMeshes, matrix: scaling(halfExtents) }],
    analytic: ({ halfExtents }, size) => ({
      form: 'box',
      scale: [1, 1, 1],
      halfExtents: vec3.multiply(halfExtents, size),
    }),
  },
  sphere: {
    isConvex: true,
    parts: ({ radius }) => [
      { meshes: sphereMeshes, matrix: scaling([radius, radius, radius]), curve: { stretch: 0, radius, reach: radius } },
    ],
    analytic: ({ radius }, size) => round('capsule', radius, 1, size),
  },
  capsule: {
    isConvex: true,
    parts: ({ radius, halfHeight }) => [
      {
        meshes: capsuleMeshes,
        matrix: scaling([radius, radius, radius]),
        curve: { stretch: halfHeight / radius - 1, radius, reach: radius + halfHeight },
      },
    ],
    analytic: ({ radius, halfHeight }, size) => round('capsule', radius, 1 + halfHeight / radius, size),
  },
  cylinder: {
    isConvex: true,
    parts: ({ radius, halfHeight }) => [
      {
        meshes: cylinderMeshes,
        matrix: scaling([radius, halfHeight, radius]),
        curve: { stretch: 0, radius, reach: radius + halfHeight },
      },
    ],
    analytic: ({ radius, halfHeight }, size) => round('cylinder', radius, halfHeight / radius, size),
  },
  plane: {
    isConvex: true,
    ground: 'plane',
    parts: () => [{ meshes: [{ key: 'plane', build: planeGeometry }], matrix: unscaled }],
  },
  terrain: {
    ground: 'terrain',
    parts: (_, reader, id) =>
      terrainChunks(terrainOf(reader, id) as Terrain).map((chunk) => ({ meshes: [chunk], matrix: unscaled })),
    watch(reader, id) {
      const dugTiles = () => reader.viewResource(excavation)?.[id]?.tiles;
      const then = dugTiles();
      return () => {
        const now = dugTiles();
        return then === now || !!(then && now?.every((tile, index) => tile?.hash === then[index]?.hash));
      };
    },
  },
  mesh: fromModel(({ src }) => src as Model),
};
