import { ageEffects, applyForce, applyImpulse, applyTorque, defineDistanceField, loadScene, math } from 'reprise';

export const ticks = 180;

const at = (x, y, z, turn = 0) => ({
  transform: { position: [x, y, z], rotation: math.quat.fromAxisAngle([0.2, 1, 0.4], turn) },
});
const oneVoxel = { origin: [0, 0, 0], voxelSize: 1, counts: [2, 2, 2], distances: new Float32Array(8).fill(0.5) };
const thing = (name, place, shape, density = 400) => ({ name, ...place, shape, body: { density } });
const shell = { mass: 15, diameter: 0.105, explosion: { chargeMass: 2, crater: true } };

const jointExtras = {
  hinge: { motor: { target: 2, maxForce: 400 } },
  slider: { limits: [-0.3, 0.3] },
  ball: { breakForce: 140 },
};

/** A shed that a charge brings down, and a pane and a plank that a round goes through. */
const shed = [
  { rubble: { budget: 30, marks: 3 } },
  ...[-1, 1].map((x) => ({
    transform: { position: [x, -2, 60] },
    shape: { kind: 'cylinder', radius: 0.2, halfHeight: 1 },
    breakable: { material: x < 0 ? 'stone' : 'brick' },
  })),
  {
    transform: { position: [0, -0.9, 60] },
    shape: { kind: 'box', halfExtents: [1.6, 0.1, 0.8] },
    breakable: { pieceSize: 0.7 },
  },
  ...['glass', 'wood'].map((material, index) => ({
    ...at(8, -2.6, 60 - index, 0.1),
    shape: { kind: 'box', halfExtents: [0.4, 0.4, 0.01] },
    breakable: { material },
  })),
];
const attack = [
  { time: 0.1, spawn: { ...at(8, -2.5, 70), projectile: { velocity: [0, 0, -800] } } },
  { time: 0.3, spawn: { ...at(-1, -2.4, 60.3), explosion: { chargeMass: 2 } } },
];

