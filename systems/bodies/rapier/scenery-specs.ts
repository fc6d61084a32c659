// The colliders of solids that nothing pushes: fixed ones, and the parts of kinematic bodies. A large fixed one is cut
// down to what the bodies of a region are near, so that its cost and its rounding do not grow with its size.

import { type Pose, pointToLocal, pointToWorld } from '../../../components/transform.ts';
import { type Bounds, boundsOverlap, centerOf } from '../../../engine/geometry/bounds.ts';
import { clamp, quat, vec3 } from '../../../engine/math/index.ts';
import { tileSide } from '../../../engine/tiled-grid.ts';
import { PiecesForm } from '../../../queries/breakable/pieces-form.ts';
import { MeshForm } from '../../../queries/models/mesh-form.ts';
import { boundsToLocal, cellsUnder } from '../../../queries/solids/convexes.ts';
import type { Solid } from '../../../queries/solids/solid.ts';
import { cratersIn, TerrainForm, type TerrainWindow } from '../../../queries/solids/terrain-form.ts';
import type { ColliderSpec, Geometry } from './colliders.ts';
import { pieceGeometry } from './piece-specs.ts';
import * as rapier from './rapier.ts';
import { convexShape, heightfieldRotation, heightfieldShape, solvable, surfaceShape } from './shapes.ts';

/** It holds for as long as the terrain has that `fit`, which a crater also renews. */
export interface AssignedWindow {
  readonly fit: Pose;
  readonly name: string;
  readonly geometry: Geometry;
}

/** A dynamic body that is near a solid. */
export interface Visitor {
  readonly fatBounds: Bounds;
  /** Where it was when it was given those. */
  readonly surveyedAt: vec3.Vec3;
  readonly hasHull: boolean;
  /** The one window that it meets of each fixed terrain. */
  readonly terrainWindows: Map<number, AssignedWindow>;
}

/** The part of the world that colliders are wanted for. */
export interface Surroundings {
  readonly origin: vec3.ReadonlyVec3;
  /** Metres from the origin, along each axis. */
  readonly reach: number;
  readonly visitors: ReadonlySet<Visitor>;
}

/** Half the thickness of the slab under a plane, in metres. */
const slabDepth = 10;

/** Half the side of the slab under a kinematic plane, which is not cut down, in metres. */
const wholeSlab = 1e4;

/** The region's origin in a solid's frame, in metres. */
const originIn = ({ position, rotation }: Pose, origin: vec3.ReadonlyVec3): vec3.Vec3 =>
  quat.rotate(quat.conjugate(rotation), vec3.subtract(origin, position));

function planeGeometry({ fit, body }: Solid, { origin, reach, visitors }: Surroundings): Geometry[] {
  const { rotation } = fit;
  const [x, , z] = body ? [0, 0, 0] : originIn(fit, origin);
  const up = Math.sign(fit.scale[1]);
  const at = (height: number): vec3.Vec3 => vec3.add(fit.position, quat.rotate(rotation, [x, height * up, z]));
  const makeShape = () => new rapier.HalfSpace({ x: 0, y: up, z: 0 });
  const halfSpace: Geometry = { variant: '', role: 'halfSpace', position: at(0), rotation, makeShape };
  if (![...visitors].some(({ hasHull }) => hasHull)) return [halfSpace];
  const side = body ? wholeSlab : 2 * reach;
  const makeSlab = () => new rapier.Cuboid(side, slabDepth, side);
  return [halfSpace, { variant: `${side}`, role: 'slab', position: at(-slabDepth), rotation, makeShape: makeSlab }];
}

/**
 * A ball bumps at the joint of two heightfields, so each body meets only one, which holds all that it is near. Windows
 * overlap by half, so that there always is one, and neighbours share it.
 */
function windowFor(form: TerrainForm, box: Bounds): TerrainWindow | undefined {
  const { grid } = form.terrain;
  const [[left, right], [top, bottom]] = cellsUnder(form, box);
  if (left > right || top > bottom) return undefined;
  let stride = tileSide / 2;
  while (stride <= Math.max(right - left, bottom - top)) stride *= 2;
  const [row, column] = [top - (top % stride), left - (left % stride)];
  return {
    row,
    column,
    rows: Math.min(2 * stride, grid.rows - 1 - row),
    columns: Math.min(2 * stride, grid.columns - 1 - column),
  };
}

const nameOf = ({ row, column, rows, columns }: TerrainWindow): string => `${row} ${column} ${rows} ${columns}`;

/** Whether a solid is a terrain, and a body with new fat bounds still wants the window that it has. */
export function keepsWindow({ id, form, fit }: Solid, { fatBounds, terrainWindows }: Visitor): boolean {
  const window = form instanceof TerrainForm && windowFor(form, boundsToLocal(fit, fatBounds));
  const known = terrainWindows.get(id);
  if (window && known?.fit === fit && known.name === nameOf(window)) return true;
  terrainWindows.delete(id);
  return false;
}

