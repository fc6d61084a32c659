import { waterBodies } from 'reprise';

export const gravity = 9.81;

const smoothstep = (to, x) => {
  const share = Math.min(Math.max(x / to, 0), 1);
  return share * share * (3 - 2 * share);
};

export const turned = (radians) => [0, Math.sin(radians / 2), 0, Math.cos(radians / 2)];

/** Points spread evenly but not regularly over a square. */
export const scatter = (count, half, [x, z] = [0, 0]) =>
  Array.from({ length: count }, (_, index) => [
    x + half * (2 * ((index * 0.7548776662) % 1) - 1),
    z + half * (2 * ((index * 0.5698402909) % 1) - 1),
  ]);

/** Where a rest point is drawn, by the documented formula and the platform's own sine. */
export function drawn(reader, [x, z], bed = () => -Infinity) {
  const [{ center, yaw, shape, halfExtents, edgeFadeDistance, waves, rings }] = waterBodies(reader);
  const [dx, dz] = [x - center[0], z - center[2]];
  const own = [dx * Math.cos(yaw) - dz * Math.sin(yaw), dx * Math.sin(yaw) + dz * Math.cos(yaw)];
  const fade = (axis) => smoothstep(edgeFadeDistance, halfExtents[axis] - Math.abs(own[axis]));
  const gain = ({ shoalDepth }) =>
    (shape === 'ocean' ? 1 : fade(0) * fade(1)) * smoothstep(shoalDepth, center[1] - bed(x, z));
  const point = [x, center[1], z];
  for (const wave of waves) {
    const { direction, wavenumber, phase, amplitude, steepness } = wave;
    const angle = wavenumber * (direction[0] * dx + direction[1] * dz) + phase;
    const sway = (gain(wave) * steepness * Math.sin(angle)) / wavenumber;
    point[0] -= sway * direction[0];
    point[1] += gain(wave) * amplitude * Math.cos(angle);
    point[2] -= sway * direction[1];
  }
  for (const ring of rings) {
    const away = Math.hypot(x - ring.x, z - ring.z);
    const packet = Math.max(1 - ((away - ring.radius) / ring.width) ** 2, 0) ** 2;
    const angle = ring.wavenumber * away;
    point[1] += gain(ring) * ring.amplitude * packet * smoothstep(Math.PI, angle) * Math.cos(angle + ring.phase);
  }
  return point;
}
