import { mat4d } from 'wgpu-matrix';
import type { Pose } from '../../../components/transform.ts';
import { clamp, quat, vec3 } from '../../../engine/math/index.ts';
import type { Batch, WorldBox } from './batch.ts';
import type { Placement } from './placement.wesl';
import type { ShapePart } from './shapes.ts';

/** Detail on a plane repeats after this many metres, within which a float still resolves millimetres. */
export const planePeriod = 32768;
/** Whole metres are kept within this, so that the difference of two fits an `i32`. */
const mostWholeMetres = 2 ** 30 - 1;

/** Splits a position in the world as placement.wesl describes. */
export function splitPosition([x, y, z]: vec3.ReadonlyVec3): Pick<Placement, 'wholeMetres' | 'fraction'> {
  const whole = (metres: number): number => clamp(Math.round(metres), -mostWholeMetres, mostWholeMetres);
  const wholeMetres = [whole(x), whole(y), whole(z)];
  return { wholeMetres, fraction: [x - wholeMetres[0], y - wholeMetres[1], z - wholeMetres[2]] };
}

/** Where an entity's meshes are drawn. */
export interface DrawnPose {
  readonly matrix: readonly number[];
  /** The largest of its three scales. */
  readonly size: number;
  readonly patternOffset: vec3.ReadonlyVec3;
}

export function drawnPose({ position, rotation, scale }: Pose, patternOffset: vec3.ReadonlyVec3): DrawnPose {
  const matrix = mat4d.fromQuat(rotation, new Array<number>(16).fill(0));
  mat4d.setTranslation(mat4d.scale(matrix, scale, matrix), position, matrix);
  return { matrix, size: Math.max(Math.abs(scale[0]), Math.abs(scale[1]), Math.abs(scale[2])), patternOffset };
}

/** A plane's mesh slides along it to stay under the camera, and its pattern slides back. */
export function planeUnder(eye: vec3.ReadonlyVec3, { position, rotation }: Pose): DrawnPose {
  const [x, , z] = quat.rotate(quat.conjugate(rotation), vec3.subtract(eye, position));
  const slid = vec3.add(position, quat.rotate(rotation, [x, 0, z]));
  return drawnPose({ position: slid, rotation, scale: [1, 1, 1] }, [x % planePeriod, 0, z % planePeriod]);
}

/** One mesh of one entity. Its box is where `place` last put it. */
export class MeshInstance implements WorldBox {
  readonly center: vec3.Vec3 = [0, 0, 0];
  readonly halfExtents: vec3.Vec3 = [0, 0, 0];

  constructor(
    /** Where its records are in the scene's buffers. This depends on the scene's past, so no picture may. */
    readonly slot: number,
    /** Instances are drawn in rising order of this, which follows from their entity and part alone. */
    readonly order: number,
    readonly batch: Batch,
    readonly part: ShapePart,
    /** As in placement.wesl. */
    readonly moving: number,
  ) {}

  place({ matrix, size, patternOffset }: DrawnPose): Placement {
    const m = mat4d.multiply(matrix as number[], this.part.matrix as number[], new Array<number>(16).fill(0));
    const { stretch = 0, radius = 0, reach = 0 } = this.part.curve ?? {};
    const { center, halfExtents } = this.part.movesWithin ?? this.batch.meshes[0];
    const boxCenter: vec3.Vec3 = [0, 0, 0];
    for (let row = 0; row < 3; row++) {
      boxCenter[row] = m[row] * center[0] + m[4 + row] * center[1] + m[8 + row] * center[2];
      this.center[row] = boxCenter[row] + m[12 + row];
      this.halfExtents[row] =
        Math.abs(m[row] * halfExtents[0]) +
        Math.abs(m[4 + row] * (halfExtents[1] + stretch)) +
        Math.abs(m[8 + row] * halfExtents[2]);
    }
    const { wholeMetres, fraction } = splitPosition([m[12], m[13], m[14]]);
    return {
      axes: [m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10]],
      wholeMetres,
      fraction,
      mirrored: mat4d.determinant(m) < 0,
      stretch,
      boxCenter,
      boxHalfExtents: this.halfExtents,
      curveRadius: radius * size,
      curveReach: reach * size,
      patternOffset,
      moving: this.moving,
    };
  }
}
