import { clearEffects, createWorld, defineSystem, math, type World } from 'reprise';
import * as rapier from '../../systems/bodies/rapier/rapier.ts';
import { type Row, summary, timed } from './rows.ts';

/**
 * Rounds at 900 m/s over hills of 513 × 513 vertices, a kilometre across. They are fired again after each second, or
 * with `smoke` before their muzzle clouds are gone.
 */
async function projectiles(name: string, clearance: (index: number) => number, smoke = false): Promise<Row> {
  const hill = (x: number, z: number): number => 10 * Math.sin(z / 40) + Math.sin(x / 9) * Math.cos(z / 7);
  const line = Array.from({ length: 513 }, (_, index) => (index / 512 - 0.5) * 1000);
  const world = await createWorld({ physics: false });
  world.spawn({
    shape: { kind: 'terrain', size: [1000, 1000], heights: line.map((z) => line.map((x) => hill(x, z))) },
  });
  world.spawn({ air: { wind: [3, 0, 0] } });
  for (let index = 0; index < 10_000; index++) {
    const z = index * 0.09 - 450;
    const position = [-490 + (index % 97), hill(0, z) + clearance(index), z];
    world.spawn({ transform: { position }, projectile: { velocity: [900, 4.5, 0] } });
  }
  world.step();
  if (!smoke) clearEffects(world);
  const start = world.checkpoint();
  const ticks = smoke ? 40 : 60;
  const samples: number[] = [];
  for (let volley = 0; volley < 4; volley++) {
    world.restore(start);
    world.step();
    for (let tick = 0; tick < ticks; tick++) samples.push(timed(() => world.step()));
  }
  const [rounds, clouds] = [world.query('projectile').length, world.query('launch').length];
  const note = `target 4 ms; ${rounds} still in flight, and ${clouds} clouds`;
  world.dispose();
  return summary(name, samples.slice(ticks), 'ms', note);
}

/** The same heap of boxes, in a world and in Rapier alone. */
async function heaps(): Promise<{ world: World; bare: rapier.World }> {
  const world = await createWorld();
  const bare = new rapier.World({ x: 0, y: -9.81, z: 0 });
  world.spawn({ shape: { kind: 'plane' } });
  const ground = new rapier.ColliderDesc(new rapier.HalfSpace({ x: 0, y: 1, z: 0 }));
  bare.createCollider(ground, bare.createRigidBody(rapier.RigidBodyDesc.fixed()));
  for (let index = 0; index < 500; index++) {
    const layer = Math.floor(index / 50);
    const shift = (layer % 2) * 0.45;
    const position = [
      (index % 10) * 1.1 + shift,
      0.6 + layer * 1.2,
      (Math.floor(index / 10) % 5) * 1.1 + shift,
    ] as const;
    world.spawn({ transform: { position }, shape: { kind: 'box' }, body: {} });
    const native = bare.createRigidBody(rapier.RigidBodyDesc.dynamic().setTranslation(...position));
    bare.createCollider(rapier.ColliderDesc.cuboid(0.5, 0.5, 0.5).setDensity(1000), native);
  }
  return { world, bare };
}

/** Ticks of the two alternate, so that both meet the same load on the machine. */
async function bodies(): Promise<Row[]> {
  const [ours, theirs, blasts]: number[][] = [[], [], []];
  for (let run = 0; run < 4; run++) {
    const { world, bare } = await heaps();
    for (let tick = 0; tick < 180; tick++) {
      const [tickTime, stepTime] = [timed(() => world.step()), timed(() => bare.step())];
      if (run === 0) continue;
      ours.push(tickTime);
      theirs.push(stepTime);
    }
    for (let blast = 0; blast < 4; blast++) {
      world.spawn({ transform: { position: [5, 1, -4] }, explosion: { chargeMass: 5 } });
      blasts.push(timed(() => world.step()));
    }
    world.dispose();
    bare.free();
  }
  const total = (samples: number[]): number => samples.reduce((sum, sample) => sum + sample);
  const ratios = ours.map((sample, index) => sample / theirs[index]);
  const note = `target 1.3; ${(total(ours) / total(theirs)).toFixed(2)} over all ticks, keyframes included`;
  return [
    summary('500 bodies falling into a heap, a tick', ours, 'ms'),
    summary("The same, Rapier's step alone", theirs, 'ms'),
    summary("500 bodies, a tick over Rapier's step", ratios, '×', note),
    summary('500 bodies, a tick with a blast', blasts, 'ms'),
  ];
}

/** They go in circles over hills, so that they keep meeting each other. */
async function controllers(): Promise<Row> {
  const steer = defineSystem({
    name: 'steer',
    before: 'bodies',
    run(context) {
      context.each(['character'], (id, character) => {
        character.velocity = [3 * math.cos(id + context.time / 2), 0, 3 * math.sin(id + context.time / 2)];
      });
    },
  });
  const world = await createWorld({ systems: [steer] });
  const line = Array.from({ length: 257 }, (_, index) => Math.sin(index / 9));
  world.spawn({ shape: { kind: 'terrain', size: [256, 256], heights: line.map((z) => line.map((x) => x * z)) } });
  for (let index = 0; index < 100; index++)
    world.spawn({
      transform: { position: [(index % 10) * 4 - 20, 2, Math.floor(index / 10) * 4 - 20] },
      character: {},
    });
  for (let index = 0; index < 20; index++)
    world.spawn({
      transform: { position: [(index % 10) * 12 - 60, 2, index < 10 ? -45 : 45] },
      shape: { kind: 'box', halfExtents: [0.9, 0.4, 2] },
      body: { mass: 1200 },
      vehicle: { throttle: 0.5, steer: 0.4, topSpeed: 8, tracks: index % 2 === 0 },
    });
  world.step(300);
  const samples = Array.from({ length: 600 }, () => timed(() => world.step()));
  world.dispose();
  return summary('100 characters and 20 vehicles on terrain, a tick', samples, 'ms', 'target 3 ms');
}

async function effects(name: string, count: number, effect: object): Promise<Row> {
  const world = await createWorld({ physics: false });
  world.spawn({ air: { wind: [3, 0, 0] } });
  for (let index = 0; index < count; index++) {
    world.spawn({ transform: { position: [index, 0, 0] }, ...effect });
    if (index % Math.ceil(count / 15) === 0) world.step();
  }
  world.step(480);
  const samples = Array.from({ length: 180 }, () => timed(() => world.step()));
  world.dispose();
  return summary(name, samples, 'ms');
}

export const benchBodies = async (): Promise<Row[]> => [...(await bodies()), await controllers()];

export async function benchSimulation(): Promise<Row[]> {
  return [
    await projectiles('10,000 projectiles 3 to 50 m over terrain, a tick', (index) => 3 + (index % 48)),
    await projectiles('10,000 projectiles skimming terrain at 2.5 m, a tick', () => 2.5),
    await projectiles('10,000 projectiles 3 to 50 m up, with 10,000 muzzle clouds', (index) => 3 + (index % 48), true),
    await effects('5,000 explosions in the wind, a tick', 5000, { explosion: { chargeMass: 8 } }),
    await effects('100 fires in the wind, a tick', 100, { fire: {} }),
  ];
}
