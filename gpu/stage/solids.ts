import { mat4d } from 'wgpu-matrix';
import { material } from '../../components/material.ts';
import type { Model } from '../../components/shape/model.ts';
import { type Shape, shape } from '../../components/shape/shape.ts';
import { type Terrain, terrainOf } from '../../components/shape/terrain.ts';
import { type Pose, worldPose } from '../../components/transform.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { pixelSize, relative, type View } from '../common/view.ts';
import { type Look, lookOf } from './looks.ts';
import type { Mesh, MeshPool } from './mesh-pool.ts';
import { boxGeometry, capsuleGeometry, cylinderGeometry, planeGeometry } from './primitives.ts';
import { terrainChunks } from './terrain-mesh.ts';
import type { TextureSet, TextureSets } from './textures.ts';

/** One mesh at one place. */
export interface Solid {
  readonly id: number;
  readonly kind: Shape['kind'];
  readonly mesh: Mesh;
  /** Into the camera-relative world. */
  readonly matrix: Float64Array;
  /** A sphere that holds it. */
  readonly center: vec3.Vec3;
  readonly radius: number;
  readonly look: Look;
  readonly textures: TextureSet | undefined;
  readonly doubleSided: boolean;
  readonly castsShadow: boolean;
  /** Added to its own coordinates, in metres, to place procedural detail. */
  readonly patternOffset: vec3.ReadonlyVec3;
}

/** Detail on a plane repeats after this many metres, within which a float still resolves millimetres. */
const planePeriod = 32768;
/** Pixels that a curved outline may be off by. */
const outlineError = 0.25;

function matrixOf({ position, rotation, scale }: Pose, size: vec3.ReadonlyVec3 = [1, 1, 1]): Float64Array {
  const matrix = mat4d.scale(mat4d.fromQuat(rotation), vec3.multiply(scale, size));
  return mat4d.setTranslation(matrix, position, matrix);
}

function boundingSphere({ center, halfExtents: [x, y, z] }: Mesh, m: Float64Array): Pick<Solid, 'center' | 'radius'> {
  const reach = (row: number): number => Math.abs(m[row] * x) + Math.abs(m[4 + row] * y) + Math.abs(m[8 + row] * z);
  const place = (row: number): number =>
    m[row] * center[0] + m[4 + row] * center[1] + m[8 + row] * center[2] + m[12 + row];
  return { center: [place(0), place(1), place(2)], radius: vec3.length([reach(0), reach(1), reach(2)]) };
}

/** A circle of n segments is off by r (π/n)² / 2. */
function segmentsFor(view: View, pose: Pose, { radius, halfHeight, kind }: Shape): number {
  const scale = Math.max(...pose.scale.map(Math.abs));
  const nearest = vec3.length(pose.position) - scale * (radius + (kind === 'sphere' ? 0 : halfHeight));
  const needed = Math.PI * Math.sqrt((radius * scale) / pixelSize(view, nearest) / (2 * outlineError));
  return Math.min(Math.max(2 ** Math.ceil(Math.log2(needed)), 16), 128);
}

function primitiveOf(solid: Shape, view: View, pose: Pose, pool: MeshPool): { mesh: Mesh; size: vec3.ReadonlyVec3 } {
  const { kind, radius, halfHeight } = solid;
  if (kind === 'box') return { mesh: pool.get('box', boxGeometry), size: solid.halfExtents };
  const segments = segmentsFor(view, pose, solid);
  if (kind === 'cylinder')
    return {
      mesh: pool.get(`cylinder ${segments}`, () => cylinderGeometry(segments)),
      size: [radius, halfHeight, radius],
    };
  const stretch = kind === 'capsule' ? halfHeight / radius : 0;
  return {
    mesh: pool.get(`capsule ${stretch} ${segments}`, () => capsuleGeometry(stretch, segments)),
    size: [radius, radius, radius],
  };
}

/** Everything visible in a snapshot, in order of entity id, whether or not it is in view. */
export function collectSolids({ reader, view }: Shot, pool: MeshPool, textureSets: TextureSets): Solid[] {
  const solids: Solid[] = [];
  for (const id of reader.query(shape)) {
    const solid = reader.view(id, shape) as Shape;
    if (!solid.visible) continue;
    const { kind, castsShadow } = solid;
    const own = reader.view(id, material);
    const pose = worldPose(reader, id);
    pose.position = relative(view, pose.position);
    const isGround = kind === 'plane' || kind === 'terrain';
    const add = (
      mesh: Mesh,
      matrix: Float64Array,
      look: Look,
      patternOffset: vec3.ReadonlyVec3,
      textures?: TextureSet,
      doubleSided = isGround,
    ): void => {
      const { center, radius } = boundingSphere(mesh, matrix);
      if (look.opacity > 0)
        solids.push({
          id,
          kind,
          mesh,
          matrix,
          center,
          radius,
          look,
          textures,
          doubleSided,
          castsShadow,
          patternOffset,
        });
    };
    // Equal shapes should not have equal stains.
    const ownPatch: vec3.Vec3 = [(id % 61) * 3.7, (id % 53) * 5.3, (id % 47) * 4.1];
    if (kind === 'mesh') {
      const model = solid.src as Model;
      const outer = matrixOf(pose);
      for (const part of model.parts) {
        const source = model.materials[part.material];
        const mesh = pool.get(`${model.hash} ${part.geometry}`, () => model.geometries[part.geometry]);
        add(
          mesh,
          mat4d.multiply(outer, part.matrix as number[]),
          lookOf(own, false, source),
          ownPatch,
          textureSets.get(model, part.material),
          source.doubleSided,
        );
      }
    } else if (kind === 'terrain') {
      const [matrix, look] = [matrixOf(pose), lookOf(own, true)];
      for (const { key, build } of terrainChunks(terrainOf(reader, id) as Terrain))
        add(pool.get(key, build), matrix, look, [0, 0, 0]);
    } else if (kind === 'plane') {
      // The mesh slides along the plane to stay under the camera.
      const [x, , z] = quat.rotate(quat.conjugate(pose.rotation), vec3.scale(pose.position, -1));
      const position = vec3.add(pose.position, quat.rotate(pose.rotation, [x, 0, z]));
      add(pool.get('plane', planeGeometry), matrixOf({ ...pose, position, scale: [1, 1, 1] }), lookOf(own, true), [
        x % planePeriod,
        0,
        z % planePeriod,
      ]);
    } else {
      const { mesh, size } = primitiveOf(solid, view, pose, pool);
      add(mesh, matrixOf(pose, size), lookOf(own, false), ownPatch);
    }
  }
  return solids;
}
