import { quat, vec3 } from '../../engine/math/index.ts';

/**
 * Turns the rotation at `places[at]` the shortest way that lays the round's nose along its velocity. It runs for every
 * round in every tick, so `quat.rotate`, `quat.between` and `quat.multiply` are written out.
 */
export function turnAlong(
  places: Float64Array,
  at: number,
  numbers: Float64Array,
  noseAt: number,
  velocityAt: number,
): void {
  const x = places[at];
  const y = places[at + 1];
  const z = places[at + 2];
  const w = places[at + 3];
  const u = 2 * (y * numbers[noseAt + 2] - z * numbers[noseAt + 1]);
  const v = 2 * (z * numbers[noseAt] - x * numbers[noseAt + 2]);
  const s = 2 * (x * numbers[noseAt + 1] - y * numbers[noseAt]);
  const noseX = numbers[noseAt] + w * u + y * s - z * v;
  const noseY = numbers[noseAt + 1] + w * v + z * u - x * s;
  const noseZ = numbers[noseAt + 2] + w * s + x * v - y * u;
  const aheadX = numbers[velocityAt];
  const aheadY = numbers[velocityAt + 1];
  const aheadZ = numbers[velocityAt + 2];
  const size = Math.sqrt(
    (noseX * noseX + noseY * noseY + noseZ * noseZ) * (aheadX * aheadX + aheadY * aheadY + aheadZ * aheadZ),
  );
  if (!(size > 1e-9)) return;
  const i = noseY * aheadZ - noseZ * aheadY;
  const j = noseZ * aheadX - noseX * aheadZ;
  const k = noseX * aheadY - noseY * aheadX;
  const real = size + noseX * aheadX + noseY * aheadY + noseZ * aheadZ;
  if (real < size * 1e-12) {
    const nose = vec3.normalize([noseX, noseY, noseZ]);
    places.set(
      quat.multiply(quat.between(nose, vec3.scale(nose, -1)), [x, y, z, w]).map((part) => part + 0),
      at,
    );
    return;
  }
  const scale = 1 / Math.sqrt((i * i + j * j + k * k + real * real) * (x * x + y * y + z * z + w * w));
  // Adding 0 turns −0 into 0, as `set` would.
  places[at] = (real * x + i * w + j * z - k * y) * scale + 0;
  places[at + 1] = (real * y + j * w + k * x - i * z) * scale + 0;
  places[at + 2] = (real * z + k * w + i * y - j * x) * scale + 0;
  places[at + 3] = (real * w - i * x - j * y - k * z) * scale + 0;
}
