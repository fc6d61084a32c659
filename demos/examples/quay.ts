// The world of the examples for other engines: a quay with a fire, and crates that a blast throws into a lake.
import { createDriver, createWorld, type Snapshot, type Vec3 } from 'reprise';

/** A solid that the engine draws. */
export interface Box {
  readonly id: number;
  readonly size: Vec3;
  readonly color: `#${string}`;
}

export type Quay = Awaited<ReturnType<typeof createQuayWorld>>;

export async function createQuayWorld() {
  const world = await createWorld();
  const boxes: Box[] = [];

  function addBox(position: Vec3, halfExtents: Vec3, color: Box['color'], body?: { density: number }): number {
    const id = world.spawn({ transform: { position }, shape: { kind: 'box', halfExtents }, body });
    boxes.push({ id, size: halfExtents.map((half) => 2 * half) as Vec3, color });
    return id;
  }

  world.spawn({ transform: { position: [0, -0.8, 0] }, water: { preset: 'calmLake', shape: 'ocean' } });
  world.spawn({ air: { wind: [-1.5, 0, -0.5] } });
  addBox([-2, -2, -1], [8, 2, 6], '#a09a8c');
  for (let crate = 0; crate < 9; crate++)
    addBox([2, 0.3 + 0.6 * Math.floor(crate / 3), 0.65 * (crate % 3)], [0.3, 0.3, 0.3], '#a06a34', { density: 60 });
  const brazier = addBox([-6, 0.4, 2], [0.6, 0.4, 0.6], '#404448', { density: 900 });
  world.spawn({ parent: brazier, transform: { position: [0, 0.4, 0] }, fire: { size: 0.6 } });
  const start = world.checkpoint();
  const driver = createDriver(world);

  /** Gives the snapshot to draw `elapsed` seconds later. The blast is at 1 s, and all starts again at 10 s. */
  function advance(elapsed: number): Snapshot {
    const before = world.time;
    const { alpha } = driver.update(elapsed);
    if (before < 1 && world.time >= 1)
      world.spawn({ transform: { position: [0, 0.2, 0] }, explosion: { chargeMass: 4 } });
    if (world.time > 10) world.restore(start);
    return world.snapshot(alpha);
  }
  return { world, boxes, advance };
}

/** Puts a failure to start on the page, such as a browser with no WebGPU. */
export function showFailure(error: Error): never {
  document.body.textContent = error.message ?? error;
  throw error;
}
