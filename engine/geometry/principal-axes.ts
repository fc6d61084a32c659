import { quat, type vec3 } from '../math/index.ts';

/** Jacobi's method gains digits quadratically, so a 3 × 3 matrix needs about four. */
const mostSweeps = 8;

/** The eigenvalues of a symmetric matrix, given as xx, yy, zz, xy, yz and zx, and the rotation to whose axes they belong. */
export function principalAxes(symmetric: readonly number[]): { values: vec3.Vec3; frame: quat.Quat } {
  const values = symmetric.slice(0, 3) as vec3.Vec3;
  // Entry `i` joins axis `i` to the next.
  const cross = symmetric.slice(3);
  let frame: quat.Quat = [0, 0, 0, 1];
  for (let turn = 0; turn < 3 * mostSweeps; turn++) {
    const [p, q, r] = [turn % 3, (turn + 1) % 3, (turn + 2) % 3];
    if (Math.abs(cross[p]) <= 1e-12 * (Math.abs(values[p]) + Math.abs(values[q]))) continue;
    const ratio = (values[p] - values[q]) / (2 * cross[p]);
    const tangent = (ratio < 0 ? -1 : 1) / (Math.abs(ratio) + Math.sqrt(ratio * ratio + 1));
    const cosine = 1 / Math.sqrt(tangent * tangent + 1);
    const sine = tangent * cosine;
    values[p] += tangent * cross[p];
    values[q] -= tangent * cross[p];
    [cross[p], cross[q], cross[r]] = [0, cosine * cross[q] - sine * cross[r], cosine * cross[r] + sine * cross[q]];
    const half: quat.Quat = [0, 0, 0, 1 + cosine];
    half[r] = sine;
    frame = quat.multiply(frame, quat.normalize(half));
  }
  return { values, frame };
}
