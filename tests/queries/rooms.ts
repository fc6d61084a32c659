import { math } from 'reprise';

const { quat } = math;

export const ground = { shape: { kind: 'plane' } };
export const slab = (position, halfExtents, name?) => ({
  ...(name && { name }),
  transform: { position },
  shape: { kind: 'box', halfExtents },
});

/** Some entities, turned about the Y axis. */
export function turned(entities, heading) {
  const rotation = quat.fromAxisAngle([0, 1, 0], heading);
  return entities.map((entity) => ({
    ...entity,
    transform: { position: quat.rotate(rotation, entity.transform.position), rotation },
  }));
}

export const turnedPoint = (point, heading) => quat.rotate(quat.fromAxisAngle([0, 1, 0], heading), point);

const half = 0.025;
const outer = 3 + 2 * half;

/** A room of 6 × 3 × 6 m with walls of 5 cm. Its door is 1 m wide and 2.1 m high, in the middle of the wall at +Z. */
export function hut({ isOpen = false, heading = 0 } = {}) {
  const side = (outer - 0.5) / 2;
  return turned(
    [
      slab([0, 1.5, -3 - half], [outer, 1.5, half]),
      slab([-3 - half, 1.5, 0], [half, 1.5, 3]),
      slab([3 + half, 1.5, 0], [half, 1.5, 3], 'east wall'),
      slab([0, 3 + half, 0], [outer, half, outer], 'roof'),
      slab([-0.5 - side, 1.5, 3 + half], [side, 1.5, half]),
      slab([0.5 + side, 1.5, 3 + half], [side, 1.5, half]),
      slab([0, 2.55, 3 + half], [0.5, 0.45, half]),
      ...(isOpen ? [] : [slab([0, 1.05, 3 + half], [0.5, 1.05, half], 'door')]),
    ],
    heading,
  );
}

/** How far a point is outside the hut's outer faces; below 0 within them. */
export function outsideHut(point, heading = 0) {
  const [x, y, z] = turnedPoint(point, -heading);
  return Math.max(Math.abs(x), y, Math.abs(z)) - outer;
}

/** It is 2 m wide and 2.5 m high, and runs 40 m each way along X. */
export const corridor = (heading = 0) =>
  turned(
    [
      slab([0, 1.25, -1.05], [40, 1.25, 0.05]),
      slab([0, 1.25, 1.05], [40, 1.25, 0.05]),
      slab([0, 2.55, 0], [40, 0.05, 1.1]),
    ],
    heading,
  );

/** Points on a grid through a box, each of which stands for a cube of side `step`. */
export function* pointsIn(low, high, step) {
  for (let x = low[0] + step / 2; x < high[0]; x += step)
    for (let y = low[1] + step / 2; y < high[1]; y += step)
      for (let z = low[2] + step / 2; z < high[2]; z += step) yield [x, y, z];
}
