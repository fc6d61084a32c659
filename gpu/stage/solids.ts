import { mat4d } from 'wgpu-matrix';
import { material } from '../../components/material.ts';
import { excavation } from '../../components/shape/excavation.ts';
import type { Model } from '../../components/shape/model.ts';
import { type Shape, shape } from '../../components/shape/shape.ts';
import { type Terrain, terrainOf } from '../../components/shape/terrain.ts';
import { type Pose, worldPose } from '../../components/transform.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { pixelSize, relative, type View } from '../common/view.ts';
import { writeStructs } from '../device/shader.ts';
import { type Look, lookOf } from './looks.ts';
import type { Mesh, MeshPool } from './mesh-pool.ts';
import { boxGeometry, capsuleGeometry, cylinderGeometry, planeGeometry } from './primitives.ts';
import shader from './surfaces.wesl';
import { terrainChunks } from './terrain-mesh.ts';

/** One mesh at one place. */
export interface Solid {
  readonly kind: Shape['kind'];
  readonly mesh: Mesh;
  /** Into the world. */
  readonly matrix: readonly number[];
  /** A sphere that holds it. `center` is relative to the camera, and is set for each frame. */
  readonly worldCenter: vec3.Vec3;
  readonly center: vec3.Vec3;
  readonly radius: number;
  /** Where its textures come from, if it has any. */
  readonly textured: readonly [model: Model, material: number] | undefined;
  readonly transparent: boolean;
  /** Its textures cut holes in it. */
  readonly cut: boolean;
  readonly doubleSided: boolean;
  readonly castsShadow: boolean;
  /** Its `Instance`, but for the members that depend on the camera or on other solids. */
  readonly record: Uint32Array;
}

/** What one entity is drawn as. */
export interface EntitySolids {
  readonly solids: readonly Solid[];
  /** Given if they depend on more than the components of the entity and its ancestors. */
  suit?(shot: Shot): boolean;
}

interface Piece {
  readonly mesh: Mesh;
  readonly matrix: number[];
  readonly look: Look;
  /** Added to its own coordinates, in metres, to place procedural detail. */
  readonly patternOffset: vec3.ReadonlyVec3;
  readonly textured?: Solid['textured'];
  readonly doubleSided?: boolean;
}

/** Detail on a plane repeats after this many metres, within which a float still resolves millimetres. */
const planePeriod = 32768;
/** Pixels that a curved outline may be off by. */
const outlineError = 0.25;

function matrixOf({ position, rotation, scale }: Pose, size: vec3.ReadonlyVec3 = [1, 1, 1]): number[] {
  const matrix = mat4d.fromQuat(rotation, new Array<number>(16));
  return mat4d.setTranslation(mat4d.scale(matrix, vec3.multiply(scale, size), matrix), position, matrix);
}

function solidOf(id: number, { kind, castsShadow }: Shape, piece: Piece): Solid {
  const { mesh, matrix: m, look, patternOffset, textured, doubleSided = false } = piece;
  const { center, halfExtents, hasNormals, hasTangents } = mesh;
  const [x, y, z] = halfExtents;
  const reach = (row: number): number => Math.abs(m[row] * x) + Math.abs(m[4 + row] * y) + Math.abs(m[8 + row] * z);
  const place = (row: number): number =>
    m[row] * center[0] + m[4 + row] * center[1] + m[8 + row] * center[2] + m[12 + row];
  const layout = shader.structs.Instance;
  const record = new Uint32Array(layout.size / 4);
  const own = {
    matrix: m,
    patternOffset,
    id,
    mirrored: mat4d.determinant(m) < 0,
    isBox: kind === 'box',
    isTerrain: kind === 'terrain',
    doubleSided,
    hasNormals,
    hasTangents,
  };
  writeStructs(layout, [look], [own], record.buffer, 0);
  return {
    kind,
    mesh,
    matrix: m,
    worldCenter: [place(0), place(1), place(2)],
    center: [0.5, 0.5, 0.5],
    radius: vec3.length([reach(0), reach(1), reach(2)]),
    textured,
    transparent: look.blends || look.opacity < 1,
    cut: look.cutoff > 0,
    doubleSided,
    castsShadow,
    record,
  };
}

