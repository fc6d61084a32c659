import { mat4d } from 'wgpu-matrix';
import { material } from '../../components/material.ts';
import { excavation } from '../../components/shape/excavation.ts';
import type { Model } from '../../components/shape/model.ts';
import { type Shape, shape } from '../../components/shape/shape.ts';
import { type Terrain, terrainOf } from '../../components/shape/terrain.ts';
import type { Pose } from '../../components/transform.ts';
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
  /** Into its entity's frame, and into the world. */
  readonly local: readonly number[];
  readonly matrix: number[];
  mirrored: boolean;
  /** A sphere that holds it. `center` is relative to the camera, and is set for each frame. */
  readonly worldCenter: vec3.Vec3;
  readonly center: vec3.Vec3;
  radius: number;
  /** Where its textures come from, if it has any. */
  readonly textured: readonly [model: Model, material: number] | undefined;
  readonly transparent: boolean;
  /** Its textures cut holes in it. */
  readonly cut: boolean;
  readonly doubleSided: boolean;
  readonly castsShadow: boolean;
  /** Its `Instance`, but for the members that depend on its place or on other solids. */
  readonly record: Uint32Array;
}

/** What one entity is drawn as. */
export interface EntitySolids {
  readonly solids: readonly Solid[];
  /** Whether they are still right, if that depends on more than the entity's shape and material. */
  readonly suit: ((shot: Shot, pose: Pose) => boolean) | undefined;
}

interface Piece {
  readonly mesh: Mesh;
  readonly local: number[];
  readonly look: Look;
  /** Added to its own coordinates, in metres, to place procedural detail. */
  readonly patternOffset: vec3.ReadonlyVec3;
  readonly textured?: Solid['textured'];
  readonly doubleSided?: boolean;
}

/** Detail on a plane repeats after this many metres, within which a float still resolves millimetres. */
export const planePeriod = 32768;
/** Pixels that a curved outline may be off by. */
const outlineError = 0.25;

const plainMatrix = (): number[] => new Array<number>(16).fill(0);
const scaling = (size: vec3.ReadonlyVec3): number[] => mat4d.scaling(size as vec3.Vec3, plainMatrix());

function solidOf(id: number, { kind, castsShadow }: Shape, piece: Piece): Solid {
  const { mesh, local, look, patternOffset, textured, doubleSided = false } = piece;
  const { hasNormals, hasTangents } = mesh;
  const layout = shader.structs.Instance;
  const bytes = new ArrayBuffer(layout.size);
  const own = {
    patternOffset,
    id,
    isBox: kind === 'box',
    isTerrain: kind === 'terrain',
    doubleSided,
    hasNormals,
    hasTangents,
  };
  writeStructs(layout, [look], [own], bytes, 0);
  return {
    kind,
    mesh,
    local,
    matrix: plainMatrix(),
    mirrored: false,
    worldCenter: [0, 0, 0],
    center: [0, 0, 0],
    radius: 0,
    textured,
    transparent: look.blends || look.opacity < 1,
    cut: look.cutoff > 0,
    doubleSided,
    castsShadow,
    record: new Uint32Array(bytes),
  };
}

/** Puts an entity's solids at its pose. */
export function placeSolids(solids: readonly Solid[], { position, rotation, scale }: Pose): void {
  const outer = mat4d.fromQuat(rotation, plainMatrix());
  mat4d.setTranslation(mat4d.scale(outer, scale, outer), position, outer);
  for (const solid of solids) {
    const m = mat4d.multiply(outer, solid.local as number[], solid.matrix);
    const { center, halfExtents: half } = solid.mesh;
    let squares = 0;
    for (let row = 0; row < 3; row++) {
      solid.worldCenter[row] = m[row] * center[0] + m[4 + row] * center[1] + m[8 + row] * center[2] + m[12 + row];
      squares += (Math.abs(m[row] * half[0]) + Math.abs(m[4 + row] * half[1]) + Math.abs(m[8 + row] * half[2])) ** 2;
    }
    solid.radius = Math.sqrt(squares);
    solid.mirrored = mat4d.determinant(m) < 0;
  }
}

