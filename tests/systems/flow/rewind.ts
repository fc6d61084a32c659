import { loadScene, resetFlow } from 'reprise';
import { block, terrain, water } from './scenes.ts';

const slope = (x, z) => -0.06 * x + 0.02 * z * z;

/** A reservoir that runs down a dry slope, with every kind of coupling and edit in its first two seconds. */
export const eventful = {
  entities: [
    { shape: terrain([30, 16], 0.25, slope) },
    water(
      [12, 6],
      {
        bedCeiling: 4,
        initial: { level: [[1.2, -9, -9, -9, -9, -9]] },
        edges: { minX: { inflow: 0.5 }, minZ: { level: 0 } },
        sources: [{ position: [2, 0], flowRate: 0.3, velocity: [1, 0] }],
      },
      3,
    ),
    { name: 'pier', ...block([-7, 0, 1], [0.3, 6, 0.3]) },
    block([-10, 1.3, 0], [0.3, 0.2, 0.3], { density: 400 }),
    block([-6, 0.7, -0.5], [0.4, 0.3, 0.4], { density: 2000 }),
    block([-9, 1, -2], [0.3, 1, 0.3], { type: 'kinematic', velocity: [1, 0, 0] }),
  ],
  timeline: [
    { time: 0.4, spawn: { transform: { position: [-8, 0.6, 0] }, explosion: { chargeMass: 2, crater: true } } },
    { time: 0.7, remove: 'pier' },
    { time: 0.9, spawn: block([-9, 0, 2], [0.5, 6, 0.5]) },
    { time: 1.1, set: { name: 'water', flow: { sources: [{ position: [8, 1] }], edges: 'open' } } },
  ],
};

/** Steps a tick. The water is reset on the way to tick 100. */
export function advance(world) {
  if (world.tick === 99) resetFlow(world, world.find('water'));
  world.step();
}

/** The ticks from which a restore, in a used world or a fresh one, does not repeat the straight run for `span` ticks. */
export async function badRestores(ticks, span, spoil = (checkpoint) => checkpoint) {
  const straight = await loadScene(eventful);
  const hashes = [];
  const checkpoints = [];
  for (let tick = 0; tick <= ticks + span; tick++, advance(straight)) {
    hashes.push(straight.hash());
    checkpoints.push(straight.checkpoint());
  }
  const bad = [];
  for (let count = 0; count < ticks; count++) {
    // 37 shares no factor with the tick counts in use, so every tick comes up, in a scattered order.
    const tick = (count * 37) % ticks;
    const world = count % 12 ? straight : await loadScene(eventful);
    world.restore(spoil(count % 5 ? checkpoints[tick] : structuredClone(checkpoints[tick])));
    const isRestored = world.hash() === hashes[tick];
    for (let step = 0; step < span; step++) advance(world);
    if (!isRestored || world.hash() !== hashes[tick + span]) bad.push(tick);
    // Leaves memory ahead of the last capture.
    advance(world);
    if (world !== straight) world.dispose();
  }
  return bad;
}
