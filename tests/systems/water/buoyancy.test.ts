import { applyForce, massProperties, math, readSnapshot, sampleWater } from 'reprise';
import { describe, expect, test } from 'vitest';
import { bisect } from '../../bisect.ts';
import {
  at,
  box,
  crate,
  cubeTriangles,
  eventsOver,
  expectNear,
  modelOf,
  positionOf,
  round,
  testWorld,
} from '../things.ts';

const { quat, vec3 } = math;
const gravity = 9.81;

async function pond(water = {}, options = {}) {
  const world = await testWorld({ record: false, ...options });
  world.spawn({ name: 'water', water });
  return world;
}

const ball = (position, body, radius = 0.5) => ({ ...at(...position), shape: { kind: 'sphere', radius }, body });
const velocityOf = (world, id) => world.get(id, 'body').velocity;
const axisOf = (world, id, axis) => quat.rotate(world.get(id, 'transform').rotation, axis);

/** The drafts, in radii, at which that share of a ball, and of a lying cylinder, is under. */
const capDraft = (share) => bisect((h) => (h * h * (3 - h)) / 4 - share, 0, 2);
const segmentDraft = (share) =>
  bisect((h) => (Math.acos(1 - h) - (1 - h) * Math.sqrt(2 * h - h * h)) / Math.PI - share, 0, 2);
const lying = quat.fromAxisAngle([1, 0, 0], Math.PI / 2);

describe('draft', () => {
  test.each([
    ['a ball of density 500', { kind: 'sphere' }, {}, { density: 500 }, 0],
    ['a ball of density 200', { kind: 'sphere' }, {}, { density: 200 }, 0.5 - 0.5 * capDraft(0.2)],
    ['a ball with twice the lift', { kind: 'sphere' }, {}, { density: 1000, buoyancy: 2 }, 0],
    ['a flattened ball', { kind: 'sphere' }, { scale: [2, 1, 3] }, { density: 800 }, 0.5 - 0.5 * capDraft(0.8)],
    ['a slab', { kind: 'box', halfExtents: [1, 0.25, 2] }, {}, { mass: 1200 }, 0.25 - 0.15],
    ['a disc', { kind: 'cylinder', radius: 1, halfHeight: 0.2 }, {}, { density: 700 }, 0.2 - 0.28],
    [
      'a log',
      { kind: 'cylinder', radius: 0.2, halfHeight: 2 },
      { rotation: lying },
      { density: 300 },
      0.2 - 0.2 * segmentDraft(0.3),
    ],
    ['a capsule', { kind: 'capsule', radius: 0.2, halfHeight: 1 }, { rotation: lying }, { density: 500 }, 0],
    ['a mirrored mesh', { kind: 'mesh', src: 'cube.glb' }, { scale: [-3, 1, 3] }, { density: 250 }, 0.25],
    ['a sheet of foam', { kind: 'box', halfExtents: [1, 0.005, 1] }, {}, { density: 20 }, 0.0048],
  ])('%s settles as Archimedes says', async (_, shape, transform, body, height) => {
    const world = await pond({}, { read: () => modelOf(cubeTriangles()) });
    if (shape.src) await world.load(shape.src);
    const id = world.spawn({ transform: { position: [0, 0.7, 0], ...transform }, shape, body });
    world.step(900);
    expect(Math.abs(positionOf(world, id)[1] - height)).toBeLessThan(0.002);
    expect(vec3.length(velocityOf(world, id))).toBeLessThan(0.01);
  });

  test('a ball of density 500 is half under, less so in brine, and not at all once the water is gone', async () => {
    const world = await pond();
    const id = world.spawn(ball([0, 0, 0], { density: 500 }));
    for (const density of [1000, 1250]) {
      world.set(world.find('water'), { water: { density } });
      world.step(600);
      expect(world.get(id, 'body').submerged).toBeCloseTo(500 / density, 3);
    }
    world.remove(world.find('water'));
    world.step(60);
    expect(world.get(id, 'body').submerged).toBe(0);
    expect(positionOf(world, id)[1]).toBeLessThan(-4);
  });

  test('a body finds its new draft when its density, shape or parts change, and its old one after a rewind', async () => {
    const world = await pond();
    const id = world.spawn(box([0, 0, 0], [1, 0.2, 1], { body: { density: 500 } }));
    const before = world.checkpoint();
    const settles = (change, share) => {
      change();
      world.step(400);
      expect(world.get(id, 'body').submerged).toBeCloseTo(share, 2);
    };
    settles(() => world.set(id, { body: { mass: 400 } }), 0.25);
    settles(() => world.set(id, { shape: { halfExtents: [1, 0.125, 1] } }), 0.4);
    settles(() => world.spawn({ parent: id, ...box([2, 0, 0], [1, 0.125, 1]) }), 0.2);
    settles(() => world.restore(before), 0.5);
  });

  test('cargo presses a raft down by its weight', async () => {
    const world = await pond();
    const raft = world.spawn(box([0, 0.1, 0], [1, 0.15, 1], { body: { mass: 150 } }));
    world.spawn(box([0, 0.36, 0], [0.2, 0.1, 0.2], { body: { mass: 250 } }));
    world.step(600);
    expect(Math.abs(positionOf(world, raft)[1] - (0.15 - 0.1))).toBeLessThan(0.002);
  });

  test('only what is in a tank floats, also under a parent', async () => {
    const world = await testWorld();
    world.spawn({ ...at(0, 10, 0), water: { shape: 'rectangle' } });
    const parent = world.spawn(at(1, 9, 0));
    const inside = world.spawn({ parent, ...ball([0, 0, 0], { density: 500 }) });
    const others = [
      [7, 9, 0],
      [0, 6, 0],
    ].map((position) => world.spawn(ball(position, { density: 500 })));
    world.step(900);
    expectNear(positionOf(world, inside), [0, 1, 0], 0.002);
    for (const id of others) expect(positionOf(world, id)[1]).toBeLessThan(-100);
  });
});

