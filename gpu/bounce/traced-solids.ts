import { mat4d } from 'wgpu-matrix';
import { distanceField } from '../../components/distance-field.ts';
import { material } from '../../components/material.ts';
import { type Geometry, type Model, modelKey } from '../../components/shape/model.ts';
import type { Shape } from '../../components/shape/shape.ts';
import { type Terrain, terrainOf } from '../../components/shape/terrain.ts';
import { worldPose } from '../../components/transform.ts';
import { centerOf, halfExtentsOf } from '../../engine/geometry/bounds.ts';
import type { DistanceField } from '../../engine/geometry/distance-field/field.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { SceneInput } from '../core/graph/input.ts';
import { meanMaterial, type ResolvedMaterial } from '../core/scene/materials.ts';
import { type AnalyticSolid, drawnKindOf } from '../core/scene/shapes.ts';
import { type GridBox, type GridPlacement, gapBetween, litBox } from './layout.ts';
import type { MeshFields } from './mesh-fields.ts';
import type { TerrainPatch, TerrainPatches } from './terrain-patches.ts';

/** A geometry, a name for it, and the matrix that takes it to the grid. */
export interface TracedTriangles {
  readonly key: string;
  build(): Geometry;
  readonly matrix: Float64Array;
}

interface Form {
  readonly form: AnalyticSolid['form'] | 'mesh' | 'terrain';
  /** From its own axes to the grid's. */
  readonly matrix: Float64Array;
  /** In its own axes. */
  readonly halfExtents: vec3.ReadonlyVec3;
  readonly field?: DistanceField;
  readonly triangles?: TracedTriangles;
  readonly patch?: TerrainPatch;
}

/** A solid as rays meet it. */
export interface TracedSolid extends Form {
  readonly albedo: vec3.ReadonlyVec3;
  readonly emissive: vec3.ReadonlyVec3;
  readonly castsShadow: boolean;
  /** Metres above it that a ray must start. */
  readonly lift: number;
  readonly bounds: GridBox;
  /** How large it looms from the grid. When there are too many solids, the least prominent are left out. */
  readonly prominence: number;
  /** Its entity, and its place among that entity's solids. */
  readonly id: number;
  readonly part: number;
}

/** Metres from the grid that an endless plane reaches, and its thickness in spacings. */
const planeReach = 2e4;
const planeThickness = 0.02;
/** How far above terrain a ray starts, in spacings. */
const terrainLift = 0.02;
/** Anything less opaque than this lets rays through. */
const leastOpacity = 0.5;

export function axisLengths(m: Float64Array): vec3.Vec3 {
  const length = (at: number): number => vec3.length([m[at], m[at + 1], m[at + 2]]);
  return [length(0), length(4), length(8)];
}

function boundsOf({ matrix: m, halfExtents: [x, y, z] }: Form): GridBox {
  const reach = (row: number): number => Math.abs(m[row] * x) + Math.abs(m[4 + row] * y) + Math.abs(m[8 + row] * z);
  return { center: [m[12], m[13], m[14]], halfExtents: [reach(0), reach(1), reach(2)] };
}

function fieldForm(field: DistanceField, matrix: Float64Array): Form {
  const halfExtents = field.counts.map((count) => (count - 1) / 2) as vec3.Vec3;
  const center = vec3.addScaled(field.origin, halfExtents, field.voxelSize);
  const inVoxels = mat4d.uniformScale(mat4d.translate(matrix, center), field.voxelSize);
  return { form: 'mesh', matrix: inVoxels, halfExtents, field };
}

function meshForm(model: Model, geometry: number, field: DistanceField, matrix: Float64Array): Form {
  const triangles = { key: `${modelKey(model)} ${geometry}`, build: () => model.geometries[geometry], matrix };
  return { ...fieldForm(field, matrix), triangles };
}

/** A thin box under an endless plane, centred on the grid. */
function planeForm(frame: Float64Array, unit: number): Form {
  const [x, , z] = mat4d.getTranslation(mat4d.inverse(frame));
  const half = (planeThickness * unit) / 2;
  return { form: 'box', matrix: mat4d.translate(frame, [x, -half, z]), halfExtents: [planeReach, half, planeReach] };
}

