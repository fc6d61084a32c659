import { mat4d } from 'wgpu-matrix';
import { excavation } from '../../../components/shape/excavation.ts';
import type { HeightMap } from '../../../components/shape/height-map.ts';
import type { Geometry, Model } from '../../../components/shape/model.ts';
import { breakableKinds, type Shape, terrainGrid } from '../../../components/shape/shape.ts';
import type { Substance } from '../../../components/shape/substances.ts';
import type { Component } from '../../../engine/component.ts';
import type { Reader } from '../../../engine/context.ts';
import type { Bounds } from '../../../engine/geometry/bounds.ts';
import { vec3 } from '../../../engine/math/index.ts';
import type { Reach } from '../../../queries/animation/reach.ts';
import type { WorldBox } from './batch.ts';
import { brokenKind } from './broken.ts';
import { modelParts } from './model-parts.ts';
import { fewestSegments, mostSegments } from './placement.wesl';
import { boxGeometry, capsuleGeometry, cylinderGeometry, planeGeometry, texturedBoxGeometry } from './primitives.ts';
import { tileCount, tileGeometry } from './terrain-tile.ts';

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
  /** For a part that a pass moves in each frame, the box that it stays in, before `matrix`. */
  readonly movesWithin?: WorldBox;
  /** It is points or lines, which have two sides and cast no shadow. */
  readonly isStroke?: boolean;
  /** How its entity's textures lie on it, as in material.wesl. By default they fit its coordinates. */
  readonly repeats?: Readonly<vec3.Vec2>;
  readonly sides?: vec3.ReadonlyVec3;
  /** For the faces that a break has opened, their look in place of the entity's. */
  readonly inside?: Pick<Substance, 'color' | 'surface'>;
}

/** What decides an entity's parts, beside its shape. */
export interface PartOptions {
  readonly reader: Reader<Component>;
  readonly id: number;
  /** Whether its own material has textures, and the metres that one repeat of them covers. */
  readonly isTextured: boolean;
  readonly textureSize: Readonly<vec3.Vec2> | undefined;
  /** For a model that is posed or has strokes, the parts that move. */
  readonly reach: Reach | undefined;
}

/** A solid that a ray can meet exactly. It is round, and of radius 1, in axes that are scaled by `scale`. */
export interface AnalyticSolid {
  readonly form: 'box' | 'capsule' | 'cylinder';
  readonly scale: vec3.Vec3;
  readonly halfExtents: vec3.Vec3;
}

