import { mat4d } from 'wgpu-matrix';
import { refuseValue } from '../../../engine/error.ts';
import { field } from '../../../engine/fields/field.ts';
import { parseFields } from '../../../engine/fields/parse.ts';
import type { HostConventions } from './types.ts';

const conventionFields = {
  handedness: field.choice(['right', 'left'], { default: 'right' }),
  yDirection: field.choice(['up', 'down'], { default: 'up' }),
  depthRange: field.choice(['zero-to-one', 'minus-one-to-one'], { default: 'zero-to-one' }),
};

export type Conventions = Required<HostConventions>;

export function readConventions({ handedness, yDirection, depthRange }: HostConventions): Conventions {
  return parseFields(conventionFields, { handedness, yDirection, depthRange }, []);
}

export function readMatrix(path: readonly (string | number)[], given: ArrayLike<number>): number[] {
  const values = given?.length === 16 ? Array.from(given) : [];
  if (values.length === 0 || !values.every(Number.isFinite))
    throw refuseValue(path, given, '16 finite numbers, column by column');
  return values;
}

/** From the host's clip space to WebGPU's, in which +Y is towards a texture's first row and depth runs from 0 to 1. */
export function webGpuFromClip({ yDirection, depthRange }: Conventions): Float64Array {
  const [gain, bias] = depthRange === 'zero-to-one' ? [1, 0] : [0.5, 0.5];
  return mat4d.scale(mat4d.translation([0, 0, bias]), [1, yDirection === 'up' ? 1 : -1, gain]);
}

/**
 * A host's camera as a right-handed one with WebGPU's clip space. The world's coordinates are left as they are, so a
 * left-handed camera becomes one that sees the same picture mirrored.
 */
export function standardCamera(
  host: HostConventions & { readonly viewMatrix: ArrayLike<number>; readonly projectionMatrix: ArrayLike<number> },
): { viewMatrix: Float64Array; projectionMatrix: Float64Array } {
  const conventions = readConventions(host);
  const turn = conventions.handedness === 'left' ? mat4d.scaling([-1, 1, -1]) : mat4d.identity();
  const projection = mat4d.multiply(readMatrix(['projectionMatrix'], host.projectionMatrix), turn);
  return {
    viewMatrix: mat4d.multiply(turn, readMatrix(['viewMatrix'], host.viewMatrix)),
    projectionMatrix: mat4d.multiply(webGpuFromClip(conventions), projection),
  };
}
