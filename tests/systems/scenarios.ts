import { defineSystem } from 'reprise';
import { expect } from 'vitest';
import { heldBytes } from '../memory.ts';
import { at, box, flatTerrain, plane, round, testWorld } from './things.ts';

/** A pile that is still settling, on terrain, with a burning block, a shell on its way and a charge about to go off. */
export async function pile() {
  const world = await testWorld();
  world.spawn({ ...flatTerrain(60, 40), air: { wind: [3, 0, 1] } });
  for (let y = 0; y < 3; y++)
    for (let x = y; x < 6 - y; x++)
      world.spawn(box([x * 0.51 + y * 0.03, 0.26 + y * 0.52, 0], [0.25, 0.25, 0.25], { body: { density: 60 } }));
  world.set(5, { fire: { size: 0.3 } });
  world.spawn({ ...at(0, 0.4, 0), shape: { kind: 'sphere', radius: 0.1 }, parent: 13 });
  world.step(8);
  world.spawn({ ...at(1.2, 0.1, 1), explosion: { chargeMass: 2, crater: true, startTime: world.time + 0.05 } });
  world.spawn(round([-60, 0.6, 0], [300, -2, 0], { mass: 1, explosion: { chargeMass: 0.2 } }));
  return world;
}

/** Checks that a checkpoint of each of `ticks` ticks, run 300 on in a fresh world, equals the straight run. */
export async function checkRestores(ticks) {
  const world = await pile();
  const [checkpoints, hashes, types] = [[], [], new Set()];
  for (let tick = 0; tick < ticks + 300; tick++) {
    if (tick < ticks) checkpoints.push(structuredClone(world.checkpoint()));
    hashes.push(world.hash());
    world.step();
    if (tick < ticks) for (const { type } of world.events) types.add(type);
  }
  expect([...types].sort()).toEqual(['blast', 'contact', 'explosion', 'hit', 'launch', 'separate']);
  for (const [tick, checkpoint] of checkpoints.entries()) {
    const fresh = await testWorld();
    fresh.restore(checkpoint);
    expect(fresh.hash()).toBe(hashes[tick]);
    fresh.step(300);
    expect(fresh.hash(), `from tick ${tick}`).toBe(hashes[tick + 300]);
    fresh.dispose();
  }
}

/** Fires ten rounds a second, of which some miss and some explode, and gives what grew after the second minute. */
export async function growthUnderFire(minutes, options = {}) {
  const gun = defineSystem({
    name: 'gun',
    run(context) {
      if (context.tick % 6) return;
      const shot = context.tick / 6;
      const explosion = shot % 20 === 1 ? { chargeMass: 0.1 } : undefined;
      context.spawn(round([0, 1, 0], [900, shot % 4 ? -10 : 900, context.random()], { explosion, ...options }));
    },
  });
  const world = await testWorld({ systems: [gun], record: false });
  world.spawn({ ...plane, air: { wind: [2, 0, 0] } });
  world.spawn(box([88, 0.5, 2], undefined, { body: {} }));
  world.step(2 * 3600);
  const [entities, bytes] = [world.query().length, await heldBytes()];
  world.step((minutes - 2) * 3600);
  return { entities: world.query().length - entities, bytes: (await heldBytes()) - bytes };
}
