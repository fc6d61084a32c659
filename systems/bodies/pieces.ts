import type { Shape } from '../../components/shape/shape.ts';
import { type Terrain, vertexHeight } from '../../components/shape/terrain.ts';
import { pointToWorld } from '../../components/transform.ts';
import { withVolume } from '../../engine/geometry/points.ts';
import { clamp, type quat, vec3 } from '../../engine/math/index.ts';
import { tileIndex, tileSide } from '../../engine/tiled-grid.ts';
import { outlinePoints } from '../../queries/solids/kinds/index.ts';
import type { MeshForm } from '../../queries/solids/kinds/mesh-form.ts';
import { hasVolume, type Solid } from '../../queries/solids/solid.ts';
import type { TerrainForm } from '../../queries/solids/terrain-form.ts';
import * as rapier from './rapier.ts';

/** Cells to the side of one piece of a terrain. A crater rebuilds only the pieces that it touches. */
const patchSide = 4 * tileSide;

/** Half the sides, in metres, of the slab under a plane. */
const slab = [1e4, 10, 1e4] as const;

/** One collider that a solid needs. */
export interface Piece {
  /** Unique in a world, and the same for as long as one collider can serve. */
  readonly key: string;
  readonly solid: Solid;
  /**
   * Against a half-space Rapier tries only four corners of a hull's face, so a barrel would sink into a plane. Hulls
   * therefore meet a slab in its place, and all else the half-space, which is exact and endless.
   */
  readonly role: 'plain' | 'hull' | 'halfSpace' | 'slab';
  /** Equal for two pieces only if `makeShape` gives the same. */
  readonly geometry: string;
  /** In the frame of its body, or of the world. */
  readonly position: vec3.Vec3;
  readonly rotation: quat.Quat;
  /** Those two, as text. */
  readonly place: string;
  makeShape(): rapier.Shape;
}

/** Metres, within what single precision can work out a mass and an inertia for. */
function solvable(length: number): number {
  return clamp(Math.abs(length), 1e-5, 1e6);
}

function hullOf(points: readonly vec3.Vec3[], scale: vec3.Vec3): rapier.Shape {
  const scaled = withVolume(points.map((point) => vec3.multiply(point, scale)));
  return new rapier.ConvexPolyhedron(Float32Array.from(scaled.flat()));
}

function surfaceOf(corners: ArrayLike<number>, scale: vec3.Vec3): rapier.Shape {
  const vertices = Float32Array.from(corners, (part, index) => part * scale[index % 3]);
  const indices = new Uint32Array(vertices.length / 3).map((_, index) => index);
  return new rapier.TriMesh(vertices, indices, rapier.TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED);
}

/** Whether a round shape is scaled out of round, so that it takes a hull. */
function isStretched({ kind }: Shape, scale: vec3.Vec3): boolean {
  const [x, y, z] = scale.map(Math.abs);
  const differs = (other: number): boolean => Math.abs(x - other) > x * 1e-6;
  if (kind === 'cylinder') return differs(z);
  return (kind === 'sphere' || kind === 'capsule') && (differs(y) || differs(z));
}

function shapeOf({ shape, form }: Solid, scale: vec3.Vec3, dynamic: boolean): rapier.Shape {
  const { kind, radius, halfHeight } = shape;
  const [x, y] = scale;
  if (kind === 'plane') return new rapier.HalfSpace({ x: 0, y: Math.sign(y), z: 0 });
  if (kind === 'box') return new rapier.Cuboid(...(vec3.multiply(shape.halfExtents, scale).map(solvable) as vec3.Vec3));
  if (kind === 'mesh' && !dynamic) return surfaceOf((form as MeshForm).corners, scale);
  if (kind === 'mesh' || isStretched(shape, scale)) return hullOf(outlinePoints(shape), scale);
  if (kind === 'sphere') return new rapier.Ball(solvable(radius * x));
  return new (kind === 'capsule' ? rapier.Capsule : rapier.Cylinder)(solvable(halfHeight * y), solvable(radius * x));
}

interface Patch {
  readonly row: number;
  readonly column: number;
  /** In cells. */
  readonly rows: number;
  readonly columns: number;
  /** A cell's sides, in the terrain's frame. */
  readonly cell: vec3.Vec2;
}

