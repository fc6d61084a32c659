import { cos, sin, vec3 } from '../../engine/math/index.ts';
import { partVertex } from '../shape/model.ts';
import type { EffectFile, EffectFiles } from './definition.ts';
import type { builtInMeshes } from './layer.ts';
import type { Layer } from './layer-types.ts';

/** A corner of a triangle. Three in a row, counter-clockwise from the front, make one. */
export interface Corner {
  readonly position: vec3.Vec3;
  readonly normal: vec3.Vec3;
  readonly uv: readonly number[];
  readonly color: vec3.ReadonlyVec3;
}

/** An outline of radii and heights from the bottom up, which is turned about Y. */
interface Lathe {
  readonly outline: readonly (readonly [number, number])[];
  readonly sides: number;
  readonly isSmooth?: boolean;
  /** Shifts its corners out of true, by up to this much. */
  readonly unevenness?: number;
}

const white = [1, 1, 1] as const;
const sphereRings = 12;
/** A ring is drawn as this many sectors, so that each is ordered and binned by itself. */
export const ringSectors = 16;

const lathes: Readonly<Record<(typeof builtInMeshes)[number], Lathe>> = {
  box: {
    outline: [
      [0, -1],
      [Math.SQRT2, -1],
      [Math.SQRT2, 1],
      [0, 1],
    ],
    sides: 4,
  },
  sphere: {
    outline: Array.from({ length: sphereRings + 1 }, (_, ring) => [
      ring % sphereRings ? sin((Math.PI * ring) / sphereRings) : 0,
      -cos((Math.PI * ring) / sphereRings),
    ]),
    sides: 24,
    isSmooth: true,
  },
  cylinder: {
    outline: [
      [1, -1],
      [1, 1],
    ],
    sides: 24,
    isSmooth: true,
  },
  cone: {
    outline: [
      [0, -1],
      [1, 1],
    ],
    sides: 24,
    isSmooth: true,
  },
  shard: {
    outline: [
      [0, -0.55],
      [0.8, 0],
      [0, 0.5],
    ],
    sides: 5,
    unevenness: 0.27,
  },
};

function faceNormal([a, b, c]: readonly vec3.ReadonlyVec3[]): vec3.Vec3 {
  const across = vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a));
  return vec3.length(across) > 0 ? vec3.normalize(across) : [0, 1, 0];
}

function turn({ outline, sides, isSmooth, unevenness = 0 }: Lathe): Corner[] {
  const cornerAt = (ring: number, side: number): Corner => {
    const [radius, height] = outline[ring];
    const angle = (2 * Math.PI * ((side % sides) + 0.5)) / sides;
    const [before, after] = [outline[Math.max(ring - 1, 0)], outline[Math.min(ring + 1, outline.length - 1)]];
    const [outward, upward] = [after[1] - before[1], before[0] - after[0]];
    const shift = (axis: number): number =>
      unevenness * sin(7.3 * axis + 3.1 * ring + (radius && 5.9 * (side % sides)));
    return {
      position: [radius * cos(angle) + shift(0), height + 0.6 * shift(1), -radius * sin(angle) + shift(2)],
      normal: vec3.normalize([outward * cos(angle), upward, -outward * sin(angle)]),
      uv: [side / sides, 1 - ring / (outline.length - 1)],
      color: white,
    };
  };
  const triangles: Corner[][] = [];
  for (let ring = 1; ring < outline.length; ring++)
    for (let side = 0; side < sides; side++) {
      const [low, high] = [cornerAt(ring - 1, side), cornerAt(ring, side + 1)];
      if (outline[ring - 1][0] > 0) triangles.push([low, cornerAt(ring - 1, side + 1), high]);
      if (outline[ring][0] > 0) triangles.push([low, high, cornerAt(ring, side)]);
    }
  return triangles.flatMap((corners) => {
    const normal = faceNormal(corners.map(({ position }) => position));
    return isSmooth ? corners : corners.map((corner) => ({ ...corner, normal }));
  });
}

function cornersOfModel({ parts, geometries, materials }: NonNullable<EffectFile['model']>): Corner[] {
  return parts.flatMap((part) => {
    const geometry = geometries[part.geometry];
    const { indices, normals, uvs, colors } = geometry;
    const [x, y, z] = [0, 4, 8].map((at) => part.matrix.slice(at, at + 3) as vec3.Vec3);
    const cofactors = [vec3.cross(y, z), vec3.cross(z, x), vec3.cross(x, y)];
    const side = Math.sign(vec3.dot(x, cofactors[0]));
    const corners: Corner[] = [];
    for (let at = 0; at < indices.length; at += 3) {
      const vertices = (side < 0 ? [2, 1, 0] : [0, 1, 2]).map((corner) => indices[at + corner]);
      const positions = vertices.map((vertex) => partVertex(part, geometry, vertex));
      for (const [corner, vertex] of vertices.entries()) {
        const turned = cofactors.reduce(
          (sum, axis, index) => vec3.addScaled(sum, axis, side * (normals?.[3 * vertex + index] ?? 0)),
          [0, 0, 0],
        );
        const tint = materials[part.material].color;
        corners.push({
          position: positions[corner],
          normal: vec3.length(turned) > 0 ? vec3.normalize(turned) : faceNormal(positions),
          uv: uvs ? [uvs[2 * vertex], uvs[2 * vertex + 1]] : [0, 0],
          color: colors
            ? vec3.multiply(tint, [colors[4 * vertex], colors[4 * vertex + 1], colors[4 * vertex + 2]])
            : tint,
        });
      }
    }
    return corners;
  });
}

export const isBuiltInMesh = (name: string): name is keyof typeof lathes => Object.hasOwn(lathes, name);

/** The triangles of a built-in mesh, or of a model that the effect names. */
export function cornersOf(name: string, named: EffectFiles): Corner[] {
  return isBuiltInMesh(name)
    ? turn(lathes[name])
    : cornersOfModel(named[name].model as NonNullable<EffectFile['model']>);
}

export function triangleCount(name: string, named: EffectFiles): number {
  if (isBuiltInMesh(name)) {
    const { outline, sides } = lathes[name];
    const isOpen = (ring: readonly number[]): boolean => ring[0] > 0;
    return sides * (outline.slice(1).filter(isOpen).length + outline.slice(0, -1).filter(isOpen).length);
  }
  const { parts = [], geometries = [] } = named[name]?.model ?? {};
  return parts.reduce((sum, part) => sum + geometries[part.geometry].indices.length / 3, 0);
}

/** How many pieces each particle of a layer is drawn as. */
export function partsOf({ kind, mesh }: Layer, named: EffectFiles): number {
  return kind === 'mesh' ? triangleCount(mesh, named) : kind === 'ring' ? ringSectors : 1;
}