/** A circle of n segments is off by r (π/n)² / 2. */
function segmentsFor(view: View, position: vec3.Vec3, radius: number, reach: number): number {
  const nearest = vec3.distance(position, view.position) - reach;
  const needed = Math.PI * Math.sqrt(radius / pixelSize(view, nearest) / (2 * outlineError));
  return Math.min(Math.max(1 << (32 - Math.clz32(Math.ceil(needed) - 1)), 16), 128);
}

function piecesOf({ reader, view }: Shot, id: number, solid: Shape, pool: MeshPool): [Piece[], EntitySolids['suit']?] {
  const { kind, radius, halfHeight } = solid;
  const own = reader.view(id, material);
  const pose = worldPose(reader, id);
  // Equal shapes should not have equal stains.
  const patternOffset: vec3.Vec3 = [(id % 61) * 3.7, (id % 53) * 5.3, (id % 47) * 4.1];
  if (kind === 'mesh') {
    const model = solid.src as Model;
    const outer = matrixOf(pose);
    const pieces = model.parts.map((part): Piece => {
      const source = model.materials[part.material];
      return {
        mesh: pool.get(`${model.hash} ${part.geometry}`, () => model.geometries[part.geometry]),
        matrix: mat4d.multiply(outer, part.matrix as number[], new Array<number>(16)),
        look: lookOf(own, false, source),
        patternOffset,
        textured: Object.keys(source.textures).length > 0 ? [model, part.material] : undefined,
        doubleSided: source.doubleSided,
      };
    });
    return [pieces];
  }
  if (kind === 'terrain') {
    const terrain = terrainOf(reader, id) as Terrain;
    const ground = {
      matrix: matrixOf(pose),
      look: lookOf(own, true),
      patternOffset: [0, 0, 0] as const,
      doubleSided: true,
    };
    const isAsDug = (shot: Shot): boolean => {
      const [then, now] = [terrain.dug?.tiles, shot.reader.viewResource(excavation)?.[id]?.tiles];
      return then === now || !!(then && now?.every((tile, index) => tile?.hash === then[index]?.hash));
    };
    return [terrainChunks(terrain).map(({ key, build }) => ({ ...ground, mesh: pool.get(key, build) })), isAsDug];
  }
  if (kind === 'plane') {
    // The mesh slides along the plane to stay under the camera.
    const [x, , z] = quat.rotate(quat.conjugate(pose.rotation), vec3.scale(relative(view, pose.position), -1));
    const position = vec3.add(pose.position, quat.rotate(pose.rotation, [x, 0, z]));
    const piece: Piece = {
      mesh: pool.get('plane', planeGeometry),
      matrix: matrixOf({ ...pose, position, scale: [1, 1, 1] }),
      look: lookOf(own, true),
      patternOffset: [x % planePeriod, 0, z % planePeriod],
      doubleSided: true,
    };
    return [[piece], () => false];
  }
  const primitive = (mesh: Mesh, size: vec3.ReadonlyVec3): Piece[] => [
    { mesh, matrix: matrixOf(pose, size), look: lookOf(own, false), patternOffset },
  ];
  if (kind === 'box') return [primitive(pool.get('box', boxGeometry), solid.halfExtents)];

  const scale = Math.max(...pose.scale.map(Math.abs));
  const reach = scale * (radius + (kind === 'sphere' ? 0 : halfHeight));
  const segments = segmentsFor(view, pose.position, radius * scale, reach);
  const stretch = kind === 'capsule' ? halfHeight / radius : 0;
  const mesh =
    kind === 'cylinder'
      ? pool.get(`cylinder ${segments}`, () => cylinderGeometry(segments))
      : pool.get(`capsule ${stretch} ${segments}`, () => capsuleGeometry(stretch, segments));
  return [
    primitive(mesh, [radius, kind === 'cylinder' ? halfHeight : radius, radius]),
    (shot) => segmentsFor(shot.view, pose.position, radius * scale, reach) === segments,
  ];
}

export function solidsOf(shot: Shot, id: number, pool: MeshPool): EntitySolids {
  const solid = shot.reader.view(id, shape) as Shape;
  const [pieces, suit] = solid.visible ? piecesOf(shot, id, solid, pool) : [[]];
  return { solids: pieces.filter(({ look }) => look.opacity > 0).map((piece) => solidOf(id, solid, piece)), suit };
}