/** All that a surface reflects, as if it were matt. */
function albedoOf({ color, metallic, specular }: ResolvedMaterial): vec3.Vec3 {
  return vec3.lerp(color, [1, 1, 1], 0.04 * specular * (1 - metallic));
}

/** What one entity is to the rays of a grid. `solid` is its shape, if that takes part. */
export function tracedSolidsOf(
  reader: SceneInput['reader'],
  id: number,
  solid: Shape | undefined,
  grid: GridPlacement,
  { meshes, terrains }: { readonly meshes: MeshFields; readonly terrains: TerrainPatches },
): TracedSolid[] {
  const lit = litBox(grid);
  const unit = Math.min(...grid.spacing);
  const own = reader.view(id, material);
  const { position, rotation, scale } = worldPose(reader, id);
  const frame = mat4d.fromQuat(rotation);
  mat4d.setTranslation(frame, vec3.subtract(position, grid.position), frame);
  const solids: TracedSolid[] = [];
  const push = (form: Form, look: Pick<TracedSolid, 'albedo' | 'emissive' | 'castsShadow' | 'lift'>): void => {
    const bounds = boundsOf(form);
    const prominence = vec3.length(bounds.halfExtents) / (gapBetween(lit, bounds) + unit);
    solids.push(Object.assign(form, look, { bounds, prominence, id, part: solids.length }));
  };
  const placed = reader.view(id, distanceField);
  if (placed) {
    const form = fieldForm(placed.src, mat4d.scale(frame, scale));
    const lift = Math.max(...axisLengths(form.matrix));
    push(form, { albedo: placed.albedo, emissive: [0, 0, 0], castsShadow: true, lift });
  }
  if (!solid) return solids;
  const add = (form: Form, surface: ResolvedMaterial, lift = 0, emissive = surface.emissive): void => {
    if (surface.opacity * (1 - surface.clearness) >= leastOpacity)
      push(form, { albedo: albedoOf(surface), emissive, castsShadow: solid.castsShadow, lift });
  };
  const kind = drawnKindOf(solid);
  const model = kind.model?.(solid);
  if (kind.boxes) {
    const surface = meanMaterial(own, false, model?.materials[model.parts[0].material]);
    for (const box of kind.boxes(solid)) {
      const matrix = mat4d.translate(frame, vec3.multiply(centerOf(box), scale));
      add(
        { form: 'box', matrix, halfExtents: vec3.multiply(halfExtentsOf(box), scale).map(Math.abs) as vec3.Vec3 },
        surface,
      );
    }
  } else if (model) {
    const { fields, glows } = meshes.of(model);
    const outer = mat4d.scale(frame, scale);
    const forms = model.parts.map(({ geometry, matrix }) =>
      meshForm(model, geometry, fields[geometry], mat4d.multiply(outer, matrix as number[])),
    );
    // A ray must clear the skin of every part that is near, not only its own.
    const lift = forms.reduce((most, { matrix }) => Math.max(most, ...axisLengths(matrix)), 0);
    for (const [index, part] of model.parts.entries()) {
      const surface = meanMaterial(own, false, model.materials[part.material]);
      if (mat4d.determinant(forms[index].matrix) !== 0)
        add(forms[index], surface, lift, vec3.multiply(surface.emissive, glows[part.geometry]));
    }
  } else if (kind.analytic) {
    const { form, scale: axisScale, halfExtents } = kind.analytic(solid, scale.map(Math.abs) as vec3.Vec3);
    add({ form, matrix: mat4d.scale(frame, axisScale), halfExtents }, meanMaterial(own, false));
  } else if (kind.ground === 'terrain') {
    const outer = mat4d.scale(frame, scale);
    for (const patch of terrains.of(terrainOf(reader, id) as Terrain, outer, lit)) {
      const matrix = mat4d.scale(mat4d.translate(outer, patch.center), patch.cell);
      add(
        { form: 'terrain', matrix, halfExtents: patch.halfExtents, patch },
        meanMaterial(own, true),
        terrainLift * unit,
      );
    }
  } else if (kind.ground === 'plane') add(planeForm(frame, unit), meanMaterial(own, true));
  return solids;
}
