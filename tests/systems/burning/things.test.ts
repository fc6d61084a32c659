import { ageEffects, clearEffects, math } from 'reprise';
import { expect, test } from 'vitest';
import { at, box, eventsOver, plane, testWorld } from '../things.ts';

const crate = (name, x, flammable = {}, more = {}) => box([x, 0.5, 0], [0.5, 0.5, 0.5], { name, flammable, ...more });
const isBurning = (world, name) => world.get(name, 'flammable').burning;

async function worldOf(...entities) {
  const world = await testWorld({ record: false });
  for (const entity of [plane, ...entities]) world.spawn(entity);
  return world;
}

test.each([
  ['fixed', {}],
  ['loose', { body: {} }],
])('default %s crates 5 cm apart light each other within 15 s, and one 2 m off stays cold', async (_, more) => {
  const row = [0, 1, 2].map((index) => crate(`crate ${index}`, 1.05 * index, { burning: index === 0 }, more));
  const world = await worldOf(...row, crate('far', -3));
  const lit = eventsOver(world, 30 * 60, 'ignite');
  expect(lit.map(({ source, target }) => [world.nameOf(source), target])).toEqual([
    ['crate 0', 0],
    ['crate 1', world.find('crate 0')],
    ['crate 2', world.find('crate 1')],
  ]);
  for (const index of [1, 2]) {
    const seconds = (lit[index].tick - lit[index - 1].tick) * world.dt;
    expect(seconds).toBeGreaterThan(4);
    expect(seconds).toBeLessThan(15);
  }
});

test('a thing in flames catches after its resistance, burns for its fuel, explodes once and never burns again', async () => {
  const world = await worldOf(crate('drum', 0, { resistance: 3, fuel: 5, explosion: { chargeMass: 2 } }), {
    ...at(0.6, 0, 0),
    fire: { size: 0.5, duration: 100 },
  });
  const [ignite, explosion, ...rest] = eventsOver(world, 20 * 60, 'ignite', 'explosion', 'douse');
  // It loses a tenth of a second of heat in each second.
  expect(Math.abs(ignite.tick * world.dt - 3 / 0.9)).toBeLessThan(0.3);
  expect(Math.abs(explosion.tick - ignite.tick - 5 * 60)).toBeLessThan(3);
  expect(explosion).toMatchObject({ chargeMass: 2, owner: world.find('drum') });
  expect(rest).toEqual([]);
  expect(world.get('drum', 'flammable')).toMatchObject({ burning: false, burnt: 5, flames: 0 });
  expect(world.childrenOf('drum')).toEqual([]);
});

test.each([
  ['flames', { ...at(-0.2, 0, 0), fire: { size: 1 } }],
  ['a fireball', { ...at(-0.3, 0.4, 0), explosion: { chargeMass: 1 } }],
  ['a burning crate', crate('other', -0.55, { burning: true })],
])('%s cannot light a thing through a 5 cm wall, at any heading', async (_, source) => {
  for (const [angle, hasWall] of [
    [0, true],
    [0.7, true],
    [0.7, false],
  ]) {
    const world = await worldOf({ name: 'yard', transform: { rotation: math.quat.fromAxisAngle([0, 1, 0], angle) } });
    const wall = hasWall ? [box([0, 3, 0], [0.025, 3, 4])] : [];
    for (const entity of [source, crate('it', 0.55), ...wall]) world.spawn({ ...entity, parent: 'yard' });
    world.step(12 * 60);
    expect(isBurning(world, 'it')).toBe(!hasWall);
  }
});

