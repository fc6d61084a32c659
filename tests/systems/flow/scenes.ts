import { createWorld, flowDiagnostics, sampleWater } from 'reprise';

export const g = 9.81;

/** Vertices of a terrain from a function of the world's x and z. */
export function terrain([sizeX, sizeZ], spacing, height) {
  const line = (size) => Array.from({ length: Math.round(size / spacing) + 1 }, (_, step) => step * spacing - size / 2);
  return {
    kind: 'terrain',
    size: [sizeX, sizeZ],
    heights: line(sizeZ).map((z) => line(sizeX).map((x) => height(x, z))),
  };
}

export const block = (position, halfExtents, body?, more = {}) => ({
  transform: { position, ...more },
  shape: { kind: 'box', halfExtents },
  ...(body && { body }),
});

export const water = (halfExtents, flow = {}, depth = 1, transform = {}) => ({
  name: 'water',
  transform,
  water: { shape: 'rectangle', halfExtents, depth },
  flow: { edges: 'closed', ...flow },
});

/** A closed pool with its surface at y = 0, on a plane. */
export async function pool(halfExtents = [4, 4], flow = {}, depth = 1, options = {}) {
  const world = await createWorld(options);
  world.spawn({ transform: { position: [0, -depth, 0] }, shape: { kind: 'plane' } });
  const id = world.spawn(water(halfExtents, flow, depth));
  return { world, id, at: (x, z) => sampleWater(world, [x, z]), figures: () => flowDiagnostics(world, id) };
}

/** Four walls around a pool that hold bodies in. */
export function fence(world, [halfX, halfZ]) {
  for (const side of [-1, 1]) {
    world.spawn(block([side * (halfX + 0.5), 0, 0], [0.5, 3, halfZ + 1]));
    world.spawn(block([0, 0, side * (halfZ + 0.5)], [halfX + 1, 3, 0.5]));
  }
}

/** A stream 1.5 m wide that winds down a slope of 7.5% into a pond, on 475 × 150 cells. */
export function creek() {
  const middle = (x) => 1.8 * Math.sin(x / 3.5);
  const height = (x, z) => {
    const pond = Math.exp(-((x - 14) ** 2 + (z - middle(14)) ** 2) / 9);
    return -0.075 * x + 0.6 * (1 - Math.exp(-((z - middle(x)) ** 2) / 1.9)) - 0.8 * pond;
  };
  const sources = [{ position: [-17.5, middle(-17.5)], flowRate: 0.18, velocity: [0.8, 0] }];
  const flow = { cellSize: 0.08, bedCeiling: 6, manningRoughness: 0.035, edges: { minX: 'closed' }, sources };
  return {
    middle,
    entities: [{ shape: terrain([40, 14], 0.125, height) }, water([19, 6], flow, 0.5, { position: [0, -3.2, 0] })],
  };
}

/**
 * A reservoir behind a dam of fixed shoulders and 28 loose blocks, over a valley with 30 crates and a fire. At `time`
 * a charge goes off against the blocks. It is 128 m on a side.
 */
export function valley(cellSize, time = 1) {
  const height = (x, z) =>
    (x < -20 ? 0 : -0.03 * Math.max(x + 16, 0)) +
    9 * (1 - Math.exp(-(Math.max(Math.abs(z) - 6, 0) ** 2) / (x < -16 ? 200 : 200 + 12 * (x + 16))));
  const blocks = Array.from({ length: 28 }, (_, index) => ({
    name: `block ${index}`,
    ...block([-19, 0.5 + Math.floor(index / 7), 1.4 * (index % 7) - 4.2], [0.8, 0.5, 0.66], {
      density: 1600,
      friction: 0.9,
    }),
  }));
  const crates = Array.from({ length: 30 }, (_, index) => {
    const [x, z] = [-8 + 4 * Math.floor(index / 5), 2.5 * (index % 5) - 5];
    return { name: `crate ${index}`, ...block([x, height(x, z) + 0.42, z], [0.4, 0.4, 0.4], { density: 350 }) };
  });
  const level = [Array.from({ length: 128 }, (_, column) => (column < 45 ? 3.6 : -9))];
  const flow = { cellSize, bedCeiling: 12, initial: { level }, edges: { minX: 'closed' } };
  return {
    entities: [
      { shape: terrain([128, 128], 0.5, height) },
      ...[-1, 1].map((side) => block([-19, 2, side * 16.92], [0.8, 2.5, 12])),
      ...blocks,
      ...crates,
      { name: 'wreck', transform: { position: [20, height(20, 0), 0] }, fire: { size: 1.5, duration: 600 } },
      water([64, 64], flow, 5),
    ],
    timeline: [
      { time, spawn: { transform: { position: [-20.2, 2, 0] }, explosion: { chargeMass: 250, crater: true } } },
    ],
  };
}

/** A stream 1 m wide that runs along a terrace to its edge at x = 0, `height` m over the ground at y = 0. */
export function terrace(height, flowRate, flow = {}) {
  const banks = [-1, 1].map((side) => block([-3, height, side * 0.75], [3, 1, 0.25]));
  const sources = [{ position: [-5, 0], flowRate }];
  return [
    { shape: { kind: 'plane' } },
    block([-3, height / 2, 0], [3, height / 2, 1]),
    ...banks,
    water([6, 1], { cellSize: 0.125, sources, ...flow }, 0.5),
  ];
}
