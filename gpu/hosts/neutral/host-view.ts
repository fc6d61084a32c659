import { RepriseError } from '../../../engine/error.ts';
import { vec3 } from '../../../engine/math/index.ts';
import { makeView, type View } from '../../core/view.ts';
import type { Viewport } from '../../core/viewport.ts';
import type { HostPlacement } from '../../exchange/feature.ts';
import { readMatrix, standardCamera } from './conventions.ts';
import type { HostFrame } from './types.ts';

/** This is enough for a matrix that was multiplied out in 32-bit floats. */
const tolerance = 1e-3;

/** Where the camera of a view matrix is, and how it is turned. */
export function poseOf(viewMatrix: ArrayLike<number>): Pick<View, 'position' | 'up' | 'forward'> {
  const matrix = readMatrix(['viewMatrix'], viewMatrix);
  const [right, up, back, last] = [0, 1, 2, 3].map((row): vec3.Vec3 => [matrix[row], matrix[row + 4], matrix[row + 8]]);
  const errors = [vec3.length(right) - 1, vec3.length(up) - 1, vec3.distance(vec3.cross(right, up), back)];
  if ([...errors, vec3.dot(right, up), vec3.length(last)].some((error) => Math.abs(error) > tolerance))
    throw new RepriseError(
      'viewMatrix must only turn and move, with no scale or mirror, and be given column by column',
      {
        path: ['viewMatrix'],
      },
    );
  const position = [right, up, back].reduce<vec3.Vec3>(
    (sum, axis, row) => vec3.addScaled(sum, axis, -matrix[12 + row]),
    [0, 0, 0],
  );
  return { position, up, forward: vec3.scale(back, -1) };
}

interface Lens {
  readonly orthographic: boolean;
  readonly reversed: boolean;
  readonly near: number;
  readonly far: number;
  /** As in `View`. */
  readonly extent: vec3.Vec2;
  /** Where the view axis is in the picture, from −1 to 1, rightward and downward. */
  readonly center: vec3.Vec2;
  /** For X and Y, −1 if the picture is mirrored, and otherwise 1. The other members are of the picture before that. */
  readonly signs: vec3.Vec2;
}

function lensOf(projectionMatrix: ArrayLike<number>, handedness: HostFrame['handedness'] = 'right'): Lens {
  const signs: vec3.Vec2 = [Math.sign(projectionMatrix[0]), Math.sign(projectionMatrix[5])];
  const matrix = Array.from(projectionMatrix, (value, at) => value * (signs[at % 4] ?? 1));
  const orthographic = matrix[11] === 0;
  const [gain, bias] = [matrix[10], matrix[14]];
  const reversed = (orthographic ? gain : bias) > 0;
  const [near, far] = (reversed ? [1, 0] : [0, 1]).map((stored) =>
    orthographic ? (bias - stored) / gain : bias / (gain + stored),
  );
  // Each kind of lens is off centre by one pair of entries, and the other pair would shear it or move its eye.
  const ofKind = orthographic ? { 8: 0, 9: 0, 15: 1 } : { 11: -1, 12: 0, 13: 0, 15: 0 };
  const expected = { 1: 0, 2: 0, 3: 0, 4: 0, 6: 0, 7: 0, ...ofKind };
  const isPlain = Object.entries(expected).every(([at, value]) => Math.abs(matrix[Number(at)] - value) < 1e-6);
  if (!isPlain || matrix[0] <= 0 || matrix[5] <= 0 || !Number.isFinite(near) || (!orthographic && near <= 0))
    throw new RepriseError(
      `projectionMatrix must be a ${handedness}-handed perspective or orthographic projection, given column by column, and not oblique. For a ${handedness === 'left' ? 'right' : 'left'}-handed one, set handedness`,
      { path: ['projectionMatrix'] },
    );
  return {
    orthographic,
    reversed,
    near,
    far,
    extent: [1 / matrix[0], 1 / matrix[5]],
    center: orthographic ? [matrix[12], -matrix[13]] : [-matrix[8], matrix[9]],
    signs,
  };
}

/** Our view of what a host's matrices show in `viewport`. Its sides are at most `longest` pixels. */
export function hostView(
  host: HostFrame,
  viewport: Viewport,
  longest: number,
): { view: View; placement: HostPlacement } {
  const { viewMatrix, projectionMatrix } = standardCamera(host);
  const { position, up, forward } = poseOf(viewMatrix);
  const { orthographic, reversed, near, far, extent, center, signs } = lensOf(projectionMatrix, host.handedness);
  const sides = [viewport.width, viewport.height];
  const pixels = sides.map((side, axis) => (2 * extent[axis]) / side);
  const pixel = Math.max(...pixels);
  // An aspect ratio that is right to within a pixel is taken as right.
  const scale = pixels.map((own, axis) => ((pixel / own - 1) * sides[axis] < 2 ? 1 : pixel / own));
  // An orthographic camera can be moved to the middle of its picture, and back to its near plane.
  const [[across, down], axis] = orthographic ? [center, [0, 0]] : [[0, 0], center];
  const back = Math.min(near, 0);
  const moved = [
    vec3.scale(vec3.cross(forward, up), -across * extent[0]),
    vec3.scale(up, down * extent[1]),
    vec3.scale(forward, back),
  ].reduce(vec3.add, position);
  const [width, height] = sides.map((side, at) =>
    Math.max(Math.round((side * (1 + Math.abs(axis[at]))) / scale[at]), 1),
  );
  if (Math.max(width, height) > longest)
    throw new RepriseError(
      `projectionMatrix is so far off centre that it needs a picture of ${width} × ${height} pixels; the limit is ${longest}`,
      { path: ['projectionMatrix'] },
    );
  const tall = height * pixels[1] * scale[1];
  const camera = {
    position: moved,
    target: vec3.add(moved, forward),
    up,
    near: near - back,
    // In perspective there is no far plane, so that a sea reaches the horizon.
    ...(orthographic ? { orthoHeight: tall, far: far - back } : { fov: (Math.atan(tall / 2) * 360) / Math.PI }),
  };
  const signed = scale.map((part, at) => part * signs[at]);
  const offset = [viewport.x, viewport.y].map(
    (corner, at) => corner + (sides[at] * (1 + axis[at] * signs[at]) - [width, height][at] * signed[at]) / 2,
  );
  const planes = [near, far].map((depth) => (orthographic ? depth - back : 1 / depth));
  return { view: makeView(camera, width, height), placement: { offset, scale: signed, viewport, reversed, planes } };
}