/** Land round the origin, a pool with waves at x = 40, and a stream at x = −40. */
const scene = {
  seed: 'portability',
  entities: [
    { name: 'ground', shape: { kind: 'terrain', size: [24, 24], src: 'hills.png', heightScale: 0.6 } },
    { transform: { position: [0, -3, 0] }, shape: { kind: 'plane' }, material: { color: '#7a8b6c' } },
    { sun: {}, sky: {}, air: { wind: [3, 0, -1.7] } },
    { name: 'main', ...at(0, 8, 20), camera: { target: [0, 0, 0] }, probeGrid: {} },
    { ...at(3, 0, 3), decal: {}, distanceField: { src: defineDistanceField(oneVoxel) } },
    ...[0, 1, 2, 3].map((level) => thing(`crate ${level}`, at(2, 1.3 + 1.2 * level, 0, level / 9), { kind: 'box' })),
    { parent: 'crate 3', ...at(0, 0.6, 0), shape: { kind: 'sphere', radius: 0.2 }, fire: { size: 0.5 }, light: {} },
    { parent: 'crate 2', effect: { preset: 'mist', parameters: { size: 0.4 }, duration: 1 } },
    thing('drum', at(0, 1.5, 3, 1), { kind: 'cylinder' }),
    thing('log', at(-2, 2, 2, 2), { kind: 'capsule', radius: 0.3 }),
    thing('wedge', at(-1, 1, -3, 3), { kind: 'mesh', src: 'wedge.glb' }),
    { ...at(5, 1, -2), shape: { kind: 'box' }, body: { type: 'kinematic', angularVelocity: [0, 2, 0] } },

    ...['fixed', 'hinge', 'slider', 'ball', 'rope', 'spring'].flatMap((kind, index) => [
      thing(kind, at(index - 8, 5, -7, index), { kind: 'box', halfExtents: [0.3, 0.1, 0.1] }),
      { joint: { kind, a: kind, anchor: [index - 8.3, 5.4, -7], axis: [1, 0.2, 1], ...jointExtras[kind] } },
    ]),
    { transform: { position: [-6, 1.6, 6] }, character: { velocity: [2.5, 0, -0.4] } },
    { ...at(-3, 1, 5.5, 1), shape: { kind: 'cylinder', radius: 0.8, sensor: true, visible: false } },
    {
      ...thing('car', at(8, 1.5, 6, 0.2), { kind: 'box', halfExtents: [0.8, 0.3, 1.6] }),
      vehicle: { throttle: 0.6, steer: -0.3 },
    },
    {
      ...thing('far away', at(1e5, -2, 0, 1), { kind: 'sphere', friction: 0.9, layer: 2 }),
      body: { gravityScale: 2, velocity: [40, 0, 0] },
    },

    // Each pose reaches the state through what is attached to it, and the decoded vertices through what strikes them.
    ...['draco', 'meshopt'].flatMap((name, index) => [
      { name, ...at(-80, -3, 9 * index, 0.3), shape: { kind: 'mesh', src: `${name}.glb` }, animation: { clip: index } },
      { parent: name, articulation: { node: 'turret', rotation: math.quat.fromAxisAngle([1, 2, 3], 0.4) } },
      ...['hand', 'muzzle'].map((node) => ({ parent: name, attachment: { node, position: [0.1, 0, 0] } })),
      thing(`on ${name}`, at(-82.3, -0.5, 9 * index + 0.9), { kind: 'box' }),
    ]),

    {
      transform: { position: [0, -2.8, -60] },
      shape: { kind: 'terrain', size: [14, 10], src: 'hills.png', heightScale: 0.5 },
      flammable: { burning: true, resistance: 1, fuel: 1 },
    },
    { transform: { position: [3, -2, -60] }, water: { shape: 'rectangle', halfExtents: [0.4, 3], waves: [] } },
    {
      ...thing('fuel', at(1, -1.8, -60, 0.3), { kind: 'box' }),
      flammable: { resistance: 0.3, fuel: 1, explosion: { chargeMass: 0.1 } },
    },

    ...shed,
    { ...at(3, -2, 60, 1), shape: { kind: 'mesh', src: 'wedge.glb' }, blastTarget: {} },

    {
      name: 'pool',
      transform: { position: [40, 0, 0] },
      water: { preset: 'ocean', shape: 'rectangle', halfExtents: [9, 9] },
    },
    thing('raft', at(40, 0.3, 0, 0.3), { kind: 'box', halfExtents: [1, 0.2, 1.5] }),
    thing('anchor', at(43, 1, 2), { kind: 'sphere' }, 4000),
    { parent: 'anchor', fire: { size: 0.3 } },
    { ...at(1, 0.5, 1), smoke: { volume: 60 } },

    { transform: { position: [40, 0, 300] }, water: { shape: 'rectangle', halfExtents: [9, 9], sea: { swell: 0.3 } } },
    {
      transform: { position: [40, 0, 300] },
      shape: {
        kind: 'terrain',
        size: [18, 18],
        heights: [
          [-3, 0.5],
          [-3, 0.2],
        ],
      },
    },
    { transform: { position: [33, 0, 300] }, shape: { kind: 'box' }, body: { density: 400, velocity: [4, 0, 1] } },

    {
      transform: { position: [-40, -1, 0] },
      shape: { kind: 'terrain', size: [14, 10], src: 'hills.png', heightScale: 0.4 },
    },
    {
      name: 'stream',
      transform: { position: [-40, 0, 0], rotation: math.quat.fromAxisAngle([0, 1, 0], 0.1) },
      water: { shape: 'rectangle', halfExtents: [6, 4], depth: 2 },
      flow: {
        edges: { minX: { inflow: 2 }, maxX: 'open', minZ: 'closed', maxZ: { level: -0.2 } },
        sources: [{ position: [-38, -2], flowRate: 0.3, velocity: [1, 1] }],
        initial: { level: [[0.4, -0.1, -2]] },
      },
    },
    { ...at(-39, -0.3, 2, 0.5), shape: { kind: 'box', halfExtents: [0.4, 1, 0.4] } },
    thing('driftwood', at(-43, 0.6, 0, 1), { kind: 'box', halfExtents: [0.7, 0.2, 0.3] }),
  ],
  timeline: [
    { time: 0.5, spawn: { ...at(0.5, 0.7, 0.5), explosion: { chargeMass: 3, crater: true } } },
    { time: 0.6, spawn: { ...at(-30, 9, 5), projectile: { ...shell, velocity: [240, -80, -10] } } },
    { time: 0.2, spawn: { ...at(2, 2.4, 40), projectile: { velocity: [0, 0, -890] } } },
    { time: 0.8, spawn: { ...at(30, 6, -3), projectile: { velocity: [500, -400, 0] } } },
    { time: 1, spawn: { ...at(38, -1, 2), explosion: { chargeMass: 1 } } },
    { time: 1.1, spawn: { ...at(-41, -0.5, -1), explosion: { chargeMass: 1, crater: true } } },
    { time: 1.2, spawn: { ...at(0, 9, 0), explosion: { style: 'stylized' } } },
    { time: 0.7, set: { name: 'draco', animation: { clip: 'hop', blendTime: 0.8 } } },
    ...[0, 9].map((z) => ({ time: 1, spawn: { ...at(-79.9, -2.4, z + 4), projectile: { velocity: [0, 0, -800] } } })),
    ...attack,
    { time: 1.5, set: { name: 'drum', body: { restitution: 0.7 } } },
    { time: 2.5, remove: 'crate 0' },
  ],
};

/** What a game does between ticks. */
const calls = {
  10: (world) => applyImpulse(world, world.find('log'), [300, 500, 0], [-2, 2.2, 2]),
  20: (world) => applyTorque(world, world.find('raft'), [9000, 0, 4000]),
  50: (world) => applyForce(world, world.find('wedge'), [0, 9000, 0]),
  70: (world) => world.input('ann', { throttle: 0.7 }),
  150: (world) => ageEffects(world, 1),
};

export function openScene(files, options = {}) {
  const read = async ({ pathname }) => new Uint8Array(files[pathname.slice(1)]);
  return loadScene(scene, { base: 'file:///', read, ...options });
}

/** Plays a new world to the end, and gives the hash of every tick. */
export function play(world, afterTick = () => {}) {
  return Array.from({ length: ticks + 1 }, (_, tick) => {
    if (tick) world.step();
    calls[tick]?.(world);
    afterTick();
    return world.hash();
  });
}

/** The hashes of the shed's collapse: from a straight run, and from two ticks after a restore to each tick before. */
export async function collapse() {
  const world = await loadScene({
    entities: [{ transform: { position: [0, -3, 0] }, shape: { kind: 'plane' } }, ...shed],
    timeline: attack,
  });
  const moments = Array.from({ length: 90 }, () => {
    world.step();
    return { checkpoint: world.checkpoint(), hash: world.hash() };
  });
  const fragments = world.query('fragment').length;
  const restored = moments
    .slice(0, -2)
    .toReversed()
    .map(({ checkpoint }) => {
      world.restore(checkpoint);
      world.step(2);
      return world.hash();
    });
  return { straight: moments.slice(2).map(({ hash }) => hash), restored: restored.toReversed(), fragments };
}