test('flames reach further up and downwind, but not through a ceiling', async () => {
  const catches = async (position, ...more) => {
    const world = await worldOf(box(position, [0.2, 0.2, 0.2], { name: 'it', flammable: {} }), { fire: {} }, ...more);
    world.step(15 * 60);
    return isBurning(world, 'it');
  };
  expect(await catches([0, 2.4, 0])).toBe(true);
  expect(await catches([0, 2.4, 0], box([0, 2, 0], [3, 0.025, 3]))).toBe(false);
  expect(await catches([2.4, 0.6, 0])).toBe(false);
  expect(await catches([2.4, 0.6, 0], { air: { wind: [8, 0, 0] } })).toBe(true);
  expect(await catches([2.4, 0.6, 0], { air: { wind: [-8, 0, 0] } })).toBe(false);
});

test('a fireball lights what is near at once, unless it is only seen', async () => {
  for (const force of [true, false]) {
    const world = await worldOf(crate('near', 1.5), crate('far', -4), { ...at(0, 0.3, 0), explosion: { force } });
    world.step(2);
    expect([isBurning(world, 'near'), isBurning(world, 'far')]).toEqual([force, false]);
  }
});

test('a group burns as one, by the shapes of its children', async () => {
  const world = await worldOf({ name: 'cart', ...at(5, 0, 0), flammable: {} }, { fire: {} });
  world.spawn(box([-4.5, 0.5, 0], [0.5, 0.5, 0.5], { parent: 'cart' }));
  expect(eventsOver(world, 8 * 60, 'ignite').map(({ source }) => source)).toEqual([world.find('cart')]);
});

test('water puts a thing out, keeps it from catching, and leaves it the rest of its fuel', async () => {
  const world = await worldOf(crate('it', 0, { burning: true, explosion: {} }));
  world.step(120);
  const flood = world.spawn({ ...at(0, 0.4, 0), water: { waves: [] } });
  world.spawn({ ...at(0, 1.1, 0), fire: { duration: 100 } });
  expect(eventsOver(world, 25 * 60, 'douse', 'ignite', 'explosion')).toMatchObject([
    { type: 'douse', source: world.find('it') },
  ]);
  expect(world.get('it', 'flammable').burnt).toBeCloseTo(2, 0);
  world.remove(flood);
  const [ignite, explosion] = eventsOver(world, 30 * 60, 'ignite', 'explosion');
  expect((explosion.tick - ignite.tick) * world.dt).toBeCloseTo(18, 0);
});

test.each([
  ['an edit', (world) => world.set('it', { flammable: { burning: false } })],
  ['clearEffects', clearEffects],
  ['the removal of its flames', (world) => world.remove(world.get('it', 'flammable').flames)],
])('%s puts it out', async (_, putOut) => {
  const world = await worldOf(crate('it', 0, { burning: true }));
  world.step(60);
  putOut(world);
  expect(eventsOver(world, 10 * 60, 'douse', 'ignite')).toMatchObject([{ type: 'douse' }]);
  expect(world.query('fire')).toEqual([]);
});

test('its flames last as long as its fuel, when that is changed or effects are aged', async () => {
  const world = await worldOf(crate('it', 0, { burning: true, fuel: 4, explosion: {} }));
  world.step(60);
  ageEffects(world, 5);
  world.set('it', { flammable: { fuel: 8 } });
  const events = eventsOver(world, 10 * 60, 'douse', 'explosion');
  expect(events.map(({ type, tick }) => [type, Math.round(tick * world.dt)])).toEqual([['explosion', 8]]);
});

test('a burning beam weakens until it falls, and its fragments are charred', async () => {
  const world = await worldOf(
    ...[-2, 2].map((x) => box([x, 1, 0], [0.1, 1, 0.2])),
    box([0, 2.05, 0], [2.1, 0.05, 0.1], { name: 'beam', breakable: { material: 'wood' }, flammable: { fuel: 8 } }),
  );
  expect(eventsOver(world, 60, 'break')).toEqual([]);
  world.set('beam', { flammable: { burning: true } });
  const [broke] = eventsOver(world, 9 * 60, 'break');
  expect(broke.tick * world.dt).toBeGreaterThan(5);
  expect(world.get(broke.fragments[0], 'flammable').burnt).toBeGreaterThan(4);
});