test('a stone sinks at the terminal velocity of a sphere', async () => {
  const world = await pond();
  const id = world.spawn(ball([0, -1, 0], { density: 2500 }, 0.1));
  world.step(240);
  const terminal = Math.sqrt((8 * 0.1 * gravity * 1.5) / (3 * 0.47));
  expectNear(velocityOf(world, id), [0, -terminal, 0], 0.005 * terminal);
});

test('a slab bobs with the period of its draft', async () => {
  const world = await pond();
  const id = world.spawn(box([0, 0.05, 0], [2, 0.5, 2], { body: { density: 500, waterDrag: [0, 0, 0] } }));
  const crossings = [];
  for (let before = 1; world.time < 8; before = positionOf(world, id)[1]) {
    world.step();
    if (before > 0 && positionOf(world, id)[1] <= 0) crossings.push(world.time);
  }
  expect((crossings[5] - crossings[0]) / 5 / (2 * Math.PI * Math.sqrt(0.5 / gravity))).toBeCloseTo(1, 1.7);
});

test('a plank falls flat, and a spar stands only with ballast', async () => {
  const world = await pond();
  const rotation = quat.fromAxisAngle([1, 0, 0.3], 1.2);
  const tilted = (x, halfExtents, body) =>
    world.spawn({ ...box([], halfExtents, { body }), transform: { position: [x, 0, 0], rotation } });
  const plank = tilted(0, [1, 0.05, 0.3], { density: 500 });
  const buoy = tilted(10, [0.1, 1, 0.1], { density: 600, centerOfMass: [0, -0.7, 0] });
  const spar = tilted(20, [0.1, 1, 0.1], { density: 600 });
  world.step(1500);
  expect(axisOf(world, plank, [0, 1, 0])[1]).toBeGreaterThan(0.9999);
  expect(axisOf(world, buoy, [0, 1, 0])[1]).toBeGreaterThan(0.999);
  expect(Math.abs(axisOf(world, spar, [0, 1, 0])[1])).toBeLessThan(0.02);
});

test('a small float rides and rocks with a wave that a barge hardly feels', async () => {
  const world = await pond({ waves: [{ wavelength: 10, amplitude: 0.2, steepness: 0.126 }] });
  const float = world.spawn(box([0, 0.2, 0], [0.2, 0.05, 0.2], { body: { density: 500 } }));
  const barge = world.spawn(box([0, 0, 50], [10, 0.5, 2], { body: { density: 500 } }));
  world.step(600);
  const sways = [];
  for (let tick = 0; tick < 152; tick++) {
    world.step();
    const [x, y, z] = positionOf(world, float);
    const { height, normal } = sampleWater(world, [x, z]);
    expect(Math.abs(y - height)).toBeLessThan(0.02);
    expectNear(axisOf(world, float, [0, 1, 0]), normal, 0.02);
    expect(Math.abs(positionOf(world, barge)[1])).toBeLessThan(0.02);
    sways.push(velocityOf(world, float)[0]);
  }
  const orbitalSpeed = 0.2 * Math.sqrt((gravity * 2 * Math.PI) / 10);
  expect((Math.max(...sways) - Math.min(...sways)) / (2 * orbitalSpeed)).toBeCloseTo(1, 1);
});

