import {
  type BuiltIn,
  type Component,
  type Context,
  createDriver,
  createSnapshot,
  createWorld,
  defineCommand,
  defineComponent,
  defineSystem,
  type Editor,
  type Entity,
  field,
  loadScene,
  readSnapshot,
  type Snapshot,
  type Vec3,
  worldPose,
} from 'reprise';

/** Compiles only where the two types are the same, so `any` does not pass. */
declare function same<A, B>(
  proof: (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false,
): void;

const world = await createWorld({ seed: 'demo' });
const crate = world.spawn({
  transform: { position: [0, 2, 0] },
  shape: { kind: 'box', halfExtents: [0.5, 0.5, 0.5] },
});
const before = world.checkpoint();
world.spawn({ transform: { position: [3, 0, 0] }, explosion: { chargeMass: 2 } });
world.step(30);
world.restore(before);
world.set(crate, { material: { color: '#ff8000', roughness: null }, light: null, parent: null });
createDriver(world).update(0.1);

const placed = world.get(crate, 'transform');
same<NonNullable<typeof placed>['position'], Vec3>(true);
const style = readSnapshot(world.snapshot()).get(crate, 'explosion')?.style;
same<typeof style, 'volumetric' | 'stylized' | 'sphere' | undefined>(true);
// What an editor offers inside `spawn({ … })`.
type Spawned = Parameters<typeof world.spawn>[0];
same<Extract<keyof Spawned, 'name' | 'sun' | 'health'>, 'name' | 'sun'>(true);
same<keyof NonNullable<Spawned['sun']>, 'direction' | 'color' | 'intensity'>(true);

// @ts-expect-error: wrong field
world.spawn({ explosion: { mass: 2 } });
// @ts-expect-error: wrong component
world.spawn({ explosoin: {} });
// @ts-expect-error: wrong type
world.spawn({ explosion: { chargeMass: '2' } });
// @ts-expect-error: wrong choice
world.set(crate, { shape: { kind: 'cube' } });
// @ts-expect-error: only an optional field can be cleared
world.set(crate, { shape: { radius: null } });
// @ts-expect-error: wrong component
world.get(crate, 'shap');
// @ts-expect-error: wrong component
world.query('shape', 'ligth');
// @ts-expect-error: another world's component
world.spawn({ health: {} });
// @ts-expect-error: wrong option
await createWorld({ tickrate: 30 });
// @ts-expect-error: wrong field in a timeline
await loadScene({ entities: [], timeline: [{ time: 1, spawn: { sun: { power: 1 } } }] });
// @ts-expect-error: wrong field in a snapshot
createSnapshot({ time: 0, entities: [{ sun: { power: 1 } }] });

const health = defineComponent({ name: 'health', fields: { points: field.number({ default: 100, min: 0 }) } });
const team = defineComponent({ name: 'team', fields: { side: field.choice(['red', 'blue']) } });

declare module 'reprise' {
  interface EventDetails {
    hurt: { points: number | undefined };
  }
  interface GameTypes {
    input: { push: number };
  }
}

for (const event of world.events) {
  if (event.type === 'blast') same<typeof event.impulse, number>(true);
  if (event.type === 'hurt') same<typeof event.points, number | undefined>(true);
  same<typeof event.chargeMass, number | undefined>(true);
  // @ts-expect-error: misspelt type
  if (event.type === 'explosoin') break;
  // @ts-expect-error: misspelt detail
  if (event.impluse) break;
}
world.input('a', { push: 1 });
// @ts-expect-error: not this game's input
world.input('a', { pull: 1 });
world.set('crate', { light: world.get('lamp', 'light') });

const damage = defineSystem({
  name: 'damage',
  after: 'blast',
  run(context) {
    for (const { target } of context.events) {
      const points = context.get(target, health)?.points;
      same<typeof points, number | undefined>(true);
      context.emit({ type: 'hurt', target, position: worldPose(context, target).position, points });
    }
    const push = context.input('a')?.push ?? context.random('push') * context.dt;
    // @ts-expect-error: misspelt type
    context.emit({ type: 'hrut', points: 1 });
    // @ts-expect-error: wrong detail
    context.emit({ type: 'hurt', points: 'many' });
    context.each([health, 'transform'], (id, life, place) => {
      same<typeof life.points, number>(true);
      same<typeof place.position, Vec3>(true);
      life.points += id;
      // @ts-expect-error: wrong field
      life.point = 1;
    });
    context.spawn({ explosion: { chargeMass: push } });
    // @ts-expect-error: wrong field
    context.spawn({ explosion: { mass: 1 } });
  },
});

defineSystem({
  name: 'sides',
  components: [health, team],
  run(context) {
    const side = context.get(1, 'team')?.side;
    same<typeof side, 'red' | 'blue' | undefined>(true);
  },
});

function heal(context: Context<typeof health>, id: number): void {
  context.set(id, { health: { points: 100 } });
}

const healing = defineSystem({
  name: 'healing',
  components: [health],
  run(context) {
    for (const id of context.query('health', 'transform')) heal(context, id);
    same<keyof ReturnType<typeof context.columns<typeof health>>['offsets'], 'points'>(true);
    // @ts-expect-error: wrong field
    context.set(1, { health: { point: 1 } });
  },
});

const kill = defineCommand({ name: 'kill', run: (context, { id }: { id: number }) => context.remove(id) });
const game = await createWorld({ components: [health, team], systems: [damage, healing], commands: [kill] });
const soldier: Entity<typeof health> = { health: { points: 5 }, transform: {} };
const side = readSnapshot(game.snapshot()).get(game.spawn(soldier), 'team')?.side;
same<typeof side, 'red' | 'blue' | undefined>(true);
game.perform(kill, { id: 1 });
// @ts-expect-error: wrong arguments
game.perform(kill, { id: 'a' });
// @ts-expect-error: wrong field of a game's component
game.spawn({ health: { side: 'red' } });
await loadScene({ entities: [{ health: {} }] }, { components: [health] });
createSnapshot({ time: 0, entities: [{ team: { side: 'red' } }] }, { components: [team] });

// Code that is written for any world takes a game's world, context and snapshots.
export const anyWorld: Editor<Component> = game;
export const anyContext = (context: Context<typeof health>): Editor<Component> => context;
export const anySnapshot: Snapshot = game.snapshot();
export const plainSnapshot: Snapshot<BuiltIn> = game.snapshot();