function terrainGeometry({ id, fit, body }: Solid, form: TerrainForm, { visitors }: Surroundings): Geometry[] {
  const { terrain } = form;
  const { size, grid } = terrain;
  const geometryOf = (window: TerrainWindow): Geometry => {
    const x = ((window.column + window.columns / 2) / (grid.columns - 1) - 0.5) * size[0];
    const z = ((window.row + window.rows / 2) / (grid.rows - 1) - 0.5) * size[1];
    return {
      variant: `${nameOf(window)} ${cratersIn(terrain, window)}`,
      role: body ? 'plain' : 'terrainWindow',
      position: pointToWorld(fit, [x, 0, z]),
      rotation: heightfieldRotation(fit),
      makeShape: () => heightfieldShape(terrain, window, fit.scale),
    };
  };
  if (body) return [geometryOf({ row: 0, column: 0, rows: grid.rows - 1, columns: grid.columns - 1 })];
  const windows = new Map<string, Geometry>();
  for (const { fatBounds, terrainWindows } of visitors) {
    let assigned = terrainWindows.get(id);
    if (assigned?.fit !== fit) {
      const window = windowFor(form, boundsToLocal(fit, fatBounds));
      assigned = window && { fit, name: nameOf(window), geometry: windows.get(nameOf(window)) ?? geometryOf(window) };
      if (assigned) terrainWindows.set(id, assigned);
      else terrainWindows.delete(id);
    }
    if (assigned) windows.set(assigned.name, assigned.geometry);
  }
  return [...windows.values()].sort((a, b) => (a.variant < b.variant ? -1 : 1));
}

/**
 * A body that slides over a mesh's edge trips on the back of the face beyond it. So the backs of a closed mesh are left
 * out unless a body is behind them. A kinematic mesh moves, and so always has them.
 */
function needsBacks({ fit, body }: Solid, form: MeshForm, visitors: Surroundings['visitors']): boolean {
  return (
    body !== 0 || !form.isClosed || [...visitors].some(({ surveyedAt }) => form.isBehind(pointToLocal(fit, surveyedAt)))
  );
}

function meshGeometry(solid: Solid, form: MeshForm, { visitors }: Surroundings): Geometry[] {
  const { fit, body } = solid;
  const hasBacks = needsBacks(solid, form, visitors);
  const { chunks } = form;
  const boxes =
    body || chunks.length < 2 ? undefined : Array.from(visitors, ({ fatBounds }) => boundsToLocal(fit, fatBounds));
  return chunks.flatMap(({ bounds, triangles }, index): Geometry[] => {
    if (boxes && !boxes.some((box) => boundsOverlap(bounds, 0, box))) return [];
    const center = centerOf(bounds);
    const makeShape = () => surfaceShape(form.corners, triangles, center, fit.scale, hasBacks);
    return [
      {
        variant: `${index} ${hasBacks}`,
        role: 'plain',
        position: pointToWorld(fit, center),
        rotation: fit.rotation,
        makeShape,
      },
    ];
  });
}

function clippedBox({ fit }: Solid, halfExtents: vec3.Vec3, { origin, reach }: Surroundings): Geometry {
  const middle = originIn(fit, origin);
  const corner = (side: number): vec3.Vec3 =>
    halfExtents.map((half, axis) => clamp(middle[axis] + side * 2 * reach, -half, half)) as vec3.Vec3;
  const [low, high] = [corner(-1), corner(1)];
  const half = vec3.scale(vec3.subtract(high, low), 0.5).map(solvable) as vec3.Vec3;
  const position = vec3.add(fit.position, quat.rotate(fit.rotation, vec3.lerp(low, high, 0.5)));
  return {
    variant: `${half}`,
    role: 'plain',
    position,
    rotation: fit.rotation,
    makeShape: () => new rapier.Cuboid(...half),
  };
}

export function convexGeometry({ shape, kind, fit }: Solid): Geometry {
  const { position, rotation, scale } = fit;
  const role = kind.primitive?.(shape, scale) ? 'plain' : 'hull';
  return { variant: '', role, position, rotation, makeShape: () => convexShape(shape, scale) };
}

function geometryOf(solid: Solid, surroundings: Surroundings): Geometry[] {
  const { form, kind, shape, fit, body } = solid;
  if (form instanceof TerrainForm) return terrainGeometry(solid, form, surroundings);
  if (form instanceof MeshForm) return meshGeometry(solid, form, surroundings);
  if (form instanceof PiecesForm) return pieceGeometry(solid, form);
  if (kind.isLandscape) return planeGeometry(solid, surroundings);
  const primitive = kind.primitive?.(shape, fit.scale);
  const isLarge = !body && primitive?.type === 'cuboid' && Math.max(...primitive.halfExtents) > surroundings.reach;
  return [isLarge ? clippedBox(solid, primitive.halfExtents, surroundings) : convexGeometry(solid)];
}

/** `surface` is that of the solid's kinematic body. */
export function scenerySpecs(
  solid: Solid,
  surroundings: Surroundings,
  surface?: Pick<ColliderSpec, 'friction' | 'restitution'>,
): ColliderSpec[] {
  const { collides, friction = surface?.friction, restitution = surface?.restitution } = solid.shape;
  if (!collides) return [];
  return geometryOf(solid, surroundings).map((geometry) => {
    const position = solid.body ? geometry.position : vec3.subtract(geometry.position, surroundings.origin);
    return { ...geometry, solid, position, friction, restitution };
  });
}
