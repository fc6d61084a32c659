import * as koota from 'koota';
import {
  applyForce,
  applyImpulse,
  type Context,
  createWorld,
  defineComponent,
  defineSystem,
  type Entity,
  field,
  loadScene,
  raycast,
  type World,
} from 'reprise';
import { liveMemory, megabyte } from './heap.ts';
import { percentile, type Row, summary, timed, timedAsync } from './rows.ts';

const stillBox = (index: number): Entity => ({
  transform: { position: [(index % 300) * 3, 0.5, Math.floor(index / 300) * 3] },
  shape: { kind: 'box' },
});

async function ballAmongBoxes(count: number): Promise<World> {
  const world = await createWorld();
  world.spawn({ shape: { kind: 'plane' } });
  for (let index = 0; index < count; index++) world.spawn(stillBox(index));
  world.spawn({ transform: { position: [-9, 5, 0] }, shape: { kind: 'sphere' }, body: { restitution: 1 } });
  world.step(300);
  return world;
}

const afterTick = (call: 'snapshot' | 'hash' | 'checkpoint') => (world: World) => {
  world.step();
  world[call]();
};

const besideStillThings: Readonly<Record<string, (world: World) => void>> = {
  'a tick': (world) => world.step(),
  'a tick and a snapshot': afterTick('snapshot'),
  'a tick and a hash': afterTick('hash'),
  'a tick and a checkpoint': afterTick('checkpoint'),
  'a spawn and a ray': (world) => {
    world.spawn({ ...stillBox(0), transform: { position: [-30 - Math.random() * 50, 0.5, -30] } });
    raycast(world, [0, 9, 0], [0, -1, 0], 20);
  },
};

/** The two worlds take turns, so that both meet the same load on the machine. */
async function stillThings(): Promise<Row[]> {
  const worlds = [await ballAmongBoxes(1000), await ballAmongBoxes(100_000)];
  const rows = Object.entries(besideStillThings).map(([name, work]) => {
    const samples = Array.from({ length: 600 }, () => worlds.map((world) => timed(() => work(world)))).slice(300);
    const [few, many] = [0, 1].map((index) => samples.map((pair) => pair[index]));
    const note = `${(percentile(many, 0.5) / percentile(few, 0.5)).toFixed(2)} times the cost beside 1,000`;
    return summary(`One ball beside 100,000 still boxes, ${name}`, many, 'ms', note);
  });
  for (const world of worlds) world.dispose();
  return rows;
}

const setUps: Readonly<Record<string, (world: World, index: number) => void>> = {
  'a ray, then a solid': (world, index) => {
    raycast(world, [0, 9, 0], [0, -1, 0]);
    world.spawn(stillBox(index));
  },
  'a body, then an impulse': (world, index) =>
    applyImpulse(world, world.spawn({ ...stillBox(index), body: {} }), [0, 100, 0]),
};

async function settingUp(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, add] of Object.entries(setUps)) {
    const cost = async (count: number): Promise<number> => {
      const world = await createWorld();
      const time = timed(() => {
        for (let index = 0; index < count; index++) add(world, index);
      });
      world.dispose();
      return time;
    };
    const pairs = [];
    for (let run = 0; run < 8; run++) pairs.push([await cost(300), await cost(3000)]);
    const note = `3,000 take ${percentile(
      pairs.map(([, many]) => many),
      0.5,
    ).toFixed(0)} ms`;
    rows.push(
      summary(
        `3,000 times ${name}, over 300`,
        pairs.slice(1).map(([few, many]) => many / few),
        '×',
        note,
      ),
    );
  }
  return rows;
}

const health = defineComponent({ name: 'health', fields: { points: field.number({ default: 1 }) } });

const loops: Readonly<Record<string, (context: Context<typeof health>) => void>> = {
  each: (context) =>
    context.each([health], (_, fields) => {
      fields.points += 1;
    }),
  'get and set': (context) => {
    for (const id of context.query(health))
      context.set(id, { health: { points: (context.get(id, health)?.points ?? 0) + 1 } });
  },
};

async function gameLoops(): Promise<Row[]> {
  const Health = koota.trait({ points: 1 });
  const peer = koota.createWorld();
  for (let index = 0; index < 10_000; index++) peer.spawn(Health);
  const updateEach = (): unknown =>
    peer.query(Health).updateEach(([fields]) => {
      fields.points += 1;
    });
  const rows: Row[] = [];
  for (const [name, run] of Object.entries(loops)) {
    const systems = [defineSystem({ name: 'heal', components: [health], run })];
    const world = await createWorld({ components: [health], systems, physics: false });
    for (let index = 0; index < 10_000; index++) world.spawn({ transform: {}, health: {} });
    const samples = Array.from({ length: 300 }, () => [timed(() => world.step()), timed(updateEach)]).slice(100);
    const [ours, theirs] = [0, 1].map((index) => samples.map((pair) => pair[index]));
    const note = `koota's updateEach takes ${percentile(theirs, 0.5).toFixed(3)} ms`;
    rows.push(summary(`A tick that loops over 10,000 entities with ${name}`, ours, 'ms', note));
    world.dispose();
  }
  peer.destroy();
  return rows;
}

/** Bytes that a world holds once it has been stepped, hashed and asked for a ray. */
async function memoryOf(make: () => Promise<World>): Promise<number> {
  const before = await liveMemory();
  const world = await make();
  world.step(60);
  world.hash();
  raycast(world, [0, 9, 0], [0, -1, 0]);
  const after = await liveMemory();
  world.dispose();
  return (after - before) * megabyte;
}

async function playedBy(players: number, ticks: number): Promise<World> {
  const world = await createWorld({ record: { memoryBudget: 0 } });
  const bodies = Array.from({ length: players }, (_, index) => world.spawn({ ...stillBox(index), body: {} }));
  world.spawn({ shape: { kind: 'plane' } });
  const stick = (): number => Math.random() * 2 - 1;
  for (let tick = 0; tick < ticks; tick++) {
    for (const id of bodies) {
      const [x, z] = [stick(), stick()];
      world.input(id, { x, z, fire: x > 0.9 });
      applyForce(world, id, [100 * x, 0, 100 * z]);
    }
    world.step();
  }
  return world;
}

async function memory(): Promise<Row[]> {
  const count = 100_000;
  const entities = (): Entity[] =>
    Array.from({ length: count }, (_, index) => ({ name: `box ${index}`, ...stillBox(index) }));
  const spawned = async (): Promise<World> => {
    const world = await createWorld();
    for (const entity of entities()) world.spawn(entity);
    return world;
  };
  const [fromScene, loading] = await timedAsync(() => memoryOf(() => loadScene({ entities: entities() })));
  const sixMinutes = await memoryOf(() => playedBy(8, 21_600));
  return [
    summary(
      'Memory for a still, named box from a scene',
      [fromScene / count],
      'bytes',
      `${(loading / 1000).toFixed(1)} s for 100,000`,
    ),
    summary('The same, from a call', [(await memoryOf(spawned)) / count], 'bytes'),
    summary(
      "An hour of 8 players' inputs and forces",
      [(10 * sixMinutes) / megabyte],
      'MB',
      'ten times six minutes of random sticks',
    ),
  ];
}

export async function benchGrowth(): Promise<Row[]> {
  return [...(await gameLoops()), ...(await stillThings()), ...(await settingUp()), ...(await memory())];
}