/** Rapier splits a heightfield's cells as `Terrain` does. It cannot mirror one, so that takes loose triangles. */
function patchShape(terrain: Terrain, { row, column, rows, columns, cell }: Patch, scale: vec3.Vec3): rapier.Shape {
  const heights = new Float32Array((rows + 1) * (columns + 1));
  for (let across = 0; across <= columns; across++)
    for (let down = 0; down <= rows; down++)
      heights[across * (rows + 1) + down] = vertexHeight(terrain, row + down, column + across);
  if (scale.every((part) => part > 0)) {
    const size = rapier.vectorAt(vec3.multiply([columns * cell[0], 1, rows * cell[1]], scale));
    return new rapier.Heightfield(rows, columns, heights, size, rapier.HeightFieldFlags.FIX_INTERNAL_EDGES);
  }
  const corners: number[] = [];
  const add = (across: number, down: number): number =>
    corners.push((across - columns / 2) * cell[0], heights[across * (rows + 1) + down], (down - rows / 2) * cell[1]);
  for (let across = 0; across < columns; across++) {
    for (let down = 0; down < rows; down++) {
      for (const far of [0, 1]) {
        add(across + far, down + far);
        add(across + far, down + 1 - far);
        add(across + 1 - far, down + far);
      }
    }
  }
  return surfaceOf(corners, scale);
}

function patchesOf({ size, grid }: Terrain): Patch[] {
  const [across, down] = [grid.columns - 1, grid.rows - 1];
  const cell: vec3.Vec2 = [size[0] / across, size[1] / down];
  const patches: Patch[] = [];
  for (let row = 0; row < down; row += patchSide)
    for (let column = 0; column < across; column += patchSide)
      patches.push({
        row,
        column,
        rows: Math.min(patchSide, down - row),
        columns: Math.min(patchSide, across - column),
        cell,
      });
  return patches;
}

/** Names the craters that reach a patch. */
function dugIn({ grid, dug }: Terrain, patch: Patch): string {
  const hashes: (string | undefined)[] = [];
  for (let row = patch.row; row <= patch.row + patch.rows; row += tileSide)
    for (let column = patch.column; column <= patch.column + patch.columns; column += tileSide)
      hashes.push(dug?.tiles[tileIndex(grid.columns, row, column)]?.hash);
  return hashes.join();
}

/** The colliders of a solid. A shape that does not collide still has one on a `dynamic` body, for its mass. */
export function piecesOf(solid: Solid, dynamic: boolean): Piece[] {
  const { id, shape, form, formKey, fit } = solid;
  const { kind, collides } = shape;
  const { rotation, scale } = fit;
  if (dynamic ? !hasVolume(solid) : !collides || form.min[0] > form.max[0]) return [];
  const isHull = kind === 'mesh' ? dynamic : isStretched(shape, scale);
  const piece = (part: string, position: vec3.Vec3, detail: string, makeShape: Piece['makeShape']): Piece => ({
    key: `${id} ${part} ${solid.body} ${kind} ${collides} ${dynamic} ${isHull}`,
    solid,
    role: isHull ? 'hull' : 'plain',
    geometry: `${formKey} ${scale} ${detail}`,
    position,
    rotation,
    place: `${position} ${rotation}`,
    makeShape,
  });
  const whole = piece('whole', fit.position, '', () => shapeOf(solid, scale, dynamic));
  if (kind === 'plane') {
    const under = pointToWorld(fit, [0, -slab[1] / Math.abs(scale[1]), 0]);
    return [
      { ...whole, role: 'halfSpace' },
      { ...piece('slab', under, '', () => new rapier.Cuboid(...slab)), role: 'slab' },
    ];
  }
  if (kind !== 'terrain') return [whole];
  const { terrain } = form as TerrainForm;
  return patchesOf(terrain).map((patch, index) => {
    const { row, column, rows, columns, cell } = patch;
    const x = (column + columns / 2) * cell[0] - terrain.size[0] / 2;
    const z = (row + rows / 2) * cell[1] - terrain.size[1] / 2;
    return piece(String(index), pointToWorld(fit, [x, 0, z]), dugIn(terrain, patch), () =>
      patchShape(terrain, patch, scale),
    );
  });
}