describe('a body of density 20 gains no energy', () => {
  /** The most by which the energy of a ball of radius r and of the water that it lifts ever passes its start. */
  async function gain(radius, start, body, options, push = 0) {
    const world = await pond({}, options);
    const id = world.spawn(ball([0, start, 0], { density: 20, ...body }, radius));
    const { mass } = massProperties(world, id);
    const energy = () => {
      const y = positionOf(world, id)[1];
      const cap = Math.min(Math.max(radius - y, 0), 2 * radius);
      const lifted = (Math.PI * cap ** 3 * (4 * radius - cap)) / 12 + 0.05 * mass * Math.max(-y - radius, 0);
      return (mass * vec3.length(velocityOf(world, id)) ** 2) / 2 + gravity * (mass * y + 1000 * lifted);
    };
    const first = energy();
    let most = -Infinity;
    for (let tick = 0; tick < 600; tick++) {
      if (push) applyForce(world, id, vec3.scale(velocityOf(world, id), push * mass));
      world.step();
      most = Math.max(most, energy() / first - 1);
    }
    return { most, speed: vec3.length(velocityOf(world, id)) };
  }

  test.each([
    [0.5, 3, 60],
    [0.5, -2, 60],
    [0.1, 5, 60],
    [0.02, 1, 60],
    [0.1, -0.1, 60],
    [0.5, 3, 20],
    [0.1, 1, 240],
  ])('a ball of radius %d from y = %d at %d Hz', async (radius, start, tickRate) => {
    const { most, speed } = await gain(radius, start, {}, { tickRate });
    expect(most).toBeLessThan(1e-4);
    if (tickRate < 240) expect(speed).toBeLessThan(0.01);
  });

  test('even with no drag, while one that is pushed along does', async () => {
    expect((await gain(0.5, 3, { waterDrag: [0, 0, 0] })).most).toBeLessThan(1e-4);
    expect((await gain(0.5, 3, { waterDrag: [0, 0, 0] }, {}, 2)).most).toBeGreaterThan(0.1);
  });

  test.each([[[0.5, 0.5, 0.5]], [[1, 0.01, 0.5]], [[0.03, 1, 0.03]]])(
    'a tumbling box of %j comes to rest',
    async (half) => {
      const world = await pond();
      const id = world.spawn(box([0, 3, 0], half, { body: { density: 20, angularVelocity: [1, 0.2, 2] } }));
      for (let tick = 0; tick < 900; tick++) {
        world.step();
        expect(positionOf(world, id)[1]).toBeLessThan(3);
      }
      const { velocity, angularVelocity } = world.get(id, 'body');
      expect(Math.hypot(velocity[1], angularVelocity[0], angularVelocity[2])).toBeLessThan(0.01);
    },
  );
});

/** An open box 4 m long, 2 m wide and 1 m high, with its bow at +X. */
function launchBoat(world, body) {
  const parent = world.spawn({ ...at(0, 0.3, 0), body });
  world.spawn({ parent, ...box([0, -0.45, 0], [2, 0.05, 1]) });
  for (const side of [-1, 1]) {
    world.spawn({ parent, ...box([0, 0.05, 0.975 * side], [2, 0.45, 0.025]) });
    world.spawn({ parent, ...box([1.975 * side, 0.05, 0], [0.025, 0.45, 0.95]) });
  }
  return parent;
}

describe('a boat of several boxes', () => {
  test.each([
    [true, 1],
    [true, -1],
    [true, 0],
    [false, 1],
  ])('steers from its stern: dry %s, helm %d', async (dryInside, helm) => {
    const world = await pond();
    const boat = launchBoat(world, { density: dryInside ? 1500 : 400, dryInside, waterDrag: [0.3, 1, 2] });
    world.step(300);
    for (let tick = 0; tick < 480; tick++) {
      const stern = vec3.add(positionOf(world, boat), axisOf(world, boat, [-2, -0.3, 0]));
      applyForce(world, boat, axisOf(world, boat, [800, 0, 120 * helm]), stern);
      world.step();
    }
    const [heading, velocity] = [axisOf(world, boat, [1, 0, 0]), velocityOf(world, boat)];
    if (helm) expect(-helm * heading[2]).toBeGreaterThan(0.4);
    else expect(Math.abs(heading[2])).toBeLessThan(0.01);
    expect(vec3.length(velocity)).toBeGreaterThan(1);
    expect(vec3.dot(vec3.normalize(velocity), heading)).toBeGreaterThan(0.9);
    expect(axisOf(world, boat, [0, 1, 0])[1]).toBeGreaterThan(0.98);
  });

  test('displaces its dry volume, carries cargo and a fire below the waterline, and sinks when it lets water in', async () => {
    const world = await pond();
    const boat = launchBoat(world, { mass: 3000, dryInside: true });
    const cargo = world.spawn(box([0, 0.1, 0], [0.5, 0.2, 0.5], { body: { mass: 200 } }));
    const stove = world.spawn({ parent: boat, ...at(1, -0.39, 0), fire: { size: 0.2 } });
    world.step(900);
    expect(positionOf(world, boat)[1]).toBeCloseTo(0.5 - 3200 / 8000, 2);
    expect(positionOf(world, cargo)[1]).toBeCloseTo(-0.1, 2);
    expect(world.get(cargo, 'body').submerged).toBe(0);
    expect(world.get(stove, 'fire').dousedAge).toBeUndefined();
    world.spawn(round([-1, 3, 0], [0, -100, 0]));
    expect(eventsOver(world, 5, 'splash')).toEqual([]);
    world.set(boat, { body: { dryInside: false } });
    world.step();
    expect(world.get(stove, 'fire').dousedAge).toBe(world.time);
    world.step(900);
    expect(positionOf(world, boat)[1]).toBeLessThan(-5);
    expect(world.get(cargo, 'body').submerged).toBeCloseTo(0.5, 2);
  });
});

