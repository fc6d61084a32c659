import { applyImpulse } from 'reprise';
import seedrandom from 'seedrandom';
import { expect } from 'vitest';
import { at, ballAt, box, crate, heightsOf, round, testWorld } from '../things.ts';

/** Every kind of joint, a sensor, a character, two vehicles, a ferry and a heavy stack, in two groups far apart. */
export async function fairground() {
  const world = await testWorld();
  const heights = heightsOf(81, 81, (row, column) => (column > 60 ? -2 : 0.1 * Math.sin(row / 3) - 0.2));
  world.spawn({ shape: { kind: 'terrain', size: [40, 40], heights } });
  world.spawn({ ...at(15, -0.5, 0), water: { shape: 'rectangle', halfExtents: [5, 20], depth: 2 } });
  for (let x = 0; x < 6; x++) world.spawn(box([x - 10, 0, 6], [0.5, 0.1, 1]));
  world.spawn(box([-10, 0.35, 6], [0.25, 0.25, 0.25], { body: { velocity: [4, 0, 0], friction: 0.1 } }));
  let b = 0;
  for (const [index, kind] of ['fixed', 'hinge', 'slider', 'ball', 'rope', 'spring'].entries()) {
    const a = world.spawn(box([index, 6, -6], [0.3, 0.1, 0.1], { body: { mass: 5 } }));
    const more = {
      hinge: { motor: { speed: 1, maxForce: 900 } },
      slider: { limits: [-0.2, 0.2] },
      rope: { breakForce: 110 },
    }[kind];
    world.spawn({ joint: { kind, a, b, anchor: [index - 0.5, 6, -6], axis: [0.2, 0, 1], ...more } });
    b = a;
  }
  world.spawn({ ...at(1.5, 1, 3), shape: { kind: 'box', sensor: true } });
  world.spawn({ ...at(0, 0.9, 3), character: { velocity: [3, 0, 0] } });
  world.spawn(box([-6, 0.7, 0], [0.9, 0.4, 2], { body: { mass: 900 }, vehicle: { throttle: 1, steer: 0.5 } }));
  world.spawn(box([-12, 0.7, 0], [1.5, 0.5, 3], { body: {}, vehicle: { tracks: true, throttle: -1, steer: 1 } }));
  world.spawn(box([14, -0.4, 0], [1, 0.1, 1], { body: { density: 30 } }));
  world.spawn(crate([14, 0.3, 0], { mass: 90 }));
  world.spawn(
    box([5, 0.5, 9], [1, 0.1, 1], { body: { type: 'kinematic', velocity: [0.5, 0, 0], angularVelocity: [0, 1, 0] } }),
  );
  world.spawn(ballAt([5.3, 0.9, 9], 0.2, { lockRotation: [true, false, false], gravityScale: 2 }));
  world.spawn(box([3000, -0.5, 0], [20, 0.5, 20]));
  for (const [level, mass] of [5, 2000].entries()) world.spawn(crate([3000, 0.5 + level, 0], { mass }));
  world.spawn(ballAt([2000, 2.5, 0], 0.3, { mass: 1, velocity: [2000, 0, 0] }));
  world.spawn({ ...at(3, 0, 4), explosion: { chargeMass: 3, crater: true, startTime: 0.7 } });
  world.spawn(round([-6, 40, 0], [0, -80, 0], { explosion: { chargeMass: 0.5 } }));
  return world;
}

function randomEdit(world, random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const place = () => [random() * 24 - 12 + pick([0, 0, 0, 90, 3000]), random() * 3, random() * 24 - 12];
  const vector = (size) => [0, 0, 0].map(() => (random() - 0.5) * size);
  const loose = world.query('body').filter((id) => !world.has(id, 'character'));
  const [a, b] = [pick(loose), pick(loose)];
  const solid = pick(world.query('shape').filter((id) => id > 2));
  pick([
    () =>
      world.spawn(
        crate(place(), {
          velocity: vector(pick([0, 10, 300])),
          angularVelocity: vector(pick([0, 300])),
          asleep: random() < 0.3,
        }),
      ),
    () => Array.from({ length: 6 }, () => world.spawn(ballAt(place(), 0.3))),
    () =>
      world.spawn(box(place(), [2, 0.2, 2], { body: pick([undefined, { type: 'kinematic', velocity: vector(4) }]) })),
    () =>
      world.spawn({
        ...at(...place()),
        shape: { kind: 'sphere', radius: 4, sensor: true },
        parent: pick([undefined, a]),
      }),
    () =>
      a !== b &&
      world.spawn({
        joint: { kind: pick(['rope', 'ball', 'spring', 'hinge']), a, b: pick([b, 0]), breakForce: pick([null, 2e4]) },
      }),
    () => world.remove(pick([solid, ...world.query('joint').slice(-1)])),
    () => world.set(solid, at(...place())),
    () => world.set(solid, { transform: { scale: [1, 0.5 + random(), 1] } }),
    () =>
      world.set(solid, {
        shape: pick([
          { sensor: true },
          { sensor: false },
          { collides: false },
          { layer: 2 },
          { mask: ~2 },
          { density: 0 },
        ]),
      }),
    () =>
      world.set(a, {
        body: pick([
          null,
          { type: 'kinematic' },
          { type: 'dynamic' },
          { velocity: [0, 0, 0] },
          { asleep: true },
          { mass: 3000 },
        ]),
      }),
    () => world.has(solid, 'character') || world.set(solid, { body: {} }),
    () => a > b && !world.childrenOf(a).length && world.set(a, { parent: pick([b, null]), ...at(0, 1, 0) }),
    () => applyImpulse(world, a, vector(50)),
  ])();
}

/**
 * Edits the fairground at random. It then checks that restores, into a fresh world and back and forth in the same one,
 * meet the hashes of the straight run.
 */
export async function checkRandomEdits(seed, ticks) {
  const random = seedrandom(seed);
  const [world, other] = [await fairground(), await testWorld()];
  const [checkpoints, hashes, stepped] = [[], [], []];
  for (let tick = 0; tick < ticks; tick++) {
    while (random() < 0.25) randomEdit(world, random);
    checkpoints.push(world.checkpoint());
    hashes.push(world.hash());
    world.step();
    stepped.push(world.hash());
  }
  for (let count = 0; count < ticks; count++) {
    const tick = Math.floor(random() * ticks);
    other.restore(count % 3 ? checkpoints[tick] : structuredClone(checkpoints[tick]));
    other.step();
    expect(other.hash(), `seed ${seed}: a step from tick ${tick}`).toBe(stepped[tick]);
  }
  for (let count = 0; count < 6; count++) {
    const tick = Math.floor(random() * ticks);
    world.seek(tick);
    expect(world.hash(), `seed ${seed}: a seek to tick ${tick}`).toBe(hashes[tick]);
  }
}
