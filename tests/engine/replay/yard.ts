import { encode } from 'fast-png';
import { applyImpulse, loadScene, raycast } from 'reprise';

const flat = encode({ width: 97, height: 97, data: new Uint8Array(97 * 97).fill(255), channels: 1, depth: 8 });

/** Crates on a terrain from a file, and a charge that digs at 0.5 s. tests/formats/format-1.replay is 120 ticks of it. */
export async function playYard(ticks) {
  const crate = (name, x, y) => ({
    name,
    transform: { position: [x, y, 0] },
    shape: { kind: 'box' },
    body: { density: 200 },
  });
  const charge = { transform: { position: [-2, 1, 0] }, explosion: { chargeMass: 8, crater: true } };
  const scene = {
    seed: 'yard',
    entities: [
      { name: 'ground', shape: { kind: 'terrain', size: [12, 12], src: '../flat.png' } },
      crate('low', 1, 1.5),
      crate('high', 1.1, 2.6),
      { name: 'lamp', parent: 'high', transform: { position: [0, 1, 0] }, light: { intensity: 7 } },
    ],
    timeline: [{ time: 0.5, spawn: charge }],
  };
  const world = await loadScene(scene, { read: async () => flat });
  world.step(10);
  applyImpulse(world, world.find('high'), [0, 700, 400]);
  world.spawn({ name: 'flame', transform: { position: [4, 1, 4] }, fire: {} });
  world.step(ticks - 10);
  return world;
}

/** The height of the ground under the charge, which is 1 until that digs. */
export const craterFloor = (reader) => 10 - raycast(reader, [-2, 10, 0], [0, -1, 0], 20).distance;
