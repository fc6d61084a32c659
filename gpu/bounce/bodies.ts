import { mat4d } from 'wgpu-matrix';
import { material } from '../../components/material.ts';
import type { Geometry, Model } from '../../components/shape/model.ts';
import { type Shape, shape } from '../../components/shape/shape.ts';
import { type Terrain, terrainOf } from '../../components/shape/terrain.ts';
import { worldPose } from '../../components/transform.ts';
import type { DistanceField } from '../../engine/geometry/distance-field/field.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { type Look, lookOf } from '../stage/looks.ts';
import { type Box, type Grid, gapBetween, litBox } from './layout.ts';
import type { MeshFields } from './mesh-fields.ts';
import type { Patch, TerrainPatches } from './terrain-patches.ts';

/** In the order of `solid.wesl`. */
export const formKinds = ['box', 'capsule', 'cylinder', 'mesh', 'terrain'] as const;

/** A geometry, a name for it, and the matrix that takes it to the grid. */
export interface Triangles {
  readonly key: string;
  build(): Geometry;
  readonly matrix: Float64Array;
}

interface Form {
  readonly kind: (typeof formKinds)[number];
  /** From its own axes to the grid's. */
  readonly matrix: Float64Array;
  /** In its own axes. */
  readonly halfExtents: vec3.ReadonlyVec3;
  readonly field?: DistanceField;
  readonly triangles?: Triangles;
  readonly patch?: Patch;
}

/** A solid as rays meet it. */
export interface Body extends Form {
  readonly albedo: vec3.ReadonlyVec3;
  readonly emissive: vec3.ReadonlyVec3;
  readonly castsShadow: boolean;
  /** Metres above it that a ray must start. */
  readonly lift: number;
  readonly bounds: Box;
}

/** Metres from the grid that an endless plane reaches, and its thickness in spacings. */
const planeReach = 2e4;
const planeThickness = 0.02;
/** Anything clearer lets rays through. */
const leastOpacity = 0.5;

export function axisLengths(m: Float64Array): vec3.Vec3 {
  const length = (at: number): number => vec3.length([m[at], m[at + 1], m[at + 2]]);
  return [length(0), length(4), length(8)];
}

function boundsOf({ matrix: m, halfExtents: [x, y, z] }: Form): Box {
  const reach = (row: number): number => Math.abs(m[row] * x) + Math.abs(m[4 + row] * y) + Math.abs(m[8 + row] * z);
  return { center: [m[12], m[13], m[14]], halfExtents: [reach(0), reach(1), reach(2)] };
}

/** `frame` has the entity's position and rotation, and not its scale. It is used up. */
function primitiveForm(solid: Shape, frame: Float64Array, scale: vec3.Vec3, unit: number): Form {
  const size = scale.map(Math.abs) as vec3.Vec3;
  const { kind, radius, halfHeight } = solid;
  if (kind === 'box') return { kind, matrix: frame, halfExtents: vec3.multiply(solid.halfExtents, size) };
  if (kind === 'plane') {
    const [x, , z] = mat4d.getTranslation(mat4d.inverse(frame));
    const half = (planeThickness * unit) / 2;
    return { kind: 'box', matrix: mat4d.translate(frame, [x, -half, z]), halfExtents: [planeReach, half, planeReach] };
  }
  const stem = kind === 'sphere' ? 0 : halfHeight / radius;
  const matrix = mat4d.scale(frame, vec3.scale(size, radius), frame);
  return kind === 'cylinder'
    ? { kind, matrix, halfExtents: [1, stem, 1] }
    : { kind: 'capsule', matrix, halfExtents: [1, 1 + stem, 1] };
}

function meshForm(model: Model, geometry: number, field: DistanceField, matrix: Float64Array): Form {
  const halfExtents = field.counts.map((count) => (count - 1) / 2) as vec3.Vec3;
  const center = vec3.addScaled(field.origin, halfExtents, field.voxelSize);
  const inVoxels = mat4d.uniformScale(mat4d.translate(matrix, center), field.voxelSize);
  const triangles = { key: `${model.hash} ${geometry}`, build: () => model.geometries[geometry], matrix };
  return { kind: 'mesh', matrix: inVoxels, halfExtents, field, triangles };
}

/** All that a surface reflects, as if it were matt. */
function albedoOf({ color, metallic, specular }: Look): vec3.Vec3 {
  return vec3.lerp(color, [1, 1, 1], 0.04 * specular * (1 - metallic));
}

/** The solids of a snapshot that take part in bounced light, those that loom largest from the grid first. */
export function collectBodies({ reader }: Shot, grid: Grid, meshes: MeshFields, terrains: TerrainPatches): Body[] {
  const lit = litBox(grid);
  const unit = Math.min(...grid.spacing);
  const bodies: { body: Body; prominence: number }[] = [];
  for (const id of reader.query(shape)) {
    const solid = reader.view(id, shape) as Shape;
    if (!solid.visible || !solid.bouncesLight) continue;
    const own = reader.view(id, material);
    const { position, rotation, scale } = worldPose(reader, id);
    const frame = mat4d.fromQuat(rotation);
    mat4d.setTranslation(frame, vec3.subtract(position, grid.position), frame);
    const add = (form: Form, look: Look, lift = 0, emissive = look.emissive): void => {
      if (look.opacity < leastOpacity) return;
      const bounds = boundsOf(form);
      const body = Object.assign(form, {
        albedo: albedoOf(look),
        emissive,
        castsShadow: solid.castsShadow,
        lift,
        bounds,
      });
      bodies.push({ body, prominence: vec3.length(bounds.halfExtents) / (gapBetween(lit, bounds) + unit) });
    };
    if (solid.kind === 'mesh') {
      const model = solid.src as Model;
      const { fields, glows } = meshes.of(model);
      const outer = mat4d.scale(frame, scale);
      const forms = model.parts.map(({ geometry, matrix }) =>
        meshForm(model, geometry, fields[geometry], mat4d.multiply(outer, matrix as number[])),
      );
      // A ray must clear the skin of every part that is near, not only its own.
      const lift = forms.reduce((most, { matrix }) => Math.max(most, ...axisLengths(matrix)), 0);
      for (const [index, part] of model.parts.entries()) {
        const look = lookOf(own, false, model.materials[part.material]);
        if (mat4d.determinant(forms[index].matrix) !== 0)
          add(forms[index], look, lift, vec3.multiply(look.emissive, glows[part.geometry]));
      }
    } else if (solid.kind === 'terrain') {
      const outer = mat4d.scale(frame, scale);
      for (const patch of terrains.of(terrainOf(reader, id) as Terrain, outer, lit)) {
        const matrix = mat4d.scale(mat4d.translate(outer, patch.center), patch.cell);
        add({ kind: 'terrain', matrix, halfExtents: patch.halfExtents, patch }, lookOf(own, true), 0.02 * unit);
      }
    } else add(primitiveForm(solid, frame, scale, unit), lookOf(own, solid.kind === 'plane'));
  }
  return bodies.sort((a, b) => b.prominence - a.prominence).map(({ body }) => body);
}
