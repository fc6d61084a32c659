import { createGame, hashesOf } from '../kernel.ts';

/** A game with a hero, and the hash of each of its ticks. */
export async function played(ticks, options) {
  const world = await createGame(options);
  world.spawn({ name: 'hero', mover: {} });
  return [world, [world.hash(), ...hashesOf(world, ticks)]];
}