test('a kinematic body splashes but keeps its course', async () => {
  const world = await pond();
  const id = world.spawn(crate([0, 1, 0], { type: 'kinematic', velocity: [0, -2, 0] }));
  expect(eventsOver(world, 60, 'splash')).toHaveLength(1);
  expect(world.get(id, 'body')).toMatchObject({ velocity: [0, -2, 0], submerged: 1 });
});

test('values at the ends of their ranges leave every number finite', async () => {
  const world = await pond({
    density: 1e5,
    waves: [{ wavelength: 0.01, amplitude: 1000, steepness: 1 }, { steepness: 1 }],
  });
  const ends = { buoyancy: 1000, waterDrag: [1000, 0, 1000], velocity: [1e4, -1e4, 0], angularVelocity: [0, 5e3, 5e3] };
  const ids = [1e-6, 1, 1e4].flatMap((size, index) => [
    world.spawn(box([1e5 * index, 0, 0], [size, 1e-6, size], { body: { ...ends, density: 0.001 } })),
    world.spawn(ball([1e5 * index, 0, 1e5], { mass: 1e12, dryInside: true }, size)),
  ]);
  world.step(30);
  for (const id of ids) expect([...positionOf(world, id), ...velocityOf(world, id)].every(Number.isFinite)).toBe(true);
});

describe('the hash', () => {
  async function harbour(charge = {}) {
    const world = await pond({ preset: 'ocean' });
    launchBoat(world, { mass: 2000, dryInside: true });
    for (const [index, kind] of ['box', 'sphere', 'capsule', 'cylinder'].entries())
      world.spawn({ ...at(3 * index, index, 4), shape: { kind }, body: { density: 400 } });
    world.spawn({ ...at(0, -1, 8), explosion: { startTime: 0.3, ...charge } });
    world.spawn(round([0, 20, -8], [0, -50, 0]));
    return world;
  }

  test('does not depend on cameras, frame rate or queries, and a restore resumes it', async () => {
    const [plain, watched, fresh] = [await harbour(), await harbour(), await harbour()];
    const checkpoints = [];
    plain.step(120);
    for (let tick = 0; tick < 120; tick++) {
      if (tick % 17 === 0) checkpoints.push(structuredClone(watched.checkpoint()));
      for (let frame = 0; frame < tick % 3; frame++)
        sampleWater(readSnapshot(watched.snapshot(frame / 2)), [tick, 0, 1]);
      sampleWater(watched, [0, tick % 2, 0]);
      watched.step();
    }
    expect(watched.hash()).toBe(plain.hash());
    for (const checkpoint of checkpoints.reverse()) {
      fresh.restore(checkpoint);
      fresh.step(120 - fresh.tick);
      expect(fresh.hash()).toBe(plain.hash());
    }
    const shifted = await harbour();
    shifted.set(shifted.find('water'), { water: { timeOffset: 0.001 } });
    shifted.step(120);
    expect(shifted.get(2, 'transform')).not.toEqual(plain.get(2, 'transform'));
  });

  test('bodies do not feel a camera, or the rings of a charge that is only seen', async () => {
    const [absent, seen] = [await harbour({ startTime: 100 }), await harbour({ force: false })];
    seen.spawn({ ...at(0, -1, 5), camera: {} });
    const poses = (world) => world.query('body').map((id) => world.get(id, 'transform'));
    for (const world of [absent, seen]) world.step(180);
    expect(poses(seen)).toEqual(poses(absent));
    expect(sampleWater(seen, [3, 8]).height).not.toBe(sampleWater(absent, [3, 8]).height);
  });
});