/** A circle of n segments is off by r (π/n)² / 2. */
function segmentsFor(view: View, { position, scale }: Pose, { kind, radius, halfHeight }: Shape): number {
  const size = Math.max(Math.abs(scale[0]), Math.abs(scale[1]), Math.abs(scale[2]));
  const nearest = vec3.distance(position, view.position) - size * (radius + (kind === 'sphere' ? 0 : halfHeight));
  const needed = Math.PI * Math.sqrt((radius * size) / pixelSize(view, nearest) / (2 * outlineError));
  return needed <= 16 ? 16 : needed <= 32 ? 32 : needed <= 64 ? 64 : 128;
}

/** The solids of an entity that has a shape, at `pose`. */
export function solidsOf({ reader, view }: Shot, id: number, pose: Pose, pool: MeshPool): EntitySolids {
  const solid = reader.view(id, shape) as Shape;
  if (!solid.visible) return { solids: [], suit: undefined };
  const { kind, radius, halfHeight } = solid;
  const own = reader.view(id, material);
  const made = (pieces: Piece[], suit?: EntitySolids['suit'], place = pose): EntitySolids => {
    const solids = pieces.filter(({ look }) => look.opacity > 0).map((piece) => solidOf(id, solid, piece));
    placeSolids(solids, place);
    return { solids, suit };
  };
  // Equal shapes should not have equal stains.
  const patternOffset: vec3.Vec3 = [(id % 61) * 3.7, (id % 53) * 5.3, (id % 47) * 4.1];
  if (kind === 'mesh') {
    const model = solid.src as Model;
    return made(
      model.parts.map((part): Piece => {
        const source = model.materials[part.material];
        return {
          mesh: pool.get(`${model.hash} ${part.geometry}`, () => model.geometries[part.geometry]),
          local: Array.from(part.matrix),
          look: lookOf(own, false, source),
          patternOffset,
          textured: Object.keys(source.textures).length > 0 ? [model, part.material] : undefined,
          doubleSided: source.doubleSided,
        };
      }),
    );
  }
  const ground = { local: scaling([1, 1, 1]), look: lookOf(own, true), doubleSided: true };
  if (kind === 'terrain') {
    const terrain = terrainOf(reader, id) as Terrain;
    const isAsDug = (shot: Shot): boolean => {
      const [then, now] = [terrain.dug?.tiles, shot.reader.viewResource(excavation)?.[id]?.tiles];
      return then === now || !!(then && now?.every((tile, index) => tile?.hash === then[index]?.hash));
    };
    const chunks = terrainChunks(terrain).map(({ key, build }) => pool.get(key, build));
    return made(
      chunks.map((mesh) => ({ ...ground, mesh, patternOffset: [0, 0, 0] })),
      isAsDug,
    );
  }
  if (kind === 'plane') {
    // The mesh slides along the plane to stay under the camera.
    const [x, , z] = quat.rotate(quat.conjugate(pose.rotation), vec3.scale(relative(view, pose.position), -1));
    const position = vec3.add(pose.position, quat.rotate(pose.rotation, [x, 0, z]));
    const mesh = pool.get('plane', planeGeometry);
    const piece: Piece = { ...ground, mesh, patternOffset: [x % planePeriod, 0, z % planePeriod] };
    return made([piece], () => false, { ...pose, position, scale: [1, 1, 1] });
  }
  const primitive = (mesh: Mesh, size: vec3.ReadonlyVec3): Piece[] => [
    { mesh, local: scaling(size), look: lookOf(own, false), patternOffset },
  ];
  if (kind === 'box') return made(primitive(pool.get('box', boxGeometry), solid.halfExtents));

  const segments = segmentsFor(view, pose, solid);
  const stretch = kind === 'capsule' ? halfHeight / radius : 0;
  const mesh =
    kind === 'cylinder'
      ? pool.get(`cylinder ${segments}`, () => cylinderGeometry(segments))
      : pool.get(`capsule ${stretch} ${segments}`, () => capsuleGeometry(stretch, segments));
  return made(
    primitive(mesh, [radius, kind === 'cylinder' ? halfHeight : radius, radius]),
    (shot, now) => segmentsFor(shot.view, now, solid) === segments,
  );
}