/** All that the renderer must know of one kind of shape. */
export interface DrawnKind {
  parts(solid: Shape, options: PartOptions): ShapePart[];
  /** A ray meets its front at most once. */
  readonly isConvex?: boolean;
  /** Patterns such as planks are fitted to its edges. */
  readonly isBox?: boolean;
  /** Ground has two sides and grass by default, and what is thrown lands on it. A plane slides with the camera. */
  readonly ground?: 'plane' | 'terrain';
  /** For a shape whose form depends on more than its components: gives a test of whether it still holds. */
  watch?(reader: Reader<Component>, id: number): () => boolean;
  /** What indirect light takes it for, unless it is ground: one of these two. `size` is its entity's scale. */
  analytic?(solid: Shape, size: vec3.Vec3): AnalyticSolid;
  model?(solid: Shape): Model;
  /** Or else these boxes, in its entity's frame. */
  boxes?(solid: Shape): readonly Bounds[];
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

const texturedBoxMeshes = [{ key: 'textured box', build: texturedBoxGeometry }];
const tileMeshes = [{ key: 'terrain tile', build: tileGeometry }];
/** Metres that a terrain is taken to reach up and down, so that no crater changes its box. Each tile has its own. */
const terrainReach = 1e9;

/** A kind of shape that supplies its own triangles, as a model. */
function fromModel(modelOf: (solid: Shape) => Model): DrawnKind {
  return { model: modelOf, parts: (solid, { reach }) => modelParts(modelOf(solid), reach) };
}

/** How often a texture of some size repeats on something of another. With no size it fits. */
const repeatsOn = (across: number, down: number, size: Readonly<vec3.Vec2> | undefined): vec3.Vec2 =>
  size ? [across / size[0], down / size[1]] : [1, 1];

/** A whole number of repeats goes round, so that there is no seam. */
function repeatsAround(radius: number, length: number, size: Readonly<vec3.Vec2> | undefined): vec3.Vec2 {
  const [around, along] = repeatsOn(2 * Math.PI * radius, length, size);
  return [Math.max(Math.round(around), 1), along];
}

function capsulePart(radius: number, halfHeight: number, { isTextured, textureSize }: PartOptions): ShapePart {
  const length = Math.PI * radius + 2 * halfHeight;
  const capShare = (Math.PI * radius) / 2 / length;
  const plain = halfHeight > 0 ? capsuleMeshes : sphereMeshes;
  return {
    meshes: isTextured
      ? levelsOf(`capsule with caps of ${capShare}`, (segments) =>
          capsuleGeometry(Math.sign(halfHeight), segments, capShare),
        )
      : plain,
    matrix: scaling([radius, radius, radius]),
    curve: { stretch: halfHeight > 0 ? halfHeight / radius - 1 : 0, radius, reach: radius + halfHeight },
    repeats: repeatsAround(radius, length, textureSize),
  };
}

function cylinderPart({ radius, halfHeight }: Shape, { isTextured, textureSize }: PartOptions): ShapePart {
  const repeats = repeatsAround(radius, 2 * halfHeight, textureSize);
  const endSpan = repeatsOn(2 * radius, 2 * radius, textureSize).map((count, axis) => count / repeats[axis]);
  return {
    meshes: isTextured
      ? levelsOf(`cylinder with ends of ${endSpan}`, (segments) => cylinderGeometry(segments, endSpan))
      : cylinderMeshes,
    matrix: scaling([radius, halfHeight, radius]),
    curve: { stretch: 0, radius, reach: radius + halfHeight },
    repeats,
  };
}

function round(form: 'capsule' | 'cylinder', radius: number, height: number, size: vec3.Vec3): AnalyticSolid {
  return { form, scale: vec3.scale(size, radius), halfExtents: [1, height, 1] };
}

/** How each kind of shape is drawn. Nothing else in the renderer asks what kind a shape is. */
const drawnKinds: Readonly<Record<Shape['kind'], DrawnKind>> = {
  box: {
    isConvex: true,
    isBox: true,
    parts: ({ halfExtents }, { isTextured, textureSize }) => [
      {
        meshes: isTextured ? texturedBoxMeshes : boxMeshes,
        matrix: scaling(halfExtents),
        repeats: repeatsOn(1, 1, textureSize),
        sides: textureSize && vec3.scale(halfExtents, 2),
      },
    ],
    analytic: ({ halfExtents }, size) => ({
      form: 'box',
      scale: [1, 1, 1],
      halfExtents: vec3.multiply(halfExtents, size),
    }),
  },
  sphere: {
    isConvex: true,
    parts: ({ radius }, options) => [capsulePart(radius, 0, options)],
    analytic: ({ radius }, size) => round('capsule', radius, 1, size),
  },
  capsule: {
    isConvex: true,
    parts: ({ radius, halfHeight }, options) => [capsulePart(radius, halfHeight, options)],
    analytic: ({ radius, halfHeight }, size) => round('capsule', radius, 1 + halfHeight / radius, size),
  },
  cylinder: {
    isConvex: true,
    parts: (solid, options) => [cylinderPart(solid, options)],
    analytic: ({ radius, halfHeight }, size) => round('cylinder', radius, halfHeight / radius, size),
  },
  plane: {
    isConvex: true,
    ground: 'plane',
    parts: (_, { textureSize }) => [
      { meshes: [{ key: 'plane', build: planeGeometry }], matrix: unscaled, repeats: repeatsOn(1, 1, textureSize) },
    ],
  },
  terrain: {
    ground: 'terrain',
    // gpu/terrain chooses in each frame what these tiles show.
    parts(solid, { textureSize = solid.size }) {
      const movesWithin: WorldBox = {
        center: [0, 0, 0],
        halfExtents: [solid.size[0] / 2, terrainReach, solid.size[1] / 2],
      };
      const tile = { meshes: tileMeshes, matrix: unscaled, movesWithin, repeats: repeatsOn(1, 1, textureSize) };
      return new Array<ShapePart>(tileCount(terrainGrid(solid) as HeightMap)).fill(tile);
    },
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

const brokenKinds = Object.fromEntries(
  breakableKinds.map((kind) => [kind, brokenKind(drawnKinds[kind as Shape['kind']])]),
);

export const drawnKindOf = ({ kind, pieces }: Shape): DrawnKind => (pieces ? brokenKinds : drawnKinds)[kind];
