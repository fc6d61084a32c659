import { massProperties } from 'reprise';
import { box, plane, testWorld } from '../things.ts';

/** A world with flat ground. */
export async function site(options) {
  const world = await testWorld(options);
  world.spawn(plane);
  return world;
}

/** A wall across X, standing on the ground at `z`. */
export const wall = (material, [width, height, thickness], z = 0, more = {}) =>
  box([0, height / 2, z], [width / 2, height / 2, thickness / 2], { breakable: { material, ...more } });

export const charge = (position, chargeMass) => ({ transform: { position }, explosion: { chargeMass } });

export const looseMass = (world) =>
  world.query('fragment').reduce((sum, id) => sum + massProperties(world, id).mass, 0);

/** What a closed surface holds, by the divergence theorem. */
export function volumeWithin(...meshes) {
  let volume = 0;
  for (const { positions: p, indices } of meshes) {
    for (let at = 0; at < indices.length; at += 3) {
      const [a, b, c] = [3 * indices[at], 3 * indices[at + 1], 3 * indices[at + 2]];
      for (const [x, y, z] of [
        [0, 1, 2],
        [1, 2, 0],
        [2, 0, 1],
      ])
        volume += (p[a + x] * (p[b + y] * p[c + z] - p[b + z] * p[c + y])) / 6;
    }
  }
  return volume;
}
